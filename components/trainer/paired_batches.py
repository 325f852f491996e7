"""Batches of pairs of texts, of similar length. Every feature is [pairs, 2, ...]."""

from collections.abc import Callable, Sequence
from typing import Any

import tensorflow as tf

from ...schema.features import UNKNOWN
from ..example_files import records

Batch = dict[str, Any]

SHUFFLE_ROWS = 100_000
_BATCHES_SORTED_TOGETHER = 32
_OF_WORDS = ("word_starts", "tags", "alignment")
# There is no Python control flow on tensors here, and AutoGraph takes seconds to find that out.
no_autograph = tf.autograph.experimental.do_not_convert


def endless_batches(
    files: Sequence[str], rows: int, batch_size: int, seed: int, pairs_of: Callable[[tf.Tensor, tf.Tensor], Batch]
) -> tf.data.Dataset:
    """`pairs_of` is given many serialised examples at a time, and two seeds."""
    together = min(max(rows // batch_size, 1), _BATCHES_SORTED_TOGETHER)
    shuffled = records(files).shuffle(min(rows, SHUFFLE_ROWS), seed).repeat()

    def cut_up(index: tf.Tensor, serialised: tf.Tensor) -> tf.data.Dataset:
        seeds = tf.random.split(tf.stack([tf.constant(seed, tf.int64), index]), 4)
        pairs = pairs_of(serialised, seeds[:2])
        lengths = tf.reduce_max(tf.reduce_sum(tf.cast(pairs["piece_mask"], tf.float32), axis=2), axis=1)
        order = tf.argsort(lengths + tf.random.stateless_uniform(tf.shape(lengths), seeds[2], maxval=3))
        batches = tf.random.experimental.stateless_shuffle(tf.reshape(order, [together, batch_size]), seeds[3])
        return tf.data.Dataset.from_tensor_slices(batches).map(lambda chosen: _trimmed(pairs, chosen))

    groups = shuffled.batch(together * batch_size, drop_remainder=True).enumerate()
    return groups.flat_map(no_autograph(cut_up)).prefetch(2)


def as_pairs(views: Batch) -> Batch:
    """From features in which each pair's two texts follow each other."""
    return {name: tf.stack([column[0::2], column[1::2]], axis=1) for name, column in views.items()}


def per_word(joined: tf.Tensor, is_word: tf.Tensor) -> tf.Tensor:
    """Each text's numbers, in the shape of its words."""
    numbers = tf.strings.to_number(tf.strings.split(joined), tf.int32).to_tensor(UNKNOWN, shape=tf.shape(is_word))
    return tf.where(is_word, numbers, UNKNOWN)


def _trimmed(pairs: Batch, chosen: tf.Tensor) -> Batch:
    """The chosen pairs, without the padding that only others needed."""
    batch = {name: tf.gather(column, chosen) for name, column in pairs.items()}
    of_pieces = [name for name in batch if name.startswith("piece_")]
    for names, used in ((of_pieces, batch["piece_mask"]), (_OF_WORDS, batch["word_starts"] > 0)):
        width = tf.maximum(tf.reduce_max(tf.math.count_nonzero(used, axis=2)), 1)
        batch |= {name: batch[name][:, :, :width] for name in names if name in batch}
    return batch
