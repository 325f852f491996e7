"""Words to an encoder's padded inputs: [CLS] best hypothesis [SEP] extra words."""

from collections.abc import Callable

import tensorflow as tf

from ..flat import chosen, offsets_in_rows, positions_in_rows
from .nbest import MergedList, best_only, merge_hypotheses
from .tokenisers import Tokeniser

MAX_PIECES = 256


class PieceInputs(tf.Module):
    """Each of `features` gives ids for a word, which all of its pieces get, as the input `piece_<name>`."""

    def __init__(
        self,
        tokeniser: Tokeniser,
        alternatives: bool = True,
        max_pieces: int = MAX_PIECES,
        **features: Callable[[tf.Tensor], tf.Tensor],
    ) -> None:
        super().__init__()
        self.tokeniser, self._features = tokeniser, features
        self._alternatives, self._max_pieces = alternatives, max_pieces

    def hear(self, words: tf.Tensor, hypothesis: tf.Tensor, confidences: tf.Tensor) -> MergedList:
        return (merge_hypotheses if self._alternatives else best_only)(words, hypothesis, confidences)

    def __call__(self, heard: MergedList, requests: tf.Tensor) -> dict[str, tf.Tensor]:
        """`word_starts` holds the first piece of each word of the best hypothesis, and 0 past the last that fits."""
        pieces = self.tokeniser(heard.word)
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
        piece_positions = tf.gather(starts, word) + positions_in_rows(word)
        piece_cells = (tf.gather(heard.row, word), piece_positions, tf.gather(fits, word))
        ids = _scatter(pieces.values, *piece_cells, shape)
        ids = tf.where(positions == separators[:, None], self.tokeniser.separator, ids)
        ids = tf.where(positions == 0, self.tokeniser.first, ids)

        ones = tf.ones_like(sizes)
        width = tf.reduce_max(tf.concat([count(ones, best), [1]], 0))
        of_words = {"evidence": heard.evidence} | {name: of(heard.word) for name, of in self._features.items()}
        return {
            "piece_ids": ids,
            "piece_mask": positions < lengths[:, None],
            **{f"piece_{name}": _scatter(tf.gather(of, word), *piece_cells, shape) for name, of in of_words.items()},
            "word_starts": _scatter(starts, heard.row, positions_in_rows(heard.row), best, [requests, width]),
            "truncated": count(ones, ~heard.extra & ~fits) > 0,
        }


def _scatter(values: tf.Tensor, row: tf.Tensor, column: tf.Tensor, where: tf.Tensor, shape: list) -> tf.Tensor:
    kept = chosen(where)
    cells = tf.gather(tf.stack([row, column], axis=1), kept)
    return tf.scatter_nd(cells, tf.gather(values, kept), [*shape, *values.shape[1:]])
