"""Outcomes written by hand, for tests of what is made of them. Slots are written as in "at [time: five]"."""

import gzip
import re
from collections import defaultdict
from copy import replace

from misheard.evaluation.cases import cases_by_view
from misheard.evaluation.measures import Score, Tally
from misheard.evaluation.outcomes import CANDIDATE, SERVED, Outcome, views_of
from misheard.evaluation.samples import samples_of
from misheard.evaluation.slicing import SLICES, slice_features
from misheard.schema.answer import Answer, FoundSlot
from misheard.schema.corpus.utterance import Hypothesis, Slot, Utterance

_SLOT = re.compile(r"\[([^:]+): ([^\]]+)\]")


def unmarked(marked):
    slots = []
    while match := _SLOT.search(marked):
        slots.append(Slot(match[1], match[2], match.start(), match.start() + len(match[2])))
        marked = marked[: match.start()] + match[2] + marked[match.end() :]
    return marked, tuple(slots)


def answer(marked, intent="right", confidence=0.9):
    """The text that the model was given, marked with the slots that it found."""
    text, slots = unmarked(marked)
    found = tuple(FoundSlot(slot.name, slot.value, slot.start, slot.end, slot.value) for slot in slots)
    return text, Answer(None, intent, confidence, confidence < 0.5, found, (), False)


def row(marked, intent="right", domain=None, transcript=None, **heard):
    """Each release's keyword is an `answer`. The transcript is answered rightly, unless it has one too."""
    text, slots = unmarked(marked)
    asr = tuple(Hypothesis(release, best, 0.7) for release, (best, _) in heard.items())
    answers = [given for _, given in [transcript or answer(marked, intent), *heard.values()]]
    return Utterance(text, intent, None, domain, None, slots, asr), answers


def outcomes(rows, models=(CANDIDATE,)):
    for line, (utterance, answers) in enumerate(rows, 1):
        for view, given in zip(views_of(line, utterance), answers, strict=True):
            yield Outcome(view, dict.fromkeys(models, given), dict.fromkeys(models, Score.of(utterance, given, "en")))


def cases(rows):
    return cases_by_view(outcomes(rows), "en")


def write_evaluation(folder, rows, compared=False):
    """Writes the outcomes, and gives the slices that TFMA would."""
    models = (CANDIDATE, SERVED) if compared else (CANDIDATE,)
    folder.mkdir(parents=True, exist_ok=True)
    lines = "".join(f"{outcome.to_line()}\n" for outcome in outcomes(rows, models))
    (folder / "outcomes.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    tallies = defaultdict(Tally)
    for case in (case for view in cases(rows).values() for case in view):
        features = slice_features(case.outcome.view, case.said, case.heard)
        for keys in SLICES:
            if all(features[key] for key in keys):
                tally = tallies[tuple((key, features[key]) for key in keys)]
                tally.add(case.utterance, case.answer, case.outcome.scores[CANDIDATE])
    return [{"slice": dict(key), **dict.fromkeys(models, tally.figures())} for key, tally in tallies.items()]


def distinct(rows):
    """The same rows, each made a sentence of its own."""
    return [
        (replace(utterance, transcript=f"{utterance.transcript} {number}"), given)
        for number, (utterance, given) in enumerate(rows)
    ]


def samples(rows):
    return samples_of(cases(rows), "en")
