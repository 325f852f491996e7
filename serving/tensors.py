"""Arrays to and from TensorProto messages."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.core.framework.tensor_pb2 import TensorProto

from ..schema.signatures import CONFIDENCES_INPUT

_NAMES = {tf.string: "string", tf.float32: "float", tf.int32: "int", tf.int64: "int64", tf.bool: "bool"}
_FIELDS = {np.dtype(dtype.as_numpy_dtype): (dtype.as_datatype_enum, f"{name}_val") for dtype, name in _NAMES.items()}


def as_arrays(inputs: Mapping[str, Any]) -> dict[str, np.ndarray]:
    """From a signature's inputs as lists."""
    return {name: np.array(rows, np.float32 if name == CONFIDENCES_INPUT else object) for name, rows in inputs.items()}


def to_proto(array: np.ndarray) -> TensorProto:
    """Fills the typed field, as TF Serving's clients expect; `tf.make_tensor_proto` packs numbers as bytes."""
    dtype, field = _FIELDS[array.dtype]
    shape = {"dim": [{"size": size} for size in array.shape]}
    return TensorProto(dtype=dtype, tensor_shape=shape, **{field: array.ravel().tolist()})


def to_array(tensor: TensorProto) -> np.ndarray:
    """Strings are bytes. Raises ValueError when the values do not fit the shape."""
    array = tf.make_ndarray(tensor)
    if array.dtype == object and not tensor.string_val:
        array.fill(b"")  # TensorFlow fills in str
    return array
