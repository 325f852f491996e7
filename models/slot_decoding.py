"""Tag logits to slot spans, in the graph."""

import tensorflow as tf

from .labels import OUTSIDE


def best_tags(logits: tf.Tensor, counts: tf.Tensor) -> tf.Tensor:
    """The likeliest well-formed tags (Viterbi) for each row's first `counts` positions, then OUTSIDE.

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


def spans(tags: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The (row, position) of each slot's first tag and of its last, in order. `tags` are well formed."""
    following = tf.pad(tags[:, 1:], [[0, 0], [0, 1]])
    goes_on = (following != OUTSIDE) & (following % 2 == 0)
    return tf.where(tags % 2 == 1), tf.where((tags != OUTSIDE) & ~goes_on)
