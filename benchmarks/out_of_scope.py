"""How often does a model abstain on domains that it was never taught?

    ./run python -m misheard.benchmarks.out_of_scope CORPUS_FOLDER WORK_FOLDER DOMAIN [DOMAIN ...]

Trains the preset `quick` without those domains, and prints the share of abstentions on the test split,
in scope and out of it.
"""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean

from misheard.cli.local_run import train
from misheard.evaluation.outcomes import views_of
from misheard.pipeline.config import Config
from misheard.schema.corpus.splits import TEST
from misheard.schema.storage.run_folder import RunFolder
from misheard.serving.runtime.local_model import LocalModel

from .corpora import read_splits, write_splits


def main(corpus: Path, work: Path, left_out: list[str]) -> None:
    splits = read_splits(corpus)
    in_scope = {split: [row for row in rows if row.domain not in left_out] for split, rows in splits.items()}
    train(write_splits(in_scope, work / "corpus"), run := RunFolder(work / "run"), Config.load(preset="quick"))

    views = [view for line, row in enumerate(splits[TEST]) for view in views_of(line, row)]
    abstentions = defaultdict(list)
    for view, answer in zip(views, LocalModel(run.require_served()).answer([v.request for v in views]), strict=True):
        scope = "out of scope" if view.utterance.domain in left_out else "in scope"
        abstentions[view.name, scope].append(answer.abstain)
    for (name, scope), flags in sorted(abstentions.items()):
        print(f"{name}, {scope}: abstains on {mean(flags):.1%} of {len(flags):,}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
