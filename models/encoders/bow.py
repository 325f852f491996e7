"""Logistic regression on word 1- to 3-grams."""

import keras
from keras import ops

from ...schema.settings import Architecture
from ..gathering import Tensor, Tensors
from ..inputs.nbest import EVIDENCE_KINDS
from ..inputs.piece_inputs import PieceInputs
from ..inputs.tokenisers import WholeWords
from ..inputs.word_features import WORD_BUCKETS
from . import Encoder, Prepared
from .word_layers import Embedding, at_words, masked, windows

WIDTH = 64


class BagOfWords(Encoder):
    """Linear throughout. The weights of n-grams for labels are stored as a product of two matrices, `width` between."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__(width, 3 * width)
        self.ngrams, self.evidence = Embedding(WORD_BUCKETS, width), Embedding(EVIDENCE_KINDS, 1)
        self.dropout = keras.layers.Dropout(dropout)

    def call(self, inputs: Tensors, training: bool = False) -> tuple[Tensor, Tensor]:
        mask, ids = inputs["piece_mask"], [inputs["piece_ids"]]
        for _ in range(2):  # the n-gram that ends at a word, from the shorter one that ends before it
            before = ops.pad(ids[-1], ((0, 0), (1, 0)))[:, :-1]
            ids.append((before * 4093 + ids[0] * 1021 + len(ids)) % (WORD_BUCKETS - 5))
        present = self.dropout(ops.ones((*ops.shape(mask), 3)), training=training)
        vectors = ops.sum(self.ngrams(ops.stack(ids, axis=-1)) * present[..., None], axis=2)
        vectors *= 1 + self.evidence(inputs["piece_evidence"])
        return ops.sum(masked(vectors, mask), axis=1), at_words(windows(vectors, mask), inputs)


def prepare(architecture: Architecture, language: str) -> Prepared:
    inputs = PieceInputs(WholeWords(), architecture.alternatives)
    return Prepared(inputs, lambda dtype: BagOfWords(architecture.width or WIDTH, architecture.dropout))
