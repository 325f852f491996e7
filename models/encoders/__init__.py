"""Encoders. Each is a module with `prepare(architecture, language)`, named in `schema.settings.KINDS`."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

import keras

from ...schema.settings import Architecture
from ..inputs.piece_inputs import PieceInputs

Tensor = Any


class Encoder(keras.layers.Layer):
    """Turns `PieceInputs` into a float32 vector of `width` for each text, and one of `word_width` for each word."""

    width: int
    word_width: int
    pretrained = False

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
    encoder: Callable[[str], Encoder]  # from a dtype policy, built


def prepare(architecture: Architecture, language: str) -> Prepared:
    return import_module(f".{architecture.kind}", __name__).prepare(architecture, language)
