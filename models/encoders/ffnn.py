"""Subword embeddings under two ReLU layers."""

from typing import Any

import keras
import numpy as np
from keras import ops

from ...schema.settings import Architecture
from . import Encoder, Prepared, Tensor
from .word_layers import WordVectors, at_words, masked, vector_inputs, windows

WIDTH = 256


class FeedForward(Encoder):
    """A text is the mean of its words. A word is tagged from that mean, itself and its neighbours."""

    def __init__(self, width: int, given: np.ndarray | None, dropout: float, **kwargs: Any) -> None:
        super().__init__(dtype="float32", **kwargs)
        self.width = self.word_width = width
        self.vectors, self.dropout = WordVectors(given), keras.layers.Dropout(dropout)
        self.of_text, self.of_word = (self._two_layers(parts * self.vectors.width) for parts in (1, 4))
        self.built = True

    def _two_layers(self, inputs_width: int) -> keras.Sequential:
        layers = [keras.layers.Dense(self.width, activation="relu") for _ in range(2)]
        return keras.Sequential([keras.Input((None, inputs_width)), *layers])

    def call(self, inputs: dict[str, Tensor], training: bool = False) -> tuple[Tensor, Tensor]:
        mask = inputs["piece_mask"]
        vectors = masked(self.dropout(self.vectors(inputs), training=training), mask)
        count = ops.sum(ops.cast(mask, "float32"), axis=1)[:, None, None]
        mean = ops.sum(vectors, axis=1, keepdims=True) / ops.maximum(count, 1.0)
        around = ops.concatenate([windows(vectors, mask), mean + ops.zeros_like(vectors)], axis=-1)
        return self.of_text(mean)[:, 0], self.of_word(at_words(around, inputs))

    def high_rate_variables(self) -> list[keras.Variable]:
        return self.vectors.subwords.trainable_variables


def prepare(architecture: Architecture, language: str) -> Prepared:
    inputs, given = vector_inputs(architecture, language)
    return Prepared(inputs, lambda dtype: FeedForward(architecture.width or WIDTH, given, architecture.dropout))
