"""The features of `bow` and `ffnn`, side by side in one network."""

from typing import Any

import keras
from keras import ops

from ...schema.settings import Architecture
from . import Encoder, Prepared, Tensor, bow, ffnn


class Ensemble(Encoder):
    def __init__(self, members: list[Encoder], **kwargs: Any) -> None:
        super().__init__(dtype="float32", **kwargs)
        self.members = members
        self.width, self.word_width = sum(m.width for m in members), sum(m.word_width for m in members)
        self.built = True

    def call(self, inputs: dict[str, Tensor], training: bool = False) -> tuple[Tensor, Tensor]:
        texts, words = zip(*(member(inputs, training=training) for member in self.members), strict=True)
        return ops.concatenate(texts, axis=-1), ops.concatenate(words, axis=-1)

    def high_rate_variables(self) -> list[keras.Variable]:
        return [variable for member in self.members for variable in member.high_rate_variables()]


def prepare(architecture: Architecture, language: str) -> Prepared:
    inputs, feed_forward = ffnn.prepare(architecture, language)
    return Prepared(
        inputs, lambda dtype: Ensemble([bow.BagOfWords(bow.WIDTH, architecture.dropout), feed_forward(dtype)])
    )
