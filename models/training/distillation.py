"""Puts what a teacher has learnt of every word piece into its student's table, seen in training or not."""

import numpy as np
import tensorflow as tf

from ..encoders import Encoder
from ..encoders.word_layers import standardised
from ..inputs.tokenisers import Tokeniser

_TEACHERS_SHARE = 0.6
_BATCH = 1024


def distil_embeddings(student: Encoder, teacher: Encoder, tokeniser: Tokeniser) -> None:
    """The teacher reads each piece as a sentence of its own."""

    @tf.function(input_signature=[tf.TensorSpec([None], tf.int32)], autograph=False)
    def read(pieces: tf.Tensor) -> tf.Tensor:
        ids = tf.stack([0 * pieces + tokeniser.first, pieces, 0 * pieces + tokeniser.separator], axis=1)
        inputs = {"piece_ids": ids, "piece_mask": ids >= 0, "piece_evidence": 0 * ids, "word_starts": 0 * ids}
        return teacher(inputs)[0]

    (own,) = student.pieces.get_weights()
    vectors = np.concatenate([read(tf.range(at, min(at + _BATCH, len(own)))) for at in range(0, len(own), _BATCH)])
    student.pieces.set_weights([_TEACHERS_SHARE * standardised(vectors) + (1 - _TEACHERS_SHARE) * own])
