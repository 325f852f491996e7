"""Repairs misheard slot values to known ones, in the graph."""

import numpy as np
import tensorflow as tf
from scipy import optimize

from ...speech.known_values import KnownValues
from ..flat import chosen, first_of_greatest
from .similarity import Forms, Likeness
from .sounds import Sounds
from .value_index import Lists, Spans, ValueIndex, spans_of

# A weight for each column of `evidence`. Dev may hold few misheard values, so a fit is drawn towards these.
USUAL_WEIGHTS = np.array([-8.0, 1.6, 3.6, 3.7, 0.03, 0.3, -0.3, 0.5, -1.0, 2.0, 2.3, -1.0])
_PULL = 1.0
LEAST_CHANCE = 0.6


class Repair(tf.Module):
    """A candidate's chance is its softmax share among a span's candidates and "none of them", whose score is 0."""

    def __init__(self, known: KnownValues, slots: tuple[str, ...], sounds: Sounds) -> None:
        super().__init__()
        self.index, self._sounds = ValueIndex(known, slots, sounds), sounds
        forms = Forms.of(spans_of([offer.value for offer in known.offers], slots).words, sounds)
        self._forms = [tf.Variable(column) for column in forms]
        self._spellings = tf.Variable([offer.spelling for offer in known.offers])
        self._log_shares = tf.Variable(np.log([offer.share for offer in known.offers]), dtype=tf.float32)
        self._log_new_shares = tf.Variable(np.log([known.new_shares.get(name, 1) for name in slots]), dtype=tf.float32)
        self.listed = tf.Variable([int(offer.listed) for offer in known.offers], dtype=tf.int32)
        self.weights = tf.Variable(USUAL_WEIGHTS, dtype=tf.float32)
        self.least_chances = tf.Variable([LEAST_CHANCE] * 2)  # for train's values, and for a catalogue's

    def __call__(self, spans: Spans, lists: Lists, values: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """`values` with the spans' repairs in their places, and which are left alone as train's or a catalogue's."""
        known = self.index.knows(spans)
        unknown = chosen(~known)

        def repaired() -> tf.Tensor:
            span, offer, chance = self.likeliest(Spans(*(tf.gather(column, unknown) for column in spans)), lists)
            sure = chosen(chance > tf.gather(self.least_chances, tf.gather(self.listed, offer)))
            places, spellings = (
                tf.gather(unknown, tf.gather(span, sure)),
                tf.gather(self._spellings, tf.gather(offer, sure)),
            )
            return tf.tensor_scatter_nd_update(values, places[:, None], spellings)

        return tf.cond(tf.size(unknown) > 0, repaired, lambda: values), known

    def likeliest(self, spans: Spans, lists: Lists) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        """Each span that has a candidate, its best one, and that one's chance."""
        span, offer, evidence = self.evidence(spans, lists)
        odds = tf.exp(tf.minimum(tf.reduce_sum(evidence * self.weights, axis=1), 30.0))
        chances = odds / (1 + tf.gather(tf.math.segment_sum(odds, span), span))
        best = first_of_greatest(chances, span)
        return tf.gather(span, best), tf.gather(offer, best), tf.gather(chances, best)

    def evidence(self, spans: Spans, lists: Lists) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        """For each candidate that keeps its span's numbers: the span, the offer, and a row of evidence."""
        forms = Forms.of(spans.words, self._sounds)
        span, offer, confusions, further_down = self.index.candidates(spans, forms, lists)
        like = Likeness.of(forms.at(span), Forms(*self._forms).at(offer))
        matched = like.length * (2 * like.phones - 1)  # a long match is seldom chance
        columns = [
            tf.ones_like(like.length),
            like.letters,
            like.phones,
            like.groups,
            matched,
            matched * tf.cast(tf.gather(self.listed, offer), tf.float32),
            like.nested,
            tf.gather(self._log_shares, offer),
            tf.gather(self._log_new_shares, tf.gather(spans.slot, span)),
            tf.math.log1p(confusions),
            tf.math.log1p(further_down),
            tf.gather(self.index.familiar(spans), span),
        ]
        kept = chosen(like.same_numbers)
        return tf.gather(span, kept), tf.gather(offer, kept), tf.gather(tf.stack(columns, axis=1), kept)


def fit_weights(evidence: np.ndarray, span: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Those that make the right candidates likeliest, and "none of them" where none is right."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores, strayed = evidence @ weights, weights - USUAL_WEIGHTS
        odds = np.exp(np.minimum(scores, 100))
        totals = 1 + np.bincount(span, odds)
        value = np.log(totals).sum() - scores[right].sum() + _PULL * strayed @ strayed
        return value, (odds / totals[span] - right) @ evidence + 2 * _PULL * strayed

    return optimize.minimize(loss, USUAL_WEIGHTS, jac=True, method="L-BFGS-B").x
