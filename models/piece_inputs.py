"""Words to the padded inputs of a BERT-style encoder: [CLS] best hypothesis [SEP] extra words."""

import tensorflow as tf

from .nbest import Heard, offsets_in_rows
from .tokenisers import SentencePieces, WordPieces

MAX_PIECES = 256


class PieceInputs(tf.Module):
    def __init__(self, tokeniser: WordPieces | SentencePieces, max_pieces: int = MAX_PIECES) -> None:
        super().__init__()
        self._tokeniser, self._max_pieces = tokeniser, max_pieces

    def __call__(self, heard: Heard, requests: tf.Tensor) -> dict[str, tf.Tensor]:
        """`word_starts` holds the first piece of each word of the best hypothesis, and 0 past the last that fits."""
        pieces = self._tokeniser(heard.word)
        sizes = tf.cast(pieces.row_lengths(), tf.int32)
        starts = 1 + tf.cast(heard.extra, tf.int32) + offsets_in_rows(sizes, heard.row)
        fits = starts + sizes < self._max_pieces
        best = ~heard.extra & fits

        def count(amounts: tf.Tensor, where: tf.Tensor) -> tf.Tensor:
            return tf.math.unsorted_segment_sum(tf.where(where, amounts, 0), heard.row, requests)

        lengths, separators = 2 + count(sizes, fits), 1 + count(sizes, best)
        positions = tf.range(tf.reduce_max(tf.concat([lengths, [2]], 0)))
        shape = [requests, tf.size(positions)]

        word = tf.cast(pieces.value_rowids(), tf.int32)
        piece_positions = tf.gather(starts, word) + offsets_in_rows(tf.ones_like(word), word)
        piece_cells = (tf.gather(heard.row, word), piece_positions, tf.gather(fits, word))
        ids = _scatter(pieces.values, *piece_cells, shape)
        ids = tf.where(positions == separators[:, None], self._tokeniser.separator, ids)
        ids = tf.where(positions == 0, self._tokeniser.first, ids)

        ones = tf.ones_like(sizes)
        width = tf.reduce_max(tf.concat([count(ones, best), [1]], 0))
        return {
            "piece_ids": ids,
            "piece_mask": positions < lengths[:, None],
            "evidence": _scatter(tf.gather(heard.evidence, word), *piece_cells, shape),
            "word_starts": _scatter(starts, heard.row, offsets_in_rows(ones, heard.row), best, [requests, width]),
            "truncated": count(ones, ~heard.extra & ~fits) > 0,
        }


def _scatter(values: tf.Tensor, row: tf.Tensor, column: tf.Tensor, where: tf.Tensor, shape: list) -> tf.Tensor:
    chosen = tf.where(where)[:, 0]
    return tf.scatter_nd(tf.gather(tf.stack([row, column], axis=1), chosen), tf.gather(values, chosen), shape)
