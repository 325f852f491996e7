"""Subword embeddings under two ReLU layers."""

import keras
import numpy as np
from keras import ops

from ...schema.settings import Architecture
from ..gathering import Tensor, Tensors
from . import Encoder, Prepared
from .word_layers import WordVectors, at_words, mean_pooled, vector_inputs, windows

WIDTH = 256


class FeedForward(Encoder):
    """A text is the mean of its words. A word is tagged from that mean, itself and its neighbours."""

    def __init__(self, width: int, vectors: np.ndarray | None, dropout: float) -> None:
        super().__init__(width)
        self.vectors, self.dropout = WordVectors(vectors), keras.layers.Dropout(dropout)
        self.of_text, self.of_word = (self._two_layers(parts * self.vectors.width) for parts in (1, 4))

    def _two_layers(self, inputs_width: int) -> keras.Sequential:
        layers = [keras.layers.Dense(self.width, activation="relu") for _ in range(2)]
        return keras.Sequential([keras.Input((None, inputs_width)), *layers])

    def call(self, inputs: Tensors, training: bool = False) -> tuple[Tensor, Tensor]:
        mask = inputs["piece_mask"]
        vectors = self.dropout(self.vectors(inputs), training=training)
        mean = mean_pooled(vectors, mask)[:, None]
        around = ops.concatenate([windows(vectors, mask), mean + ops.zeros_like(vectors)], axis=-1)
        return self.of_text(mean)[:, 0], self.of_word(at_words(around, inputs))

    def high_rate_variables(self) -> list[keras.Variable]:
        return self.vectors.subwords.trainable_variables


def prepare(architecture: Architecture, language: str) -> Prepared:
    inputs, vectors = vector_inputs(architecture, language)
    return Prepared(inputs, lambda dtype: FeedForward(architecture.width or WIDTH, vectors, architecture.dropout))
