"""Two bidirectional LSTMs over subword embeddings."""

import keras
import numpy as np

from ...schema.settings import Architecture
from ..gathering import Tensor, Tensors
from . import Encoder, Prepared
from .word_layers import WordVectors, at_words, bilstm, max_pooled, vector_inputs

WIDTH = 256


class Lstm(Encoder):
    """`width` is each direction's. A subclass may add `more_width` to what is read of a word."""

    def __init__(
        self, width: int, vectors: np.ndarray | None, dtype: str, more_width: int = 0, **dropouts: float
    ) -> None:
        super().__init__(2 * width, dtype=dtype)
        self.vectors = WordVectors(vectors)
        sizes = (self.vectors.width + more_width, 2 * width)
        self.recurrent = [bilstm(size, width, dtype, **dropouts) for size in sizes]

    def embedded(self, inputs: Tensors) -> Tensor:
        return self.vectors(inputs)

    def call(self, inputs: Tensors, training: bool = False) -> tuple[Tensor, Tensor]:
        states = self.embedded(inputs)
        for layer in self.recurrent:
            states = layer(states, mask=inputs["piece_mask"], training=training)
        return max_pooled(states, inputs["piece_mask"]), at_words(states, inputs)

    def high_rate_variables(self) -> list[keras.Variable]:
        return self.vectors.subwords.trainable_variables


def prepare(architecture: Architecture, language: str) -> Prepared:
    inputs, vectors = vector_inputs(architecture, language)
    width = architecture.width or WIDTH
    return Prepared(inputs, lambda dtype: Lstm(width, vectors, dtype, dropout=architecture.dropout))
