"""The features of `bow` and `ffnn`, side by side in one network."""

import keras
from keras import ops

from ...schema.settings import Architecture
from ..gathering import Tensor, Tensors
from . import Encoder, Prepared, bow, ffnn


class Ensemble(Encoder):
    def __init__(self, members: list[Encoder]) -> None:
        super().__init__(sum(member.width for member in members), sum(member.word_width for member in members))
        self.members = members

    def call(self, inputs: Tensors, training: bool = False) -> tuple[Tensor, Tensor]:
        texts, words = zip(*(member(inputs, training=training) for member in self.members), strict=True)
        return ops.concatenate(texts, axis=-1), ops.concatenate(words, axis=-1)

    def high_rate_variables(self) -> list[keras.Variable]:
        return [variable for member in self.members for variable in member.high_rate_variables()]


def prepare(architecture: Architecture, language: str) -> Prepared:
    inputs, feed_forward = ffnn.prepare(architecture, language)
    return Prepared(
        inputs, lambda dtype: Ensemble([bow.BagOfWords(bow.WIDTH, architecture.dropout), feed_forward(dtype)])
    )
