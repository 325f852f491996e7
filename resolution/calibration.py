"""Fits the weights of the evidence on dev, so that a reading's confidence is the chance that it is right."""

from collections.abc import Iterable

import numpy as np

from ..schema.answer import Prediction
from ..schema.corpus.utterance import Utterance
from ..schema.request import Request
from ..speech.choice_model import fit_choice_model
from .knowledge import Knowledge
from .matches import Source
from .mentions import mentions_in
from .names import key_of
from .readings import Evidence, evidence_for, evidence_for_implied, readings_of
from .turn import Turn

_PULL = 10.0  # a small dev split must not undo what holds for most corpora


def fit_weights(knowledge: Knowledge, dev: Iterable[tuple[Utterance, Request, Prediction]]) -> dict[str, float]:
    evidence, choice, right, language = list[Evidence](), list[int](), list[bool](), knowledge.language
    for utterance, request, prediction in dev:
        turn = Turn(request, prediction, knowledge)
        said = {(slot.name, key_of(slot.value, language)) for slot in utterance.slots}
        meant = [(slot.name, slot.resolved) for slot in utterance.slots]
        meant += [(slot.name, slot.resolved) for slot in utterance.implied]
        for mention in mentions_in(turn):
            readings = readings_of(mention, turn)
            # A label has the words, and cannot say which of a typed value's readings was meant.
            if all(reading.source is not Source.TYPE for reading in readings):
                rights = [
                    (mention.slot, key_of(it.value, language)) in said or (mention.slot, it.resolved) in meant
                    for it in readings
                ]
                right += [is_right and not any(rights[:place]) for place, is_right in enumerate(rights)]
                choice += [len(evidence)] * len(readings)
                evidence += [evidence_for(reading, mention, turn) for reading in readings]
        for implied, probability in turn.implied():
            choice.append(len(evidence))
            evidence.append(evidence_for_implied(probability))
            right.append((implied.name, implied.resolved) in meant)
    if not evidence:
        return {}
    weights = fit_choice_model(np.array(evidence), np.array(choice), np.array(right), np.array(Evidence()), _PULL)
    return Evidence(*weights.round(4).tolist())._asdict()
