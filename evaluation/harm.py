"""Where a release's errors fall: the domains, intents and slots that it hurts, and whose fault a wrong slot is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from ..schema.corpus.utterance import Slot
from .cases import Case
from .measures import comparable_value, labelled_slots, wrong_slots
from .outcomes import CANDIDATE


@dataclass(frozen=True)
class Harm:
    """Errors on the same rows, as said and as heard."""

    name: str
    count: int  # of rows, or of a slot's values
    on_transcripts: int
    on_release: int

    @property
    def extra(self) -> int:
        return self.on_release - self.on_transcripts


@dataclass(frozen=True)
class SlotErrors:
    misheard: int  # the value is not in the best hypothesis, so no tags could have given it
    wrong_tags: int


def harm_by_label(cases: Sequence[Case], label: str) -> list[Harm]:
    """`label` is "domain" or "intent". An error is a wrong intent or a wrong slot, as in SemER."""
    rows, said, heard = Counter[str](), Counter[str](), Counter[str]()
    for case in cases:
        if (name := getattr(case.utterance, label)) is not None:
            rows[name] += 1
            said[name] += case.errors() - case.gap()
            heard[name] += case.errors()
    return _worst_first(rows, said, heard)


def harm_by_slot(cases: Sequence[Case], language: str) -> list[Harm]:
    values, said, heard = Counter[str](), Counter[str](), Counter[str]()
    for case in cases:
        values.update(slot.name for slot in labelled_slots(case.utterance))
        if case.on_transcript.scores[CANDIDATE].slot_errors or case.outcome.scores[CANDIDATE].slot_errors:
            said.update(wrong_slots(case.utterance, case.on_transcript.answers[CANDIDATE], language)[0])
            heard.update(wrong_slots(case.utterance, case.answer, language)[0])
    return _worst_first(values, said, heard)


def slot_errors(cases: Sequence[Case], language: str) -> SlotErrors:
    """The two kinds add up to the slot errors that SemER counts."""
    misheard = sum(
        isinstance(slot, Slot) and not _holds(case.heard, comparable_value(slot.value, language))
        for case in cases
        if case.heard != case.said and case.outcome.scores[CANDIDATE].slot_errors
        for slot in wrong_slots(case.utterance, case.answer, language)[1]
    )
    return SlotErrors(misheard, sum(case.outcome.scores[CANDIDATE].slot_errors for case in cases) - misheard)


def _holds(words: Sequence[str], value: str) -> bool:
    """Whether some run of whole words spells the value, which has no spaces."""
    text, edges = "".join(words), {0, *accumulate(map(len, words))}
    return any(text.startswith(value, start) and start + len(value) in edges for start in edges)


def _worst_first(counts: Counter[str], said: Counter[str], heard: Counter[str]) -> list[Harm]:
    harms = (Harm(name, counts[name], said[name], heard[name]) for name in counts | said | heard)
    return sorted(harms, key=lambda harm: (-harm.extra, harm.name))
