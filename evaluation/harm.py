"""Where a release's errors fall: the domains, intents and slots that it hurts, and whose fault a wrong slot is."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from .cases import Case
from .measures import wrong_slots
from .outcomes import CANDIDATE, Outcome


@dataclass
class Harm:
    """Errors on the same rows, as said and as heard."""

    name: str = ""
    count: int = 0  # of rows, or of a slot's values
    on_transcripts: int = 0
    on_release: int = 0

    @property
    def extra(self) -> int:
        return self.on_release - self.on_transcripts


@dataclass(frozen=True)
class SlotErrors:
    misheard: int  # the value is not in the best hypothesis, so no tags could have given it
    wrong_tags: int


def harm_by_label(cases: Sequence[Case], label: str) -> list[Harm]:
    """`label` is "domain" or "intent". An error is a wrong intent or a wrong slot, as in SemER."""
    harms: dict[str, Harm] = defaultdict(Harm)
    for case in cases:
        if (name := getattr(case.utterance, label)) is not None:
            harms[name].count += 1
            harms[name].on_transcripts += case.errors() - case.gap()
            harms[name].on_release += case.errors()
    return _worst_first(harms)


def harm_by_slot(cases: Sequence[Case], language: str) -> list[Harm]:
    harms: dict[str, Harm] = defaultdict(Harm)
    for case in cases:
        for slot in case.utterance.slots:
            harms[slot.name].count += 1
        for name, errors in _wrong_slots(case.on_transcript, language)[0].items():
            harms[name].on_transcripts += errors
        for name, errors in _wrong_slots(case.outcome, language)[0].items():
            harms[name].on_release += errors
    return _worst_first(harms)


def slot_errors(cases: Sequence[Case], language: str) -> SlotErrors:
    """The two kinds add up to the slot errors that SemER counts."""
    misheard = total = 0
    for case in cases:
        total += case.outcome.scores[CANDIDATE].slot_errors
        if case.heard != case.said:
            misheard += sum(not _holds(case.heard, value) for value in _wrong_slots(case.outcome, language)[1])
    return SlotErrors(misheard, total - misheard)


def _wrong_slots(outcome: Outcome, language: str) -> tuple[Counter[str], list[str]]:
    if not outcome.scores[CANDIDATE].slot_errors:
        return Counter(), []
    return wrong_slots(outcome.view.utterance, outcome.answers[CANDIDATE], language)


def _holds(words: Sequence[str], value: str) -> bool:
    """Whether some run of whole words spells the value, which has no spaces."""
    text, edges = "".join(words), {0, *accumulate(map(len, words))}
    return any(text.startswith(value, start) and start + len(value) in edges for start in edges)


def _worst_first(harms: dict[str, Harm]) -> list[Harm]:
    for name, harm in harms.items():
        harm.name = name
    return sorted(harms.values(), key=lambda harm: (-harm.extra, harm.name))
