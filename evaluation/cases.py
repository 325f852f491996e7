"""Each view's outcome beside that of its own transcript, which is what shows the recogniser's part in an error."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from ..schema.answer import Answer
from ..schema.corpus.rows import TRANSCRIPT
from ..schema.corpus.utterance import Utterance
from ..schema.text.words import words
from ..speech.alignment import word_error_rate
from .measures import INTENT_ERROR, SEMER, labelled_slots
from .outcomes import CANDIDATE, Outcome


@dataclass(frozen=True, slots=True)
class Case:
    outcome: Outcome
    on_transcript: Outcome
    # Normalised words.
    said: tuple[str, ...]
    heard: tuple[str, ...]

    @property
    def line(self) -> int:
        return self.outcome.view.line

    @property
    def utterance(self) -> Utterance:
        return self.outcome.view.utterance

    @property
    def answer(self) -> Answer:
        return self.outcome.answers[CANDIDATE]

    def errors(self, figure: str = SEMER, model: str = CANDIDATE) -> int:
        return self.outcome.scores[model].errors(figure)

    def gap(self, figure: str = SEMER) -> int:
        """How many more errors than on the transcript."""
        return self.errors(figure) - self.on_transcript.scores[CANDIDATE].errors(figure)


def cases_by_view(outcomes: Iterable[Outcome], language: str) -> dict[str, list[Case]]:
    """Transcripts first, then the releases by name; each in the order of its rows."""
    ordered = sorted(outcomes, key=lambda each: (each.view.name != TRANSCRIPT, each.view.name, each.view.line))
    transcripts = {outcome.view.line: outcome for outcome in ordered if outcome.view.name == TRANSCRIPT}
    words_of = cache(lambda text: tuple(words(text, language)))
    cases: dict[str, list[Case]] = {}
    for outcome in ordered:
        view = outcome.view
        case = Case(outcome, transcripts[view.line], words_of(view.utterance.transcript), words_of(view.text))
        cases.setdefault(view.name, []).append(case)
    return cases


def error_figures(cases: Iterable[Case]) -> list[str]:
    """Without slots, SemER is intent error again. The last is the fullest."""
    has_slots = any(labelled_slots(case.utterance) or case.answer.slots for case in cases)
    return [INTENT_ERROR, SEMER] if has_slots else [INTENT_ERROR]


def word_error(cases: Sequence[Case]) -> float:
    """In percent."""
    return 100 * word_error_rate((case.said, case.heard) for case in cases)
