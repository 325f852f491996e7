"""Repairs slot values to those that come with a request, such as one caller's contacts. Nothing is stored."""

import tensorflow as tf

from ...schema import limits
from ..flat import chosen, code_points, first_of_greatest, positions_in_rows, ranges, split
from ..inputs.normaliser import Normaliser
from .evidence import Evidence
from .similarity import edit_distances, has_digits
from .sounds import Sounds
from .value_index import Lists, Spans, nearest, sounds_of_values, without_spaces

_EXACT = 100.0  # above any score of `Evidence`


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
    training or a catalogue is only changed to a value with the very same sounds.
    """
    slots, spellings, row = _read(private)
    value, span = ranges(*(tf.searchsorted(row, spans.row, side) for side in ("left", "right")))
    of_slot = chosen(tf.gather(slots, value) == tf.gather(names, span))
    value, span = tf.gather(value, of_slot), tf.gather(span, of_slot)

    def repaired() -> tf.Tensor:
        texts = tf.concat([spans.words, normaliser.joined(spellings)], 0)
        sides = tf.stack([span, tf.size(names) + value])
        exact = tf.equal(*tf.unstack(tf.gather(without_spaces(texts), sides), 2))
        phones = code_points(tf.gather(sounds_of_values(texts, sounds), tf.reshape(sides, [-1])))
        edits, longer = edit_distances([phones], tf.size(span))
        near = nearest(tf.where(exact, 1.0, 0.99 * (1 - edits / longer)[0]), span)

        its_span, exact = tf.gather(span, near), tf.gather(exact, near)
        heard, candidates = tf.unstack(tf.gather(texts, tf.gather(sides, near, axis=1)), 2)
        evidence = Evidence.of(heard, candidates, tf.gather(spans.row, its_span), lists, sounds)
        scores = tf.where(tf.gather(known, its_span) & ~evidence.same_sounds, 0.0, evidence.scores())
        scores = tf.where(exact & ~has_digits(heard), _EXACT, scores)
        best = tf.gather(near, first_of_greatest(scores, its_span))
        found = tf.gather(spellings, tf.gather(value, best))
        return tf.tensor_scatter_nd_update(none, tf.gather(span, best)[:, None], found)

    none = tf.fill(tf.shape(names), "")
    return tf.cond(tf.size(span) > 0, repaired, lambda: none)


def _read(private: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """Each value's slot, spelling and request. One that is too long is made empty."""
    lines, row = split(tf.strings.unicode_transcode(private, "UTF-8", "UTF-8"), tf.range(tf.size(private)), "\n")
    within_limit = chosen(positions_in_rows(row) < limits.PRIVATE_VALUES)
    lines, row = tf.gather(lines, within_limit), tf.gather(row, within_limit)
    slots, spellings = (tf.strings.regex_replace(lines, other_part, "") for other_part in (r"\t.*", r"^[^\t]*\t?"))
    return slots, tf.where(tf.strings.length(spellings, unit="UTF8_CHAR") > limits.LABEL_CHARACTERS, "", spellings), row
