"""Intent error, fDCER, SemER and slot F1."""

import json
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from ..schema.answer import Answer
from ..schema.corpus.utterance import ImpliedSlot, Slot, Utterance
from ..schema.text.words import words

INTENT_ERROR, FDCER, SEMER, SLOT_F1, COUNT = FIGURES = ("intent_error", "fdcer", "semer", "slot_f1", "count")
FIGURE_NAMES = {INTENT_ERROR: "intent error", FDCER: "fDCER", SEMER: "SemER", SLOT_F1: "slot F1"}


@dataclass(frozen=True, slots=True)
class Score:
    """One answer against its labels."""

    wrong_intent: int
    slot_errors: int  # substitutions, insertions and deletions
    right_slots: int

    @classmethod
    def of(cls, utterance: Utterance, answer: Answer, language: str) -> "Score":
        errors, missed = wrong_slots(utterance, answer, language)
        return cls(int(answer.intent != utterance.intent), errors.total(), len(labelled_slots(utterance)) - len(missed))

    def errors(self, figure: str = SEMER) -> int:
        """Intent error and SemER are each a sum of these, over a sum of `chances`."""
        return self.wrong_intent if figure == INTENT_ERROR else self.wrong_intent + self.slot_errors


def chances(utterance: Utterance, figure: str) -> int:
    return 1 if figure == INTENT_ERROR else 1 + len(labelled_slots(utterance))


def fdcer(true: np.ndarray, answered: np.ndarray, right: np.ndarray) -> float:
    """From counts by domain: 1 minus the mean F1 of the domains that some row has. NaN if there are none."""
    present = true > 0
    return 1 - float(np.mean(2 * right[present] / (true + answered)[present])) if present.any() else np.nan


@dataclass
class Tally:
    """Sums that can be gathered in any order and merged."""

    # By figure, its numerator and its denominator.
    counted: Counter[str] = field(default_factory=Counter)
    out_of: Counter[str] = field(default_factory=Counter)
    true_domains: Counter[str] = field(default_factory=Counter)
    answered_domains: Counter[str] = field(default_factory=Counter)
    right_domains: Counter[str] = field(default_factory=Counter)

    def add(self, utterance: Utterance, answer: Answer, score: Score) -> None:
        for figure in (INTENT_ERROR, SEMER):
            self.counted[figure] += score.errors(figure)
            self.out_of[figure] += chances(utterance, figure)
        self.counted[SLOT_F1] += 2 * score.right_slots
        self.out_of[SLOT_F1] += len(labelled_slots(utterance)) + len(answer.slots)
        if utterance.domain is not None:
            self.true_domains[utterance.domain] += 1
            self.answered_domains[answer.domain or ""] += 1
            self.right_domains[utterance.domain] += answer.domain == utterance.domain

    def merge(self, other: "Tally") -> None:
        for name, counter in vars(other).items():
            getattr(self, name).update(counter)

    def figures(self) -> dict[str, float]:
        """Percentages, and the count. fDCER needs domains, and slot F1 needs slots."""
        shares = {figure: self.counted[figure] / out_of for figure, out_of in self.out_of.items() if out_of}
        if self.true_domains:
            counters = (self.true_domains, self.answered_domains, self.right_domains)
            shares[FDCER] = fdcer(*np.array([[counter[name] for name in self.true_domains] for counter in counters]))
        return {COUNT: self.out_of[INTENT_ERROR], **{name: 100 * share for name, share in shares.items()}}


def wrong_slots(utterance: Utterance, answer: Answer, language: str) -> tuple[Counter[str], list[Slot | ImpliedSlot]]:
    """The errors by slot name, and the labelled slots missed. A wrong value under the right name is one substitution.

    A slot is compared by its resolved value where the row gives one, and otherwise by its words.
    """
    resolved = {slot.name for slot in labelled_slots(utterance) if slot.resolved is not None}

    def compared(slot: Any) -> tuple[str, str]:
        value = slot.resolved if slot.name in resolved and slot.resolved is not None else slot.value
        text = value if isinstance(value, str) else json.dumps(value, sort_keys=True)
        return slot.name, comparable_value(text, language)

    spurious, missed = list(map(compared, answer.slots)), []
    for slot in labelled_slots(utterance):
        if compared(slot) in spurious:
            spurious.remove(compared(slot))
        else:
            missed.append(slot)
    return Counter(slot.name for slot in missed) | Counter(name for name, _ in spurious), missed


@lru_cache(maxsize=10_000)
def comparable_value(value: str, language: str) -> str:
    """The normalised words without spaces, so that "5 a.m." is "five am" and "take-out" is "takeout"."""
    return "".join(words(value, language))


def labelled_slots(utterance: Utterance) -> tuple[Slot | ImpliedSlot, ...]:
    return (*utterance.slots, *utterance.implied)
