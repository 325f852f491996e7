"""The confidence-aware layer of Nechaev, Ruan and Kiss (2021)."""

from collections.abc import Mapping, Sequence
from typing import Any

import keras
import numpy as np
from keras import ops

from .gathering import Tensor

Shape = tuple[int | None, ...]


def equal_count_thresholds(confidences: Mapping[float, int], buckets: int) -> list[float]:
    """Those that cut hypotheses, counted by confidence, into equal shares."""
    shares = np.arange(1, buckets) / buckets
    return np.quantile(list(confidences), shares, weights=list(confidences.values()), method="inverted_cdf").tolist()


class _Buckets(keras.layers.Layer):
    """Copies of a layer, called buckets, pooled over those whose threshold is below the confidence.

    The first is always on. `thresholds` are those of the others, by default 1/buckets, 2/buckets and so on.
    A confidence of 1, or one that is missing, negative or NaN, turns on all.
    """

    def __init__(
        self, buckets: int = 5, thresholds: Sequence[float] | None = None, pooling: str = "average", **kwargs: Any
    ) -> None:
        super().__init__(**kwargs | {"autocast": False})  # bfloat16 would round a confidence across a threshold
        thresholds = [bucket / buckets for bucket in range(1, buckets)] if thresholds is None else thresholds
        if len(thresholds) != buckets - 1 or pooling not in ("average", "max", "attention"):
            raise ValueError("give one threshold fewer than buckets, and a pooling of average, max or attention")
        self.buckets, self.thresholds, self.pooling = buckets, tuple(map(float, thresholds)), pooling
        self.attention = keras.layers.Dense(1, dtype=self.dtype_policy) if pooling == "attention" else None

    def _build_pooling(self, width: int | None) -> None:
        if self.attention:
            self.attention.build((None, width))

    def _pool(self, outputs: Tensor, confidence: Tensor | None) -> Tensor:
        """`outputs` is [batch, ..., buckets, features] and `confidence` is [batch]."""
        confidence = ops.reshape(ops.cast(1.0 if confidence is None else confidence, "float32"), (-1, 1))
        graded = ops.logical_and(confidence >= 0, confidence < 1)
        active = ops.logical_or(confidence > ops.convert_to_tensor([-1.0, *self.thresholds]), ops.logical_not(graded))
        active = ops.reshape(active, (-1, *[1] * (len(outputs.shape) - 3), self.buckets, 1))
        if self.pooling == "max":
            return ops.max(ops.where(active, outputs, -np.inf), axis=-2)
        scores = self.attention(outputs) if self.attention else ops.zeros((), outputs.dtype)
        return ops.sum(outputs * ops.softmax(ops.where(active, scores, -np.inf), axis=-2), axis=-2)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"buckets": self.buckets, "thresholds": self.thresholds, "pooling": self.pooling}


@keras.saving.register_keras_serializable(package="misheard")
class ConfidenceAwareDense(_Buckets):
    """Buckets of a Dense layer, in one matmul. Call it as `layer(inputs, confidence)`."""

    def __init__(self, units: int, buckets: int = 5, activation: str | None = "relu", **kwargs: Any) -> None:
        super().__init__(buckets, **kwargs)
        self.units, self.activation = units, keras.activations.get(activation)
        self.dense = keras.layers.Dense(units * buckets, dtype=self.dtype_policy)

    def build(self, inputs_shape: Shape) -> None:
        self.dense.build(inputs_shape)
        self._build_pooling(self.units)

    def call(self, inputs: Tensor, confidence: Tensor | None = None) -> Tensor:
        outputs = ops.reshape(self.dense(inputs), (-1, *ops.shape(inputs)[1:-1], self.buckets, self.units))
        return self._pool(self.activation(outputs), confidence)

    def compute_output_shape(self, inputs_shape: Shape) -> Shape:
        return (*inputs_shape[:-1], self.units)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"units": self.units, "activation": keras.activations.serialize(self.activation)}


@keras.saving.register_keras_serializable(package="misheard")
class ConfidenceAware(_Buckets):
    """Buckets of any layer with one input and one output, each with new weights."""

    def __init__(self, layer: keras.layers.Layer | dict, buckets: int = 5, **kwargs: Any) -> None:
        super().__init__(buckets, **kwargs)
        config = layer if isinstance(layer, dict) else keras.layers.serialize(layer)
        self.copies = [keras.layers.deserialize(_unshared(config, bucket)) for bucket in range(buckets)]

    def build(self, inputs_shape: Shape) -> None:
        for copy in self.copies:
            copy.build(inputs_shape)
        self._build_pooling(self.compute_output_shape(inputs_shape)[-1])

    def call(self, inputs: Tensor, confidence: Tensor | None = None) -> Tensor:
        return self._pool(ops.stack([copy(inputs) for copy in self.copies], axis=-2), confidence)

    def compute_output_shape(self, inputs_shape: Shape) -> Shape:
        return self.copies[0].compute_output_shape(inputs_shape)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"layer": keras.layers.serialize(self.copies[0])}


def _unshared(config: dict[str, Any], bucket: int) -> dict[str, Any]:
    """Keras would give back one and the same object for configs with a shared id."""
    own = {key: value for key, value in config.items() if key not in ("shared_object_id", "build_config")}
    return own | {"config": config["config"] | {"name": f"bucket_{bucket}"}}
