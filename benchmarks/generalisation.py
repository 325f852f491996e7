"""misheard and the peers on less data: without one release, and with ten utterances an intent.

    ./run python -m misheard.benchmarks.generalisation SCORER CORPUS_FOLDER WORK_FOLDER RELEASE PEER_PYTHON PEER...

A peer is run as `PEER_PYTHON PEER FOLDER --augment`, and prints JSON: {"test": {view: {figure: percent}}}. The test
split stays whole, so a release that only it has is scored each time. What WORK_FOLDER has is reused.
"""

import argparse
import gzip
import json
import subprocess
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from misheard.evaluation.measures import INTENT_ERROR, SEMER
from misheard.schema.corpus.splits import DEV, TRAIN

from .accuracy import best_of, trained_and_scored
from .corpora import Splits, read_splits

_FEW = 10


def reduced_corpora(corpus: Path, release: str) -> dict[str, Splits]:
    whole = read_splits(corpus)
    without = {
        split: [replace(row, asr=tuple(heard for heard in row.asr if heard.release != release)) for row in whole[split]]
        for split in (TRAIN, DEV)
    }
    by_intent = defaultdict(list)
    for row in Random(0).sample(whole[TRAIN], len(whole[TRAIN])):
        by_intent[row.intent].append(row)
    few = [rows[:_FEW] for rows in by_intent.values()]
    fewer = {
        TRAIN: [row for rows in few for row in rows[: _FEW - 1]],
        DEV: [row for rows in few for row in rows[_FEW - 1 :]],
    }
    return {f"without {release}": whole | without, f"{_FEW} an intent": whole | fewer}


def written(splits: Splits, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for split, rows in splits.items():
        lines = "".join(json.dumps(row.to_row()) + "\n" for row in rows)
        (folder / f"{split}.jsonl.gz").write_bytes(gzip.compress(lines.encode(), mtime=0))
    return folder


def peer_figures(python: Path, peer: Path, splits: Splits, work: Path) -> dict[str, Any]:
    """A peer has no use for dev. Where rows are few it trains on those too, so that both sides have the same."""
    if not (saved := work / f"{peer.stem}.json").exists():
        few = len(splits[TRAIN]) <= _FEW * len({row.intent for row in splits[TRAIN]})
        corpus = written(splits | {TRAIN: splits[TRAIN] + splits[DEV] * few}, work / "peers")
        saved.write_bytes(subprocess.check_output([python, peer, corpus, "--augment"]))
    return json.loads(saved.read_bytes())["test"]


def main(options: argparse.Namespace) -> None:
    print("| trained | view | intent error | best peer | SemER | best peer |\n" + "|---" * 6 + "|")
    for name, splits in reduced_corpora(options.corpus, options.release).items():
        work = options.work / name
        peers = [peer_figures(options.peer_python, peer, splits, work) for peer in options.peers]
        for view, ours in trained_and_scored(options.scorer, written(splits, work / "corpus"), work / "run").items():
            best = best_of([peer[view] for peer in peers])
            cells = (
                f"{side[figure]:.1f}" for figure in (INTENT_ERROR, SEMER) if figure in ours for side in (ours, best)
            )
            print("|", " | ".join([name, view, *cells]), "|", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    for argument in ("scorer", "corpus", "work", "release", "peer_python"):
        parser.add_argument(argument, type=str if argument == "release" else Path)
    parser.add_argument("peers", type=Path, nargs="+")
    main(parser.parse_args())
