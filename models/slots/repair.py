"""Repairs misheard slot values to those of training and of catalogues, in the graph."""

import tensorflow as tf

from ...speech.known_values import KnownValues
from ...speech.word_classes import countries
from ..flat import chosen, first_of_greatest
from .evidence import Evidence
from .sounds import Sounds
from .value_index import Lists, Spans, ValueIndex


class Repair(tf.Module):
    def __init__(self, known: KnownValues, slots: tuple[str, ...], sounds: Sounds) -> None:
        super().__init__()
        self.index, self._sounds = ValueIndex(known, slots, sounds), sounds
        self._words = tf.Variable([candidate.value.words for candidate in known.candidates])
        self._spellings = tf.Variable([candidate.spelling for candidate in known.candidates])
        self._country = "|".join(countries(sounds.language))

    def __call__(self, spans: Spans, lists: Lists, values: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """`values` with the spans' repairs in their places, and which are left alone as train's or a catalogue's."""
        known = self.index.knows(spans)
        unknown = chosen(~known)

        def repaired() -> tf.Tensor:
            span, spellings = self.repairs(Spans(*(tf.gather(column, unknown) for column in spans)), lists)
            return tf.tensor_scatter_nd_update(values, tf.gather(unknown, span)[:, None], spellings)

        return tf.cond(tf.size(unknown) > 0, repaired, lambda: values), known

    def repairs(self, spans: Spans, lists: Lists) -> tuple[tf.Tensor, tf.Tensor]:
        """The spans that change and their new values, as if no list had the spans' own words."""
        span, candidate, confused = self.index.candidates(spans)
        heard, row = tf.gather(spans.words, span), tf.gather(spans.row, span)
        evidence = Evidence.of(heard, tf.gather(self._words, candidate), row, lists, self._sounds)
        respelt = evidence.same_sounds & ~tf.strings.regex_full_match(heard, self._country)
        scores = evidence._replace(same_sounds=respelt).scores(confused)
        best = first_of_greatest(scores, span)
        return tf.gather(span, best), tf.gather(self._spellings, tf.gather(candidate, best))
