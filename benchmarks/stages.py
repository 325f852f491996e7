"""Times the stages around the Trainer on corpora of several sizes, beside TFX's stock ones.

    ./run python -m misheard.benchmarks.stages CORPUS_FOLDER WORK_FOLDER ROWS... [--simulated-lists N] [--no-stock]

Each corpus repeats CORPUS_FOLDER's rows with a word added, and gets one epoch of `bow`. Nothing else should be running.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from random import Random

from misheard.schema.corpus.splits import DEV, TEST, TRAIN
from misheard.schema.corpus.utterance import Utterance
from misheard.schema.storage.run_folder import RunFolder
from misheard.speech.lexicon import lexicon_of

from .accuracy import MISHEARD
from .corpora import read_splits, write_splits

_MOST_HELD_OUT = 13_000


def grown(split: str, rows: list[Utterance], count: int) -> Iterator[Utterance]:
    random, common = Random(0), lexicon_of("en").commonest
    for number, row in enumerate(islice(cycle(rows), count)):
        word = random.choice(common)
        asr = tuple(replace(heard, text=f"{heard.text} {word}") for heard in row.asr)
        yield replace(row, id=f"{split}-{number}", transcript=f"{row.transcript} {word}", asr=asr)


def write_corpus(source: Path, rows: int, folder: Path) -> Path:
    splits, held_out = read_splits(source), min(rows // 10, _MOST_HELD_OUT)
    counts = {TRAIN: rows - 2 * held_out, DEV: held_out, TEST: held_out}
    return write_splits({split: grown(split, splits[split], count) for split, count in counts.items()}, folder)


def stage_seconds(*command: object) -> tuple[dict[str, int], float]:
    """And the process's peak memory, in GB."""
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    output = process.stdout.read() if process.stdout else ""
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(output)
    return {stage: int(taken) for stage, taken in re.findall(r"(\w+) +done in (\d+) s", output)}, usage.ru_maxrss / 1e6


def compare(source: Path, rows: int, work: Path, stock: bool = True, simulated_lists: int = 0) -> None:
    corpus, run, config = write_corpus(source, rows, work / "corpus"), work / "run", work / "config.yaml"
    training = {"epochs": 1, "min_steps": 0, "batch_size": 256}
    config.write_text(json.dumps({"training": training, "augmentation": {"simulated_lists": simulated_lists}}))
    ours, memory = stage_seconds(*MISHEARD, "train", corpus, "--out", run, "--preset", "bow", "--config", config)
    around = sum(ours.values()) - ours["Trainer"]
    print(f"{rows:,} rows: {ours}; {around} s around the Trainer; {memory:.1f} GB", flush=True)
    if stock:
        program = [sys.executable, "-P", "-m", f"{__package__}.stock_stages"]
        theirs, memory = stage_seconds(*program, corpus, RunFolder(run).require_served(), work / "stock")
        total = sum(theirs.values())
        print(f"  stock: {theirs}; {total} s; {memory:.1f} GB. Ours take {around / total:.2f} of that", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("rows", type=int, nargs="+")
    parser.add_argument("--simulated-lists", type=int, default=0, help="the stock stages have nothing of the kind")
    parser.add_argument("--no-stock", action="store_true")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    for rows in options.rows:
        with tempfile.TemporaryDirectory(dir=options.work) as work:
            compare(options.corpus, rows, Path(work), not options.no_stock, options.simulated_lists)
