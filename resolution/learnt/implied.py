"""Slots that a sentence implies without naming their value: "anywhere will do" gives the area "any"."""

import json
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from ...schema.corpus.utterance import ImpliedSlot, Utterance
from ..nbest import NBest
from .linear import Features, Linear
from .privacy import caller_of

_C = 3.0


def fit_implied(utterances: Sequence[Utterance], language: str, least_uses: int) -> Linear | None:
    """From each row's transcript and from each of its n-best lists. Labels are stored as text, so none is rare."""
    callers = defaultdict[str, set[str]](set)
    for utterance in utterances:
        for slot in utterance.implied:
            callers[_label(slot)].add(caller_of(utterance, language))
    if not (learnable := {label for label, its in callers.items() if len(its) >= least_uses}):
        return None
    examples = []
    for utterance in utterances:
        labels = learnable.intersection(map(_label, utterance.implied))
        heard = ([(each.text, each.confidence) for each in n_best] for n_best in utterance.by_release().values())
        lists = [NBest([(utterance.transcript, None)], 0, language), *(NBest(each, 0, language) for each in heard)]
        examples += [(_features(nbest, utterance.intent), labels) for nbest in lists]
    return Linear.fit(examples, "l1", _C)  # as accurate as l2, and a fifteenth of the size


def implied_slots(model: Linear, nbest: NBest, intent: str, least: float) -> list[tuple[ImpliedSlot, float]]:
    probabilities = model.probabilities(_features(nbest, intent))
    likely = [(label, probability) for label, probability in probabilities.items() if probability >= least]
    likely.sort(key=lambda pair: -pair[1])
    return [(ImpliedSlot(*json.loads(label)), probability) for label, probability in likely]


def _label(slot: ImpliedSlot) -> str:
    return json.dumps([slot.name, slot.resolved], sort_keys=True)


def _features(nbest: NBest, intent: str) -> Features:
    """Each word and pair of words, by the share of the list's weight that lies on hypotheses that have it."""
    features = defaultdict[str, float](float, {f"intent={intent}": 1.0})
    for sentence in nbest.sentences:
        for gram in dict.fromkeys([*sentence.words, *map(" ".join, pairwise(["^", *sentence.words, "$"]))]):
            features[gram] += sentence.weight / nbest.total_weight
    return features
