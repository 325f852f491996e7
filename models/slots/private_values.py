"""Repairs slot values to those that come with a request, such as one caller's contacts. Nothing is stored."""

import tensorflow as tf

from ...schema import limits
from ..flat import chosen, first_of_greatest, offsets_in_rows, split
from ..inputs.normaliser import Normaliser
from .similarity import Forms, Likeness
from .sounds import Sounds
from .value_index import Lists, Spans, of_same_row, phrases_near

# No dev split has such lists, so the rule is fixed: "mary" is not made "gary", unless a lower hypothesis has that.
_LEAST_LIKENESS, _FURTHER_DOWN = 0.79, 0.3


def repair_to_private(
    spans: Spans,
    names: tf.Tensor,
    known: tf.Tensor,
    lists: Lists,
    private: tf.Tensor,
    normaliser: Normaliser,
    sounds: Sounds,
) -> tf.Tensor:
    """For each span, the spelling that its request's list has for it, or "".

    `private` is a text a request, with a line "slot, tab, value" for each value. A span that is `known` from
    training is only changed to a value with the very same sounds.
    """
    lines, row = split(tf.strings.unicode_transcode(private, "UTF-8", "UTF-8"), tf.range(tf.size(private)), "\n")
    within_limit = chosen(offsets_in_rows(tf.ones_like(row), row) < limits.PRIVATE_VALUES)
    lines, row = tf.gather(lines, within_limit), tf.gather(row, within_limit)
    slots, spellings = (tf.strings.regex_replace(lines, other_part, "") for other_part in (r"\t.*", r"^[^\t]*\t?"))
    spellings = tf.where(tf.strings.length(spellings, unit="UTF8_CHAR") > limits.LABEL_CHARACTERS, "", spellings)

    value, span = of_same_row(spans, row)
    of_slot = chosen(tf.gather(slots, value) == tf.gather(names, span))
    value, span = tf.gather(value, of_slot), tf.gather(span, of_slot)
    offered = Forms.of(normaliser.joined(spellings), sounds).at(value)
    like = Likeness.of(Forms.of(spans.words, sounds).at(span), offered)

    phrases, phrase_span, rank = phrases_near(spans, lists)
    _, kind = tf.unique(
        tf.strings.as_string(tf.concat([span, phrase_span], 0)) + " " + tf.concat([offered.letters, phrases], 0)
    )
    first_rank = tf.math.unsorted_segment_min(rank, kind[tf.size(span) :], tf.size(kind))
    further_down = tf.gather((first_rank > 0) & (first_rank < tf.int32.max), kind[: tf.size(span)])

    likeness = tf.maximum((like.phones + like.groups) / 2, like.letters) + tf.where(further_down, _FURTHER_DOWN, 0.0)
    fits = like.same_numbers & (likeness >= _LEAST_LIKENESS) & (~tf.gather(known, span) | (like.phones == 1))
    scores = tf.where(like.letters == 1, 10.0, tf.where(fits, likeness + like.letters / 100, 0.0))
    best = first_of_greatest(scores, span)
    best = tf.gather(best, chosen(tf.gather(scores, best) > 0))
    places, found = tf.gather(span, best)[:, None], tf.gather(spellings, tf.gather(value, best))
    return tf.tensor_scatter_nd_update(tf.fill(tf.shape(names), ""), places, found)
