"""Turns a recogniser's list into one sequence: the best hypothesis, then the words that only lower ones have."""

from typing import NamedTuple

import tensorflow as tf

from ..flat import chosen, offsets_in_rows

EXTRA_WORDS = 10
_LEVELS = 5
# 0 where there is no lower hypothesis; else the level of a word's support, for the best's words and for extras.
EVIDENCE_KINDS = 1 + 2 * _LEVELS


class MergedList(NamedTuple):
    """Flat lists over a batch of requests, in order of `row`."""

    word: tf.Tensor
    row: tf.Tensor
    extra: tf.Tensor
    support: tf.Tensor
    evidence: tf.Tensor


def merge_hypotheses(words: tf.Tensor, hypothesis: tf.Tensor, confidences: tf.Tensor) -> MergedList:
    """`confidences` is [requests, width], negative where unknown; `hypothesis` indexes it, flattened, for each word."""
    requests, width = tf.unstack(tf.shape(confidences))
    row, extra = hypothesis // width, hypothesis % width > 0
    has_words = tf.math.bincount(hypothesis, minlength=requests * width) > 0
    present = tf.reshape(has_words, [requests, width]) | (confidences >= 0)
    shares = tf.gather(tf.reshape(_shares(confidences, present), [-1]), hypothesis)

    # A word's support is the total share of the hypotheses that have it.
    first_in_row, word_in_row = _first_of_each(words, row)
    first_in_hypothesis, _ = _first_of_each(words, hypothesis)
    totals = tf.math.unsorted_segment_sum(tf.where(first_in_hypothesis, shares, 0.0), word_in_row, tf.size(words))
    support = tf.gather(totals, word_in_row)
    level = tf.minimum(tf.cast(support * _LEVELS + 1e-3, tf.int32), _LEVELS - 1)
    has_alternatives = tf.gather(tf.reduce_any(present[:, 1:], axis=1), row)
    evidence = tf.where(has_alternatives, 1 + level + _LEVELS * tf.cast(extra, tf.int32), 0)

    new = extra & first_in_row
    keep = chosen(~extra | (new & (offsets_in_rows(tf.cast(new, tf.int32), row) < EXTRA_WORDS)))
    return MergedList(*(tf.gather(column, keep) for column in (words, row, extra, support, evidence)))


def best_only(words: tf.Tensor, hypothesis: tf.Tensor, confidences: tf.Tensor) -> MergedList:
    """As if each list had nothing under its best hypothesis."""
    width = tf.shape(confidences)[1]
    keep = chosen(hypothesis % width == 0)
    row = tf.gather(hypothesis, keep) // width
    return MergedList(tf.gather(words, keep), row, row < 0, tf.ones_like(row, tf.float32), tf.zeros_like(row))


def _shares(confidences: tf.Tensor, present: tf.Tensor) -> tf.Tensor:
    """In proportion to confidence where the whole list has them, so their scale is no matter; else to 1 / rank."""
    scored = tf.reduce_all(~present | (confidences >= 0), axis=1, keepdims=True)
    by_rank = 1 / tf.range(1, tf.shape(confidences)[1] + 1, dtype=tf.float32)
    weights = tf.where(present, tf.where(scored, confidences + 1e-9, by_rank), 0.0)
    return tf.math.divide_no_nan(weights, tf.reduce_sum(weights, axis=1, keepdims=True))


def _first_of_each(words: tf.Tensor, group: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Whether each word is the first of its kind in its group, and an index of that kind."""
    _, kind = tf.unique(tf.strings.join([tf.strings.as_string(group), words], separator=" "))
    positions = tf.range(tf.size(words))
    return positions == tf.gather(tf.math.unsorted_segment_min(positions, kind, tf.size(words)), kind), kind
