"""Chooses on dev how likely a slot must be for the model to give it. A made-up slot is an error of its own."""

from collections.abc import Iterable, Iterator, Sequence
from copy import replace
from itertools import batched, compress
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from ...evaluation.measures import Score
from ...evaluation.outcomes import views_of
from ...models.export import PRESENCE, ServedModel
from ...schema.answer import Answer, Prediction
from ...schema.corpus.utterance import Utterance
from ...schema.request import HYPOTHESES, Request
from ...schema.signatures import predictions_from

_THRESHOLDS = (0.0, 0.4, 0.5, 0.6, 0.7, 0.8)
# SemER is the same with a misheard value as with none, but a caller can still make something of it.
_COST_OF_LEAVING_OUT = 0.15
_BATCH = 64


class DevPrediction(NamedTuple):
    """With every slot that was tagged, and the presence of each."""

    utterance: Utterance
    request: Request
    prediction: Prediction
    presence: Sequence[float]

    def answer_at(self, threshold: float) -> Answer:
        answer = self.prediction.answer
        return replace(answer, slots=tuple(compress(answer.slots, (each >= threshold for each in self.presence))))


def dev_predictions(model: ServedModel, dev: Iterable[Utterance]) -> Iterator[DevPrediction]:
    specs = [tf.TensorSpec([None, HYPOTHESES], dtype) for dtype in (tf.string, tf.float32)]
    predict = tf.function(model.with_every_slot, input_signature=specs, autograph=False)
    for views in batched((view for row in dev for view in views_of(0, row)), _BATCH, strict=False):
        columns = map(list, zip(*(view.request.padded() for view in views), strict=True))
        outputs = {name: column.numpy() for name, column in predict(*columns).items()}
        for view, prediction, presence in zip(views, predictions_from(outputs), outputs[PRESENCE], strict=True):
            yield DevPrediction(view.utterance, view.request, prediction, presence)


def best_threshold(dev: Iterable[DevPrediction], language: str) -> float:
    """Of equals, the lowest."""
    costs = np.zeros(len(_THRESHOLDS))
    for each in dev:
        for place, threshold in enumerate(_THRESHOLDS):
            answer = each.answer_at(threshold)
            costs[place] += Score.of(each.utterance, answer, language).slot_errors
            costs[place] += _COST_OF_LEAVING_OUT * (len(each.prediction.answer.slots) - len(answer.slots))
    return _THRESHOLDS[np.argmin(costs)]
