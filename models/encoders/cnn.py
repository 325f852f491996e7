"""Three convolutions over a checkpoint's word-piece vectors: a small student of that checkpoint."""

from typing import Any

import keras
import numpy as np
from keras import ops

from ...schema.settings import Architecture
from ..inputs.nbest import EVIDENCE_KINDS
from . import Encoder, Prepared, Tensor
from .checkpoint import load_checkpoint
from .word_layers import Embedding, at_each, at_words, max_pooled, mean_pooled, standardised, windows

WIDTH = 192
_REACHES = (1, 2, 1)


class Convolutions(Encoder):
    def __init__(self, pieces: np.ndarray, width: int, dropout: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.width = self.word_width = width
        self.pieces = Embedding(*pieces.shape, trainable=False)
        self.pieces.set_weights([standardised(pieces)])
        self.evidence = Embedding(EVIDENCE_KINDS, width)
        self.dropout = keras.layers.Dropout(dropout, dtype=self.dtype_policy)
        self.projection, self.context = self._dense(pieces.shape[1], None), self._dense(width, None)
        self.convolutions = [self._dense(3 * width, "relu") for _ in _REACHES]
        self.built = True

    def _dense(self, inputs_width: int, activation: str | None) -> keras.layers.Dense:
        layer = keras.layers.Dense(self.width, activation, dtype=self.dtype_policy)
        layer.build((None, inputs_width))
        return layer

    def call(self, inputs: dict[str, Tensor], training: bool = False) -> tuple[Tensor, Tensor]:
        mask = inputs["piece_mask"]
        states = at_each(self.projection, self.pieces(inputs["piece_ids"]))
        states += ops.cast(self.evidence(inputs["piece_evidence"]), states.dtype)
        for convolution, reach in zip(self.convolutions, _REACHES, strict=True):
            if convolution is self.convolutions[-1]:  # a tag can depend on a word far away
                states += ops.expand_dims(self.context(max_pooled(states, mask)), 1)
            states += at_each(convolution, windows(self.dropout(states, training=training), mask, reach))
        return mean_pooled(states, mask), at_words(states, inputs)


def prepare(architecture: Architecture, language: str) -> Prepared:
    backbone, inputs = load_checkpoint(architecture)
    (pieces,), width = backbone.token_embedding.get_weights(), architecture.width or WIDTH
    return Prepared(inputs, lambda dtype: Convolutions(pieces, width, architecture.dropout, dtype=dtype))
