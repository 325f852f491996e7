"""Chooses on dev how sure the model must be of a slot to give it. A made-up slot is an error of its own."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
import tensorflow as tf

from ...evaluation.measures import Score
from ...evaluation.outcomes import views_of
from ...models.export import SURENESS, ServedModel
from ...schema.answer import Answer
from ...schema.corpus.utterance import Utterance
from ...schema.request import HYPOTHESES
from ...schema.signatures import answers_from

_THRESHOLDS = (0.0, 0.4, 0.5, 0.6, 0.7, 0.8)
# SemER is the same with a misheard value as with none, but a caller can still make something of it.
_COST_OF_LEAVING_OUT = 0.15
_BATCH = 64

Case = tuple[Utterance, Answer, Sequence[float]]  # with the sureness of each of the answer's slots


def fit_slot_threshold(model: ServedModel, dev: Iterable[Utterance], language: str) -> None:
    specs = [tf.TensorSpec([None, HYPOTHESES], dtype) for dtype in (tf.string, tf.float32)]
    answer, cases = tf.function(model.with_every_slot, input_signature=specs, autograph=False), list[Case]()
    views = [view for row in dev for view in views_of(0, row)]
    for batch in (views[first : first + _BATCH] for first in range(0, len(views), _BATCH)):
        columns = map(list, zip(*(view.request.padded() for view in batch), strict=True))
        outputs = {name: column.numpy() for name, column in answer(*columns).items()}
        cases += zip((view.utterance for view in batch), answers_from(outputs), outputs[SURENESS], strict=True)
    model.least_sureness.assign(threshold := best_threshold(cases, language))
    logging.getLogger(__name__).info("a slot's least sureness: %.1f", threshold)


def best_threshold(cases: Iterable[Case], language: str) -> float:
    """Of equals, the lowest."""
    costs = np.zeros(len(_THRESHOLDS))
    for utterance, answer, sureness in cases:
        for place, threshold in enumerate(_THRESHOLDS):
            kept = tuple(compress(answer.slots, (each >= threshold for each in sureness)))
            costs[place] += Score.of(utterance, replace(answer, slots=kept), language).slot_errors
            costs[place] += _COST_OF_LEAVING_OUT * (len(answer.slots) - len(kept))
    return _THRESHOLDS[np.argmin(costs)]
