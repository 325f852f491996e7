"""Intent error, fDCER, SemER and slot F1."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from ..schema.answer import Answer
from ..schema.corpus.utterance import Slot, Utterance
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
        return cls(int(answer.intent != utterance.intent), errors.total(), len(utterance.slots) - len(missed))

    @property
    def semantic_errors(self) -> int:
        """The intent counts as one slot."""
        return self.wrong_intent + self.slot_errors


@dataclass
class Tally:
    """Sums that can be gathered in any order and merged."""

    sums: Counter[str] = field(default_factory=Counter)
    true_domains: Counter[str] = field(default_factory=Counter)
    answered_domains: Counter[str] = field(default_factory=Counter)
    right_domains: Counter[str] = field(default_factory=Counter)

    def add(self, utterance: Utterance, answer: Answer, score: Score) -> None:
        self.sums["answers"] += 1
        self.sums["wrong_intents"] += score.wrong_intent
        self.sums["semantic_errors"] += score.semantic_errors
        self.sums["true_slots"] += len(utterance.slots)
        self.sums["answered_slots"] += len(answer.slots)
        self.sums["right_slots"] += score.right_slots
        if utterance.domain is not None:
            self.true_domains[utterance.domain] += 1
            self.answered_domains[answer.domain or ""] += 1
            self.right_domains[utterance.domain] += answer.domain == utterance.domain

    def merge(self, other: "Tally") -> None:
        for name, counter in vars(other).items():
            getattr(self, name).update(counter)

    def figures(self) -> dict[str, float]:
        """Percentages, and the count. fDCER needs domains, and slot F1 needs slots."""
        sums, true, answered = self.sums, self.true_domains, self.answered_domains
        if not sums["answers"]:
            return {COUNT: 0}
        shares = {
            INTENT_ERROR: sums["wrong_intents"] / sums["answers"],
            SEMER: sums["semantic_errors"] / (sums["answers"] + sums["true_slots"]),
        }
        if true:
            f1 = [2 * self.right_domains[domain] / (true[domain] + answered[domain]) for domain in true]
            shares[FDCER] = 1 - sum(f1) / len(f1)
        if slots := sums["true_slots"] + sums["answered_slots"]:
            shares[SLOT_F1] = 2 * sums["right_slots"] / slots
        return {COUNT: sums["answers"], **{name: 100 * share for name, share in shares.items()}}


def wrong_slots(utterance: Utterance, answer: Answer, language: str) -> tuple[Counter[str], list[str]]:
    """The errors by slot name, and the true values missed. A wrong value under the right name is one substitution."""
    wanted, given = (_comparable(slots, language) for slots in (utterance.slots, answer.slots))
    missed, spurious = list((wanted - given).elements()), (given - wanted).elements()
    return Counter(name for name, _ in missed) | Counter(name for name, _ in spurious), [value for _, value in missed]


@lru_cache(maxsize=10_000)
def comparable_value(value: str, language: str) -> str:
    """The normalised words without spaces, so that "5 a.m." is "five am" and "take-out" is "takeout"."""
    return "".join(words(value, language))


def _comparable(slots: Iterable[Slot], language: str) -> Counter[tuple[str, str]]:
    return Counter((slot.name, comparable_value(slot.value, language)) for slot in slots)
