"""How alike two slot values are, in the graph."""

from typing import NamedTuple

import tensorflow as tf

from ...schema.text.english_numbers import NUMBER_WORDS
from ..flat import code_points, joined, offsets_in_rows, split
from .sounds import Sounds, groups_of

_NUMBER = "|".join([*NUMBER_WORDS, "[〇零一二三四五六七八九十百千万亿两]"])


class Forms(NamedTuple):
    """Of each value, without spaces."""

    letters: tf.Tensor
    sounds: tf.Tensor
    numbers: tf.Tensor  # its number words alone

    @classmethod
    def of(cls, values: tf.Tensor, sounds: Sounds) -> "Forms":
        """`values` are normalised words joined by spaces."""
        words, value = split(values, tf.range(tf.size(values)))
        numbers = tf.where(tf.strings.regex_full_match(words, _NUMBER), words, "")
        return cls(*(joined(parts, value, tf.size(values)) for parts in (words, sounds(words), numbers)))

    def at(self, places: tf.Tensor) -> "Forms":
        return Forms(*(tf.gather(column, places) for column in self))


class Likeness(NamedTuple):
    """For each pair. The first three are 1 less the edit distance as a share of the longer one's length."""

    letters: tf.Tensor
    phones: tf.Tensor
    groups: tf.Tensor
    length: tf.Tensor  # of the longer, in phones
    nested: tf.Tensor  # 1 where the longer only adds letters
    same_numbers: tf.Tensor

    @classmethod
    def of(cls, heard: Forms, offered: Forms) -> "Likeness":
        """Digits are left only where a language has no rules for them, and then their signs and points are lost."""
        pairs = tf.size(heard.letters)
        letters, phones = ([code_points(texts) for texts in form] for form in zip(heard[:2], offered[:2], strict=True))
        edits, longer, shorter = _edits(letters, pairs)
        phone_edits, length, _ = _edits(phones, pairs)
        group_edits, _, _ = _edits([(groups_of(codes), row) for codes, row in phones], pairs)
        no_digit = ~tf.strings.regex_full_match(heard.letters, r".*\p{N}.*")
        return cls(
            letters=1 - edits / longer,
            phones=1 - phone_edits / length,
            groups=1 - group_edits / length,
            length=length,
            nested=tf.cast(edits == longer - shorter, tf.float32),
            same_numbers=no_digit & ((heard.numbers == "") | (heard.numbers == offered.numbers)),
        )


def _edits(sides: list[tuple[tf.Tensor, tf.Tensor]], pairs: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """Each pair's edit distance, its longer length and its shorter."""
    sparse, lengths = [], []
    for codes, row in sides:
        cells = tf.cast(tf.stack([row, offsets_in_rows(tf.ones_like(row), row)], axis=1), tf.int64)
        sparse.append(tf.SparseTensor(cells, codes, tf.cast([pairs + 1, tf.size(row) + 1], tf.int64)))
        lengths.append(tf.math.unsorted_segment_sum(tf.ones_like(row, tf.float32), row, pairs))
    # The op fails on no pairs at all, so it is given room for one more.
    edits = tf.edit_distance(*sparse, normalize=False)[:pairs]
    return edits, tf.maximum(tf.maximum(*lengths), 1.0), tf.minimum(*lengths)
