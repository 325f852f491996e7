"""Tag logits to slot spans, in the graph."""

import tensorflow as tf

from ..flat import positions_in_rows
from ..labels import OUTSIDE


def well_formed_tags(logits: tf.Tensor, row: tf.Tensor) -> tf.Tensor:
    """The likeliest, for a flat list of tokens. Mostly each token's own best will do, and no search is run."""
    tags = tf.argmax(logits, axis=1, output_type=tf.int32)
    before, row_before = (tf.concat([[-1], column], 0)[:-1] for column in (tags, row))
    stray = (tags > 0) & (tags % 2 == 0) & ((row != row_before) | ((before != tags) & (before != tags - 1)))

    def searched() -> tf.Tensor:
        cells = tf.stack([row, positions_in_rows(row)], axis=1)
        by_row = tf.scatter_nd(cells, logits, tf.concat([tf.reduce_max(cells, axis=0) + 1, logits.shape[1:]], 0))
        return tf.gather_nd(_viterbi(by_row, tf.math.segment_sum(tf.ones_like(row), row)), cells)

    return tf.cond(tf.reduce_any(stray), searched, lambda: tags)


def _viterbi(logits: tf.Tensor, counts: tf.Tensor) -> tf.Tensor:
    """The likeliest well-formed tags for each row's first `counts` positions, then OUTSIDE.

    The one rule is that a tag which carries a value on follows a tag of the same slot.
    """
    rows, length, tag_count = tf.shape(logits)[0], tf.shape(logits)[1], logits.shape[-1]
    tags = tf.range(tag_count)
    carries_on = (tags > 0) & (tags % 2 == 0)
    beginning = tf.maximum(tags - 1, 0)
    only_outside = tf.where(tags == OUTSIDE, 0.0, -1e9)
    logits = tf.where(tf.sequence_mask(counts, length)[:, :, None], logits, only_outside)

    def forward(state: tuple[tf.Tensor, tf.Tensor], emitted: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        scores, _ = state
        same_slot = tf.where(tf.gather(scores, beginning, axis=1) > scores, beginning, tags)
        previous = tf.where(carries_on, same_slot, tf.argmax(scores, axis=1, output_type=tf.int32)[:, None])
        return tf.gather(scores, previous, batch_dims=1) + emitted, previous

    start = (tf.tile(only_outside[None], [rows, 1]), tf.zeros([rows, tag_count], tf.int32))
    scores, pointers = tf.scan(forward, tf.transpose(logits, [1, 0, 2]), start)
    last = tf.argmax(scores[-1], axis=1, output_type=tf.int32)
    before = tf.scan(lambda tag, previous: tf.gather(previous, tag, batch_dims=1), pointers, last, reverse=True)
    return tf.transpose(tf.concat([before[1:], last[None]], axis=0))
