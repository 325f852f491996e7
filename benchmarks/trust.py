"""How far can a model's repairs and confidences be trusted?

    ./run python -m misheard.benchmarks.trust RUN
    ./run python -m misheard.benchmarks.trust --corpus CORPUS [--split dev]
    ./run python -m misheard.benchmarks.trust --names FILE...

For each view of a run's test split, prints what slot repair did, the calibration error, and the intent error when the
recogniser's confidences are on another scale or missing. The other two forms need no trained model. They print how many
rightly heard values repair changes when the list lacks them and has their nearest twins, and how many it mends.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean

from misheard.evaluation.cases import Case
from misheard.evaluation.measures import comparable_value
from misheard.evaluation.reliability import Reliability
from misheard.pipeline.report.loading import load_run
from misheard.schema.corpus.splits import DEV, TEST
from misheard.schema.request import Request
from misheard.schema.storage.run_folder import RunFolder
from misheard.serving.runtime.local_model import LocalModel

from . import near_twins

SCALES: dict[str, Callable[[float], float | None]] = {
    "left out": lambda confidence: None,
    "divided by 10": lambda confidence: confidence / 10,
    "from 0.9 to 1": lambda confidence: 0.9 + confidence / 10,
}


def repairs(cases: Sequence[Case], language: str) -> str:
    counts = Counter[str]()
    for case in cases:
        said = {(slot.name, comparable_value(slot.value, language)) for slot in case.utterance.slots}
        for slot in case.answer.slots:
            before, after = ((slot.name, comparable_value(text, language)) in said for text in (slot.heard, slot.value))
            counts["rightly heard"] += before
            if comparable_value(slot.value, language) != comparable_value(slot.heard, language):
                counts["harmed" if before else "mended" if after else "still wrong"] += 1
    return ", ".join(f"{counts[name]:,} {name}" for name in ("mended", "still wrong", "harmed", "rightly heard"))


def report_run(run: Path) -> None:
    model = LocalModel(RunFolder(run).require_served())
    for view, cases in load_run(run).cases.items():
        error = Reliability.of(cases).calibration_error / 100
        print(f"{view}: {repairs(cases, model.card.language)}; calibration error {error:.3f}")
        lists = [case.outcome.view.request.hypotheses for case in cases]
        if all(confidence is None for heard in lists for _, confidence in heard):
            continue
        for scale, rescaled in SCALES.items():
            requests = [Request(tuple((text, c if c is None else rescaled(c)) for text, c in heard)) for heard in lists]
            answers = zip(cases, model.answer(requests), strict=True)
            error = mean(answer.intent != case.utterance.intent for case, answer in answers)
            print(f"  confidences {scale}: intent error {error:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run", nargs="?", type=Path)
    parser.add_argument("--corpus", nargs="+", type=Path, default=[])
    parser.add_argument("--split", choices=(DEV, TEST), default=TEST)
    parser.add_argument("--names", nargs="+", type=Path, default=[], help="files with one real name or word a line")
    arguments = parser.parse_args()
    if not (arguments.run or arguments.corpus or arguments.names):
        parser.error("give a run folder, --corpus or --names")
    if arguments.run:
        report_run(arguments.run)
    for corpus in arguments.corpus:
        near_twins.report_corpus(corpus, arguments.split)
    for names in arguments.names:
        near_twins.report_names(names)


if __name__ == "__main__":
    main()
