"""Slots that a sentence implies without naming their value: "anywhere will do" gives the area "any"."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from ...schema.corpus.utterance import ImpliedSlot, Utterance
from ...schema.request import HYPOTHESES
from ...schema.text.words import words
from .linear import Features, Linear

type NBest = Sequence[tuple[str, float | None]]

_C = 3.0
_LEAST_ROWS = 2


def fit_implied(utterances: Sequence[Utterance], language: str) -> Linear | None:
    """From each row's transcript and from each of its n-best lists."""
    rows = Counter(label for utterance in utterances for label in set(map(_label, utterance.implied)))
    if not (learnable := {label for label, count in rows.items() if count >= _LEAST_ROWS}):
        return None
    examples = []
    for utterance in utterances:
        labels = learnable.intersection(map(_label, utterance.implied))
        heard = ([(each.text, each.confidence) for each in n_best] for n_best in utterance.by_release().values())
        lists: list[NBest] = [[(utterance.transcript, None)], *heard]
        examples += [(_features(n_best, utterance.intent, language), labels) for n_best in lists]
    return Linear.fit(examples, "l1", _C)  # as accurate as l2, and a fifteenth of the size


def implied_slots(
    model: Linear, hypotheses: NBest, intent: str, language: str, least: float
) -> list[tuple[ImpliedSlot, float]]:
    probabilities = model.probabilities(_features(hypotheses, intent, language))
    likely = [(label, probability) for label, probability in probabilities.items() if probability >= least]
    likely.sort(key=lambda pair: -pair[1])
    return [(ImpliedSlot(*json.loads(label)), probability) for label, probability in likely]


def _label(slot: ImpliedSlot) -> str:
    return json.dumps([slot.name, slot.resolved], sort_keys=True)


def _features(hypotheses: NBest, intent: str, language: str) -> Features:
    """Each word and pair of words, by the share of the list's confidence that lies on hypotheses that have it."""
    hypotheses = hypotheses[:HYPOTHESES]
    weights = [confidence or 0.0 for _, confidence in hypotheses]
    if not any(weights) or any(confidence is None for _, confidence in hypotheses):
        weights = [1 / rank for rank in range(1, len(hypotheses) + 1)]
    features, total = defaultdict[str, float](float, {f"intent={intent}": 1.0}), sum(weights)
    for (text, _), weight in zip(hypotheses, weights, strict=True):
        heard = words(text, language)
        for gram in dict.fromkeys([*heard, *map(" ".join, pairwise(["^", *heard, "$"]))]):
            features[gram] += weight / total
    return features
