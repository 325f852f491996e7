"""The confidence-aware layer of Nechaev, Ruan and Kiss (2021)."""

from typing import Any

import keras
from keras import ops

Tensor = Any


@keras.saving.register_keras_serializable(package="misheard")
class ConfidenceAwareDense(keras.layers.Layer):
    """Copies of a ReLU Dense layer, called buckets, averaged over those whose threshold is below the confidence.

    Thresholds are 0, 1/buckets, 2/buckets and so on. The first bucket is always on, and a negative confidence,
    which stands for unknown, turns on all of them.
    """

    def __init__(self, units: int, buckets: int = 5, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units, self.buckets = units, buckets
        self.dense = keras.layers.Dense(units * buckets, activation="relu", dtype=self.dtype_policy)

    def build(self, inputs_shape: tuple[int | None, ...]) -> None:
        self.dense.build(inputs_shape)

    def call(self, inputs: Tensor, confidence: Tensor) -> Tensor:
        """`inputs` is [batch, features] and `confidence` is [batch]."""
        thresholds = ops.convert_to_tensor([-1.0, *(bucket / self.buckets for bucket in range(1, self.buckets))])
        confidence = ops.cast(confidence, thresholds.dtype)[:, None]
        active = ops.cast(ops.logical_or(confidence > thresholds, confidence < 0), self.compute_dtype)[:, :, None]
        outputs = ops.reshape(self.dense(inputs), (-1, self.buckets, self.units))
        return ops.sum(outputs * active, axis=1) / ops.sum(active, axis=1)
