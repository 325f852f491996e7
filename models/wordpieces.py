"""Words to the padded inputs of a BERT-style encoder: [CLS] best hypothesis [SEP] extra words."""

from collections.abc import Sequence

import tensorflow as tf
import tensorflow_text as tf_text

from .nbest import Heard, offsets_in_rows

MAX_PIECES = 256


class WordPieces(tf.Module):
    def __init__(self, vocabulary: Sequence[str], strip_accents: bool, max_pieces: int = MAX_PIECES) -> None:
        super().__init__()
        self._tokenizer = tf_text.FastWordpieceTokenizer(
            list(vocabulary), token_out_type=tf.int32, no_pretokenization=True
        )
        self._first, self._separator = vocabulary.index("[CLS]"), vocabulary.index("[SEP]")
        self._strip_accents, self._max_pieces = strip_accents, max_pieces

    def split(self, words: tf.Tensor) -> tf.RaggedTensor:
        if self._strip_accents:
            words = tf.strings.regex_replace(tf_text.normalize_utf8(words, "NFD"), r"\p{Mn}", "")
        return self._tokenizer.tokenize(words)

    def __call__(self, heard: Heard, requests: tf.Tensor) -> dict[str, tf.Tensor]:
        """`word_starts` holds the first piece of each word of the best hypothesis, and 0 past the last that fits."""
        pieces = self.split(heard.word)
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
        ids = tf.where(positions == 0, self._first, tf.where(positions == separators[:, None], self._separator, ids))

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
