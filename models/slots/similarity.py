"""How a heard slot value differs from a candidate for it, in the graph."""

from typing import NamedTuple

import tensorflow as tf

from ...speech.word_classes import NEGATING_AFFIX, NUMBER, protected_words
from ..flat import chosen, code_points, counts, joined, positions_in_rows, split
from .sounds import Sounds


class Difference(NamedTuple):
    """For each pair of a heard value and a candidate. It is the words that they do not share that are compared."""

    allowed: tf.Tensor  # some words replace others, and every number, letter and negation stays
    same_sounds: tf.Tensor
    similarity: tf.Tensor  # from 0 to 1: the mean of those of the letters, the phones and the groups of phones
    group_edits: tf.Tensor
    phones: tf.Tensor  # how many the longer side has
    same_onset: tf.Tensor  # the first phones are of one group
    other_ending: tf.Tensor  # one side only adds letters at the end, as in "meeting" and "meetings"
    extra_words: tf.Tensor  # how many more the heard side has
    heard_zipf: tf.Tensor  # of its commonest word, so 0 if all are non-words
    candidate_zipf: tf.Tensor  # of its rarest word
    heard_words: tf.Tensor  # in the whole value
    has_number: tf.Tensor  # in the whole value


class ChangedWords(NamedTuple):
    """The words that the two sides of a pair do not share. With n pairs, the heard sides are 0 to n - 1."""

    word: tf.Tensor
    side: tf.Tensor


def compare(heard: tf.Tensor, candidates: tf.Tensor, sounds: Sounds) -> tuple[Difference, ChangedWords]:
    """Both are normalised words joined by spaces."""
    pairs = tf.size(heard)
    sides = 2 * pairs
    words, text = split(tf.concat([heard, candidates], 0), tf.range(sides))
    sizes = counts(text, sides)
    changed = chosen(~_shared(words, text, sizes))
    columns = words, text, sounds(words, text), sounds.zipf_frequencies(words, text)
    word, side, phones, zipf = (tf.gather(column, changed) for column in columns)

    def halves(column: tf.Tensor) -> list[tf.Tensor]:
        return tf.unstack(tf.reshape(column, [2, pairs]), 2)

    def both_have(parts: tf.Tensor, their_side: tf.Tensor) -> tf.Tensor:
        return tf.equal(*halves(joined(parts, their_side, sides)))

    letters, phones = joined(word, side, sides), joined(phones, side, sides)
    (letter_codes, letter_side), (phone_codes, phone_side) = code_points(letters), code_points(phones)
    group_codes = sounds.groups(phone_codes)
    forms = [(letter_codes, letter_side), (phone_codes, phone_side), (group_codes, phone_side)]
    edits, longer = edit_distances(forms, pairs)
    onsets = tf.gather(tf.concat([group_codes, [0]], 0), tf.searchsorted(phone_side, tf.range(sides)))
    heard_zipf = tf.math.unsorted_segment_max(zipf, side, sides)[:pairs]
    same_sounds = edits[1] == 0
    if sounds.language == "en":  # a non-word is in no dictionary, so the candidate is read by the same rules
        same_sounds |= (heard_zipf == 0) & both_have(sounds.of_spelling(word), side)

    protected = tf.where(tf.strings.regex_full_match(words, protected_words(sounds.language)), words + " ", "")
    other_start, other_ending = _nested(*halves(letters))
    same_affixes = both_have(tf.strings.regex_replace(word, NEGATING_AFFIX, r"\1\2"), side) & ~other_start
    replaced, replacing = halves(counts(side, sides))
    allowed = (tf.minimum(replaced, replacing) > 0) & both_have(protected, text) & (same_affixes | same_sounds)
    difference = Difference(
        allowed=allowed & ~has_digits(heard),
        same_sounds=same_sounds,
        similarity=1 - tf.reduce_mean(edits / longer, axis=0),
        group_edits=edits[2],
        phones=longer[1],
        same_onset=tf.equal(*halves(onsets)),
        other_ending=other_ending,
        extra_words=replaced - replacing,
        heard_zipf=heard_zipf,
        candidate_zipf=tf.math.unsorted_segment_min(zipf, side, sides)[pairs:],
        heard_words=sizes[:pairs],
        has_number=tf.strings.regex_full_match(heard, f"(?:.* )?(?:{NUMBER})(?: .*)?"),
    )
    return difference, ChangedWords(word, side)


def has_digits(values: tf.Tensor) -> tf.Tensor:
    """Digits are left where a language has no rules for them. Their signs and points are lost, so "-5" is like "5"."""
    return tf.strings.regex_full_match(values, r".*\p{N}.*")


def edit_distances(forms: list[tuple[tf.Tensor, tf.Tensor]], pairs: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """[forms, pairs] of the edits between a pair's sides, and of the longer one's length, which is at least 1.

    A form is the codes of all first sides and then of all second ones, with the side of each code.
    """
    count = len(forms) * pairs
    codes, side = (tf.concat(column, 0) for column in zip(*forms, strict=True))
    row = tf.concat([its_side % pairs + place * pairs for place, (_, its_side) in enumerate(forms)], 0)
    sparse, lengths = [], []
    codes_by_side, rows_by_side = (tf.dynamic_partition(column, side // pairs, 2) for column in (codes, row))
    for its_codes, its_row in zip(codes_by_side, rows_by_side, strict=True):
        cells = tf.cast(tf.stack([its_row, positions_in_rows(its_row)], axis=1), tf.int64)
        # The op fails on no pairs at all, so it is given room for one more.
        sparse.append(tf.SparseTensor(cells, its_codes, tf.cast([count + 1, tf.size(its_row) + 1], tf.int64)))
        lengths.append(tf.cast(counts(its_row, count), tf.float32))
    edits, longer = tf.edit_distance(*sparse, normalize=False)[:count], tf.maximum(tf.maximum(*lengths), 1.0)
    return tf.reshape(edits, [len(forms), pairs]), tf.reshape(longer, [len(forms), pairs])


def _shared(words: tf.Tensor, text: tf.Tensor, sizes: tf.Tensor) -> tf.Tensor:
    """Whether the pair's other side has each word in the same place, counted from the start or from the end."""
    other = (text + tf.size(sizes) // 2) % tf.size(sizes)
    ends = tf.cumsum(sizes)
    edges = tf.stack([ends - sizes, ends], axis=1)
    across = tf.range(tf.size(words))[:, None] + tf.gather(edges, other) - tf.gather(edges, text)
    within = tf.clip_by_value(across, 0, tf.size(words) - 1)
    in_other = (across == within) & (tf.gather(text, within) == other[:, None])
    return tf.reduce_any(in_other & (tf.gather(words, within) == words[:, None]), axis=1)


def _nested(first: tf.Tensor, second: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Whether one text is the end of the other, and whether one is the start of the other."""
    both = tf.stack([first, second])
    lengths = tf.strings.length(both)
    shorter = tf.broadcast_to(tf.reduce_min(lengths, axis=0), tf.shape(lengths))
    ends, starts = (tf.strings.substr(both, start, shorter) for start in (lengths - shorter, 0 * shorter))
    return ends[0] == ends[1], starts[0] == starts[1]
