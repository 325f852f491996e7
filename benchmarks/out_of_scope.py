"""How often does a model abstain on domains that it was never taught?

    ./run python -m misheard.benchmarks.out_of_scope CORPUS_FOLDER WORK_FOLDER DOMAIN [DOMAIN ...]

Trains the preset `quick` without those domains, and prints the share of abstentions on the test split,
in scope and out of it.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean

from misheard.cli.local_run import train
from misheard.evaluation.outcomes import views_of
from misheard.pipeline.config import Config
from misheard.schema.corpus.jsonl import read_file
from misheard.schema.corpus.loading import open_corpus
from misheard.schema.corpus.splits import TEST
from misheard.schema.storage.run_folder import RunFolder
from misheard.serving.runtime.local_model import LocalModel


def main(corpus: Path, work: Path, left_out: list[str]) -> None:
    files = open_corpus(corpus).files
    (narrowed := work / "corpus").mkdir(parents=True, exist_ok=True)
    for split, file in files.items():
        rows = (row for _, row in read_file(Path(file)) if row.domain not in left_out)
        (narrowed / f"{split}.jsonl").write_text("".join(json.dumps(row.to_row()) + "\n" for row in rows))
    train(narrowed, run := RunFolder(work / "run"), Config.load(preset="quick"))

    views = [view for line, row in read_file(Path(files[TEST])) for view in views_of(line, row)]
    abstentions = defaultdict(list)
    for view, answer in zip(views, LocalModel(run.require_served()).answer([v.request for v in views]), strict=True):
        abstentions[view.name, "out of scope" if view.utterance.domain in left_out else "in scope"].append(
            answer.abstain
        )
    for (name, scope), flags in sorted(abstentions.items()):
        print(f"{name}, {scope}: abstains on {mean(flags):.1%} of {len(flags):,}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
