"""How often does the gate refuse a model that is as good as the served one?

    ./run python -m misheard.benchmarks.gate CORPUS_FOLDER WORK_FOLDER [--preset NAME] [--seeds N]

Trains with several seeds, and judges each model against each other. To show what many releases do, the test split is
also given simulated ones. To show what a small test split does, the models are also judged on random parts of it.
Last, each is judged as a first model with its answers shuffled among the sentences, which is a model that guesses.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from typing import Any

from misheard.evaluation.gate import judge
from misheard.evaluation.measures import Score
from misheard.evaluation.outcomes import CANDIDATE, SERVED, Outcome, View, views_of
from misheard.schema.corpus.jsonl import read_file
from misheard.schema.corpus.loading import open_corpus
from misheard.schema.corpus.splits import TEST, TRAIN
from misheard.schema.settings import Augmentation, GateLimits
from misheard.schema.storage.run_folder import RunFolder
from misheard.schema.text.words import words
from misheard.serving.runtime.local_model import LocalModel
from misheard.speech.simulation.augmentation import Simulation

from .accuracy import MISHEARD

_ADDED = [f"added {number}" for number in range(8)]
_SIZES, _DRAWS = (10, 30, 100, 300), 20


def views_to_judge(corpus: Path) -> list[View]:
    train, test = (list(read_file(Path(open_corpus(corpus).files[split]))) for split in (TRAIN, TEST))
    simulation, views = Simulation.learn((row for _, row in train), Augmentation(), "en"), []
    for line, row in test:
        lists = zip(_ADDED, simulation.lists(tuple(words(row.transcript)), len(_ADDED), line), strict=True)
        added = (replace(heard, release=name) for name, hypotheses in lists for heard in hypotheses)
        views += views_of(line, replace(row, asr=(*row.asr, *added)))
    return views


def answered(seed: int, views: list[View], options: argparse.Namespace) -> list[tuple]:
    """Each view's answer and score. The seeds share a run folder's data stages, and each is its first model."""
    run, config = options.work / "seeds", options.work / "seed.yaml"
    shutil.rmtree(RunFolder(run).serving, ignore_errors=True)
    config.write_text(json.dumps({"training": {"seed": seed}}))
    arguments = [options.corpus, "--out", run, "--preset", options.preset, "--config", config]
    subprocess.run([*MISHEARD, "train", *arguments], stdout=sys.stderr, check=True)
    answers = LocalModel(RunFolder(run).require_served()).answer([view.request for view in views])
    return [(answer, Score.of(view.utterance, answer, "en")) for view, answer in zip(views, answers, strict=True)]


def main(options: argparse.Namespace) -> None:
    options.work.mkdir(parents=True, exist_ok=True)
    views = views_to_judge(options.corpus)
    models = [answered(seed, views, options) for seed in range(options.seeds)]
    print_table(views, models)


def print_table(views: list[View], models: list[list[tuple]]) -> None:
    by_line: dict[int, list[int]] = {}
    for place, view in enumerate(views):
        by_line.setdefault(view.line, []).append(place)
    chance, rows = random.Random(0), list(by_line.values())

    def passes(places: list[int], roles: dict[str, Any]) -> bool:
        answers, scores = (
            [{role: its[place][part] for role, its in roles.items()} for place in places] for part in (0, 1)
        )
        return judge(map(Outcome, (views[place] for place in places), answers, scores), GateLimits()).passed

    print("| test rows | refused | with eight more releases | a guessing model passes |\n|---|---|---|---|")
    for size in [*(size for size in _SIZES if size < len(rows)), len(rows)]:
        refused, refused_of_many, guesses_passed = [], [], []
        for new, old in [*permutations(models, 2)] * (_DRAWS if size < len(rows) else 1):
            drawn = chance.sample(rows, size)
            every, said = [place for row in drawn for place in row], [row[0] for row in drawn]
            own = [place for place in every if views[place].name not in _ADDED]
            refused.append(not passes(own, {CANDIDATE: new, SERVED: old}))
            refused_of_many.append(not passes(every, {CANDIDATE: new, SERVED: old}))
            guessed = zip(said, (new[other[0]][0] for other in chance.sample(rows, size)), strict=True)
            guesses = {place: (answer, Score.of(views[place].utterance, answer, "en")) for place, answer in guessed}
            guesses_passed.append(passes(said, {CANDIDATE: guesses}))
        cells = (f"{sum(each)} of {len(each)}" for each in (refused, refused_of_many, guesses_passed))
        print(f"| {size:,} | {' | '.join(cells)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--preset", default="quick")
    parser.add_argument("--seeds", type=int, default=5)
    main(parser.parse_args())
