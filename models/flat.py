"""Flat lists over a batch, each item with the index of its row, in order of row.

They do the work of ragged tensors in a tenth of the ops, and a request's latency is mostly the count of its ops.
"""

from collections.abc import Sequence

import numpy as np
import tensorflow as tf

_MULTIPLIERS = np.random.default_rng(0).integers(1 << 32, 1 << 38, 8)


def chosen(where: tf.Tensor) -> tf.Tensor:
    """The positions at which a vector is true."""
    return tf.reshape(tf.where(where), [-1])


def offsets_in_rows(sizes: tf.Tensor, row: tf.Tensor) -> tf.Tensor:
    """For each item, the total size of those before it in its row."""
    before = tf.cumsum(sizes, exclusive=True)
    return before - tf.gather(tf.math.segment_min(before, row), row)


def positions_in_rows(row: tf.Tensor) -> tf.Tensor:
    return offsets_in_rows(tf.ones_like(row), row)


def counts(row: tf.Tensor, rows: tf.Tensor) -> tf.Tensor:
    """How many items each row has."""
    return tf.math.unsorted_segment_sum(tf.ones_like(row), row, rows)


def rows_of(splits: tf.Tensor) -> tf.Tensor:
    """Each item's row, from the positions at which the rows start and the last one ends."""
    splits = tf.cast(splits, tf.int32)
    return tf.raw_ops.UpperBound(sorted_inputs=splits[None, 1:], values=tf.range(splits[-1])[None])[0]


def ranges(starts: tf.Tensor, ends: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The numbers of every range, and the range of each."""
    splits, numbers = tf.raw_ops.RaggedRange(starts=starts, limits=ends, deltas=1, Tsplits=tf.int32)
    return numbers, rows_of(splits)


def split(texts: tf.Tensor, origin: tf.Tensor, separator: str = " ") -> tuple[tf.Tensor, tf.Tensor]:
    """The texts' parts, each with its text's `origin`."""
    indices, parts, _ = tf.raw_ops.StringSplit(input=texts, delimiter=separator, skip_empty=True)
    return parts, tf.gather(origin, indices[:, 0])


def joined(parts: tf.Tensor, row: tf.Tensor, rows: tf.Tensor, separator: str = "") -> tf.Tensor:
    return tf.raw_ops.UnsortedSegmentJoin(inputs=parts, segment_ids=row, num_segments=rows, separator=separator)


def code_points(texts: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The texts' characters, and the text of each."""
    splits, codes = tf.raw_ops.UnicodeDecode(input=texts, input_encoding="UTF-8", Tsplits=tf.int32)
    return codes, rows_of(splits)


def hashed_runs(codes: tf.Tensor, row: tf.Tensor, sizes: Sequence[int]) -> tuple[tf.Tensor, tf.Tensor]:
    """A 64-bit hash of each run of codes of those sizes within a row, and the position of its first."""
    longest = max(sizes)
    window = tf.range(tf.size(codes))[:, None] + np.arange(longest, dtype=np.int32)
    ahead, their_row = (tf.gather(tf.concat([x, [-1] * longest], 0), window) for x in (codes, row))
    cells = tf.where((their_row == row[:, None]) & [size in sizes for size in range(1, longest + 1)])
    return tf.gather_nd(tf.cumsum(tf.cast(ahead, tf.int64) * _MULTIPLIERS[:longest], axis=1), cells), cells[:, 0]


def padded(values: tf.Tensor, row: tf.Tensor, rows: tf.Tensor) -> tf.Tensor:
    """[rows, the most in a row], filled up with "" or 0."""
    return tf.raw_ops.RaggedTensorToTensor(
        shape=tf.constant(-1, tf.int32),
        values=values,
        default_value=tf.zeros([], values.dtype),
        row_partition_tensors=[rows, row],
        row_partition_types=["FIRST_DIM_SIZE", "VALUE_ROWIDS"],
    )


def first_of_greatest(scores: tf.Tensor, row: tf.Tensor) -> tf.Tensor:
    """For each row that has a score above 0, the position of its greatest."""
    greatest = chosen((scores > 0) & (scores == tf.gather(tf.math.segment_max(scores, row), row)))
    return tf.gather(greatest, chosen(positions_in_rows(tf.gather(row, greatest)) == 0))
