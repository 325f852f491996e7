"""Arrays to and from TensorProto messages."""

import numpy as np
import tensorflow as tf
from tensorflow.core.framework.tensor_pb2 import TensorProto

_FIELDS = {
    tf.string: "string_val",
    tf.float32: "float_val",
    tf.int32: "int_val",
    tf.int64: "int64_val",
    tf.bool: "bool_val",
}


def to_proto(array: np.ndarray) -> TensorProto:
    """Fills the typed field, as TF Serving's clients expect; `tf.make_tensor_proto` packs numbers as bytes."""
    dtype = tf.as_dtype(array.dtype)
    shape = tf.TensorShape(array.shape).as_proto()
    return TensorProto(dtype=dtype.as_datatype_enum, tensor_shape=shape, **{_FIELDS[dtype]: array.ravel().tolist()})


def to_array(tensor: TensorProto) -> np.ndarray:
    """Strings are bytes. Raises ValueError when the values do not fit the shape."""
    array = tf.make_ndarray(tensor)
    if array.dtype == object and not tensor.string_val:
        array.fill(b"")  # TensorFlow fills in str
    return array
