"""A convolution over each word's characters, beside its vector, under two variational LSTMs."""

from typing import Any

import numpy as np
from keras import ops

from ...schema.settings import Architecture
from ..inputs.word_features import characters
from . import Prepared, Tensor
from .lstm import Lstm
from .word_layers import CharacterConvolution, vector_inputs

WIDTH, _FILTERS = 768, 32


class LstmCnn(Lstm):
    """Keras draws one mask a text for the inputs and one for the state, which is variational dropout."""

    def __init__(self, width: int, given: np.ndarray | None, dropout: float, **kwargs: Any) -> None:
        super().__init__(width, given, dropout, _FILTERS, recurrent_dropout=dropout, **kwargs)
        self.spelling = CharacterConvolution(_FILTERS, 3)

    def embedded(self, inputs: dict[str, Tensor]) -> Tensor:
        return ops.concatenate([self.vectors(inputs), self.spelling(inputs["piece_characters"])], axis=-1)


def prepare(architecture: Architecture, language: str) -> Prepared:
    inputs, given = vector_inputs(architecture, language, characters=characters)
    return Prepared(
        inputs, lambda dtype: LstmCnn(architecture.width or WIDTH, given, architecture.dropout, dtype=dtype)
    )
