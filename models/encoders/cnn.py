"""Three convolutions over a checkpoint's word-piece vectors: a small student of that checkpoint."""

import keras
import numpy as np
from keras import ops

from ...schema.settings import Architecture
from ..gathering import Tensor, Tensors
from ..inputs.nbest import EVIDENCE_KINDS
from . import Encoder, Prepared
from .transformer import load_checkpoint
from .word_layers import Embedding, at_words, dense, max_pooled, mean_pooled, standardised, time_distributed, windows

WIDTH = 192
_DILATIONS = (1, 2, 1)


class Convolutions(Encoder):
    def __init__(self, pieces: np.ndarray, width: int, dropout: float, dtype: str) -> None:
        super().__init__(width, dtype=dtype)
        self.pieces = Embedding(*pieces.shape, trainable=False)
        self.pieces.set_weights([standardised(pieces)])
        self.evidence = Embedding(EVIDENCE_KINDS, width)
        self.dropout = keras.layers.Dropout(dropout, dtype=self.dtype_policy)
        self.projection, self.context = dense(pieces.shape[1], width, dtype), dense(width, width, dtype)
        self.convolutions = [dense(3 * width, width, dtype, "relu") for _ in _DILATIONS]

    def call(self, inputs: Tensors, training: bool = False) -> tuple[Tensor, Tensor]:
        mask = inputs["piece_mask"]
        states = time_distributed(self.projection, self.pieces(inputs["piece_ids"]))
        states += ops.cast(self.evidence(inputs["piece_evidence"]), states.dtype)
        for convolution, dilation in zip(self.convolutions, _DILATIONS, strict=True):
            if convolution is self.convolutions[-1]:  # a tag can depend on a word far away
                states += ops.expand_dims(self.context(max_pooled(states, mask)), 1)
            states += time_distributed(convolution, windows(self.dropout(states, training=training), mask, dilation))
        return mean_pooled(states, mask), at_words(states, inputs)


def prepare(architecture: Architecture, language: str) -> Prepared:
    backbone, inputs = load_checkpoint(architecture)
    (pieces,), width = backbone.token_embedding.get_weights(), architecture.width or WIDTH
    return Prepared(inputs, lambda dtype: Convolutions(pieces, width, architecture.dropout, dtype))
