"""The table against the peers: trains the default on each corpus, and scores it through `misheard predict`.

    ./run python -m misheard.benchmarks.accuracy SCORER PEER_RESULTS WORK_FOLDER CORPUS_FOLDER... [--preset NAME]

SCORER is run as `SCORER TEST_FILE --json [--one-best] -- COMMAND`, and prints {view: {figure: percent}}.
PEER_RESULTS is JSON: {corpus: {peer: {"test": {view: {figure: percent}}}}}. A run that WORK_FOLDER has is reused.
"""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from misheard.evaluation.measures import INTENT_ERROR, SEMER
from misheard.evaluation.significance import share_interval
from misheard.schema.corpus.loading import open_corpus
from misheard.schema.corpus.rows import TRANSCRIPT
from misheard.schema.corpus.splits import TEST

MISHEARD = [sys.executable, "-P", "-m", "misheard"]


def scored(scorer: Path, corpus: Path, run: Path, *options: str) -> dict[str, Any]:
    command = [sys.executable, scorer, open_corpus(corpus).files[TEST], "--json", *options, "--", *MISHEARD, "predict"]
    return json.loads(subprocess.check_output(list(map(str, [*command, run]))))


def trained_and_scored(scorer: Path, corpus: Path, run: Path, preset: str = "default") -> dict[str, Any]:
    subprocess.run([*MISHEARD, "train", corpus, "--out", run, "--preset", preset], stdout=sys.stderr, check=True)
    return scored(scorer, corpus, run)


def best_of(peers: list[dict[str, float]]) -> dict[str, float]:
    """Of one view."""
    figures = {name: [peer[name] for peer in peers if name in peer] for name in (INTENT_ERROR, SEMER)}
    return {name: min(each) for name, each in figures.items() if each}


def main(options: argparse.Namespace) -> None:
    peers, ratios = json.loads(options.peer_results.read_bytes()), defaultdict(list)
    print("| corpus | view | intent error (95% interval) | best peer | SemER | best peer | 1-best intent error |")
    print("|---" * 7 + "|")
    for corpus in options.corpora:
        run = options.work / corpus.name
        whole = trained_and_scored(options.scorer, corpus, run, options.preset)
        one_best = scored(options.scorer, corpus, run, "--one-best")
        for view in sorted(whole, key=lambda name: name != TRANSCRIPT):
            ours, best = whole[view], best_of([peer["test"][view] for peer in peers[corpus.name].values()])
            low, high = share_interval(ours[INTENT_ERROR], ours["n"])
            cells = [
                corpus.name,
                view,
                f"{ours[INTENT_ERROR]:.1f} ({low:.1f} to {high:.1f})",
                f"{best[INTENT_ERROR]:.1f}",
            ]
            cells += [f"{figures[SEMER]:.1f}" if SEMER in ours else "" for figures in (ours, best)]
            print(
                "|",
                " | ".join([*cells, "" if view == TRANSCRIPT else f"{one_best[view][INTENT_ERROR]:.1f}"]),
                "|",
                flush=True,
            )
            if view != TRANSCRIPT:
                for name in best:
                    ratios[name].append(ours[name] / best[name])
    for name, each in ratios.items():
        print(f"{name} over the best peer's: geometric mean {geometric_mean(each):.3f}, worst {max(each):.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    for argument in ("scorer", "peer_results", "work"):
        parser.add_argument(argument, type=Path)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--preset", default="default")
    main(parser.parse_args())
