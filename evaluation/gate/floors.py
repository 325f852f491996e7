"""What any model must show, with or without a baseline."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ...schema.corpus.rows import TRANSCRIPT
from ...schema.text.words import words
from ..measures import labelled_slots
from ..outcomes import CANDIDATE, Outcome
from ..significance import guessing_p_value
from .regressions import LEAST_ROWS

# A weak model rightly abstains on about half of all rows, but on few of those that it gets right.
MOST_ABSTAINED, MOST_RIGHT_ABSTAINED = 0.8, 0.6


def floor_faults(outcomes: Sequence[Outcome], language: str) -> Iterator[str]:
    transcripts = [outcome for outcome in outcomes if outcome.view.name == TRANSCRIPT]
    unlearnt = _unlearnt_intents(transcripts, language) if _chooses_intents(outcomes) else _unlearnt_slots(transcripts)
    if fault := unlearnt or _abstaining(outcomes, transcripts):
        yield fault


def floor_name(outcomes: Sequence[Outcome]) -> str:
    return "always answering the commonest intent" if _chooses_intents(outcomes) else "finding no slots"


def _chooses_intents(outcomes: Sequence[Outcome]) -> bool:
    return any(outcome.answers[CANDIDATE].next_intents for outcome in outcomes)


def _abstaining(outcomes: Sequence[Outcome], transcripts: Sequence[Outcome]) -> str | None:
    right = [outcome for outcome in transcripts if not outcome.scores[CANDIDATE].wrong_intent]
    heard = [outcome for outcome in outcomes if outcome.view.name != TRANSCRIPT and outcome.view.text.strip()]
    for rows, most, what in (
        (transcripts, MOST_ABSTAINED, "test transcripts"),
        (right, MOST_RIGHT_ABSTAINED, "test transcripts whose intent it knows"),
        (heard, MOST_ABSTAINED, "ASR outputs in the test split"),
    ):
        abstained = sum(outcome.answers[CANDIDATE].abstain for outcome in rows)
        if abstained > most * len(rows) and abstained >= LEAST_ROWS:
            return f"it abstains on {abstained:,} of {len(rows):,} {what}; check the labels of the dev split"
    return None


def _unlearnt_slots(transcripts: Sequence[Outcome]) -> str | None:
    if not (slots := sum(len(labelled_slots(outcome.view.utterance)) for outcome in transcripts)):
        return "train has only one intent and the test split has no slots, so there is nothing for a model to tell"
    if (errors := sum(outcome.scores[CANDIDATE].slot_errors for outcome in transcripts)) >= slots:
        return f"it has one intent, and makes {errors:,} errors on the test transcripts' {slots:,} slots"
    return None


def _unlearnt_intents(transcripts: Sequence[Outcome], language: str) -> str | None:
    rows, labels = len(transcripts), Counter(outcome.view.utterance.intent for outcome in transcripts)
    commonest, count = min(labels.items(), key=lambda item: (-item[1], item[0]))
    if count == rows:
        return f'every test row has the intent "{commonest}", so no model could prove itself; add rows of the others'
    right = rows - sum(outcome.scores[CANDIDATE].wrong_intent for outcome in transcripts)
    got = f"it gets {right:,} of {rows:,} test transcripts right"
    if right <= count:
        return f'{got}, and always answering the commonest intent, "{commonest}", gets {count:,}'
    sentences = {
        (*words(outcome.view.text, language), outcome.view.utterance.intent): outcome.answers[CANDIDATE].intent
        for outcome in transcripts
    }
    if _may_be_guessing([label for *_, label in sentences], list(sentences.values())):
        return f"{got}, which guessing could do; check the labels, or add rows of the rarer intents"
    return None


def _may_be_guessing(labels: list[str], answers: list[str]) -> bool:
    """On few sentences, or few of the rarer intents, even a good model could not show one chance in a thousand."""
    errors = sum(label != answer for label, answer in zip(labels, answers, strict=True))
    errors_of_commonest = len(labels) - max(Counter(labels).values())
    return errors > errors_of_commonest / 4 and guessing_p_value(labels, answers) >= 10 ** -min(len(labels) / 10, 3)
