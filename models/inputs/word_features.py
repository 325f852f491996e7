"""Ids for a word that need no vocabulary, in the graph. 0 is none."""

from collections.abc import Sequence

import tensorflow as tf

WORD_BUCKETS, SUBWORD_BUCKETS, CHARACTER_BUCKETS = 1 << 18, 1 << 16, 1 << 12


def slices(texts: tf.Tensor, sizes: Sequence[int], starts: int) -> tuple[tf.Tensor, tf.Tensor]:
    """The runs of each size that begin at each text's first `starts` characters, and which of them are whole."""
    start, size = zip(*((start, size) for size in sizes for start in range(starts)), strict=True)
    runs = tf.strings.substr((texts + " " * starts)[:, None], [start], [size], unit="UTF8_CHAR")
    ends = [first + length for first, length in zip(start, size, strict=True)]
    return runs, tf.strings.length(texts, unit="UTF8_CHAR")[:, None] >= ends


def hashed(texts: tf.Tensor, buckets: int, reserved: int = 1) -> tf.Tensor:
    return reserved + tf.cast(tf.strings.to_hash_bucket_fast(texts, buckets - reserved), tf.int32)


def subwords(words: tf.Tensor) -> tf.Tensor:
    """fastText's: runs of three to five characters, with the word's edges marked."""
    runs, whole = slices("<" + words + ">", (3, 4, 5), 10)
    return tf.where(whole, hashed(runs, SUBWORD_BUCKETS), 0)


def characters(words: tf.Tensor) -> tf.Tensor:
    runs, whole = slices("<" + words + ">", (1,), 14)
    return tf.where(whole, hashed(runs, CHARACTER_BUCKETS), 0)


class Vocabulary(tf.Module):
    """A word's index in a list, from 1."""

    def __init__(self, words: Sequence[str]) -> None:
        super().__init__()
        indices = tf.range(1, len(words) + 1)
        self._indices = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(list(words), indices), 0)

    def __call__(self, words: tf.Tensor) -> tf.Tensor:
        return self._indices.lookup(words)
