"""A convolution over each word's characters, beside its vector, under two variational LSTMs."""

import numpy as np
from keras import ops

from ...schema.settings import Architecture
from ..gathering import Tensor, Tensors
from ..inputs.word_features import characters
from . import Prepared
from .lstm import Lstm
from .word_layers import CharacterConvolution, vector_inputs

WIDTH, _FILTERS = 768, 32


class LstmCnn(Lstm):
    """Keras draws one mask a text for the inputs and one for the state, which is variational dropout."""

    def __init__(self, width: int, vectors: np.ndarray | None, dtype: str, dropout: float) -> None:
        super().__init__(width, vectors, dtype, _FILTERS, dropout=dropout, recurrent_dropout=dropout)
        self.characters = CharacterConvolution(_FILTERS, 3)

    def embedded(self, inputs: Tensors) -> Tensor:
        return ops.concatenate([self.vectors(inputs), self.characters(inputs["piece_characters"])], axis=-1)


def prepare(architecture: Architecture, language: str) -> Prepared:
    inputs, vectors = vector_inputs(architecture, language, characters=characters)
    return Prepared(inputs, lambda dtype: LstmCnn(architecture.width or WIDTH, vectors, dtype, architecture.dropout))
