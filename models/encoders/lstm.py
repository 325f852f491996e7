"""Two bidirectional LSTMs over subword embeddings."""

from typing import Any

import keras
import numpy as np

from ...schema.settings import Architecture
from . import Encoder, Prepared, Tensor
from .word_layers import WordVectors, at_words, both_ways, max_pooled, vector_inputs

WIDTH = 256


class Lstm(Encoder):
    """`width` is each direction's. A subclass may add `more_width` to what is read of a word."""

    def __init__(
        self,
        width: int,
        given: np.ndarray | None,
        dropout: float,
        more_width: int = 0,
        recurrent_dropout: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.width = self.word_width = 2 * width
        self.vectors = WordVectors(given)
        self.recurrent = [
            both_ways(width, inputs_width, self.dtype_policy, dropout=dropout, recurrent_dropout=recurrent_dropout)
            for inputs_width in (self.vectors.width + more_width, 2 * width)
        ]

    def build(self, inputs_shape: Any = None) -> None:
        """The parts are built as they are made."""

    def embedded(self, inputs: dict[str, Tensor]) -> Tensor:
        return self.vectors(inputs)

    def call(self, inputs: dict[str, Tensor], training: bool = False) -> tuple[Tensor, Tensor]:
        states = self.embedded(inputs)
        for layer in self.recurrent:
            states = layer(states, mask=inputs["piece_mask"], training=training)
        return max_pooled(states, inputs["piece_mask"]), at_words(states, inputs)

    def high_rate_variables(self) -> list[keras.Variable]:
        return self.vectors.subwords.trainable_variables


def prepare(architecture: Architecture, language: str) -> Prepared:
    inputs, given = vector_inputs(architecture, language)
    return Prepared(inputs, lambda dtype: Lstm(architecture.width or WIDTH, given, architecture.dropout, dtype=dtype))
