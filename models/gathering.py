"""Tensors of any Keras backend, and indexing them."""

from typing import Any

import keras

type Tensor = Any
type Tensors = dict[str, Tensor]


def take(table: Tensor, indices: Tensor, axis: int = 0) -> Tensor:
    """No index is negative. On TensorFlow, Keras's own spends six ops a call on those that might be."""
    if keras.backend.backend() != "tensorflow":
        return keras.ops.take(table, indices, axis=axis)
    import tensorflow as tf

    return tf.gather(table, indices, axis=axis)
