"""How far can a model's repairs and confidences be trusted?

    ./run python -m misheard.benchmarks.trust RUN

For each view of the run's test split, prints what slot repair did, also with private values, the calibration error, and
the intent error when the recogniser's confidences are on another scale or missing.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import mean

from misheard.evaluation.cases import Case
from misheard.evaluation.measures import comparable_value
from misheard.evaluation.reliability import Reliability
from misheard.pipeline.report.loading import load_run
from misheard.schema.answer import Answer
from misheard.schema.request import Request
from misheard.schema.storage.run_folder import RunFolder
from misheard.serving.runtime.local_model import LocalModel

_PRIVATE_VALUES = 50
SCALES: dict[str, Callable[[float], float | None]] = {
    "left out": lambda confidence: None,
    "divided by 10": lambda confidence: confidence / 10,
    "from 0.9 to 1": lambda confidence: 0.9 + confidence / 10,
}


def repairs(cases: Sequence[Case], answers: Iterable[Answer], language: str) -> str:
    counts = Counter[str]()
    for case, answer in zip(cases, answers, strict=True):
        said = {(slot.name, comparable_value(slot.value, language)) for slot in case.utterance.slots}
        for slot in answer.slots:
            before, after = ((slot.name, comparable_value(text, language)) in said for text in (slot.heard, slot.value))
            counts["rightly heard"] += before
            if comparable_value(slot.value, language) != comparable_value(slot.heard, language):
                counts["harmed" if before else "mended" if after else "still wrong"] += 1
    return ", ".join(f"{counts[name]:,} {name}" for name in ("mended", "still wrong", "harmed", "rightly heard"))


def with_private_values(cases: Sequence[Case]) -> list[Request]:
    """For each slot that was said, some of its values in other rows, and for every other request the right one too."""
    values: dict[str, set[str]] = defaultdict(set)
    for slot in (slot for case in cases for slot in case.utterance.slots):
        values[slot.name].add(slot.value)
    random, requests = Random(0), []
    for number, case in enumerate(cases):
        own = []
        for slot in case.utterance.slots:
            others = sorted(values[slot.name] - {slot.value})
            chosen = random.sample(others, min(_PRIVATE_VALUES, len(others))) + [slot.value] * (number % 2)
            own += [(slot.name, value) for value in chosen]
        requests.append(replace(case.outcome.view.request, values=tuple(own)))
    return requests


def main(run: Path) -> None:
    model = LocalModel(RunFolder(run).require_served())
    for view, cases in load_run(run).cases.items():
        error = Reliability.of(cases).calibration_error / 100
        language = model.card.language
        print(f"{view}: {repairs(cases, (case.answer for case in cases), language)}; calibration error {error:.3f}")
        print(f"  with private values: {repairs(cases, model.answer(with_private_values(cases)), language)}")
        lists = [case.outcome.view.request.hypotheses for case in cases]
        if all(confidence is None for heard in lists for _, confidence in heard):
            continue
        for scale, rescaled in SCALES.items():
            requests = [Request(tuple((text, c if c is None else rescaled(c)) for text, c in heard)) for heard in lists]
            answers = zip(cases, model.answer(requests), strict=True)
            error = mean(answer.intent != case.utterance.intent for case, answer in answers)
            print(f"  confidences {scale}: intent error {error:.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
