"""Encoders. Each is a module with `prepare(architecture, language)`, named in `schema.settings.KINDS`."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

import keras

from ...schema.settings import Architecture
from ..inputs.piece_inputs import PieceInputs


class Encoder(keras.layers.Layer):
    """Turns `PieceInputs` into a float32 vector of `width` for each text, and one of `word_width` for each word.

    It builds its parts as it makes them, so that weights can be loaded before any call.
    """

    pretrained = False

    def __init__(self, width: int, word_width: int | None = None, dtype: str = "float32", **kwargs: Any) -> None:
        super().__init__(dtype=dtype, **kwargs)
        self.width, self.word_width, self.built = width, word_width or width, True

    def high_rate_variables(self) -> list[keras.Variable]:
        """The variables that need a higher learning rate than the rest."""
        return []

    def pretrainable(self) -> keras.layers.Layer:
        """The part whose weights pretraining changes."""
        return self

    def language_model(self, inputs: PieceInputs) -> keras.layers.Layer:
        """For `ConfusionPretraining`."""
        raise NotImplementedError


class Prepared(NamedTuple):
    inputs: PieceInputs
    encoder: Callable[[str], Encoder]  # from a dtype policy


def prepare(architecture: Architecture, language: str) -> Prepared:
    return import_module(f".{architecture.kind}", __name__).prepare(architecture, language)
