"""How often does the gate refuse a model that is as good as the served one, and how often does it pass a harmful one?

    ./run python -m misheard.benchmarks.gate CORPUS_FOLDER WORK_FOLDER [--preset NAME | --stand-in] [--seeds N]

Trains with several seeds, and judges each model against each other, on the test split and on random parts of it.
To show what many releases do, the split is also given simulated ones. To show what earlier versions do, the models are
retrainings of one run folder. The harmful models are the same ones with their answers changed.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import replace
from itertools import permutations
from pathlib import Path
from statistics import median_low

from misheard.evaluation.gate.verdict import Verdict, judge
from misheard.evaluation.measures import Score
from misheard.evaluation.outcomes import CANDIDATE, SERVED, Outcome, View, views_of
from misheard.schema.answer import Answer
from misheard.schema.corpus.jsonl import read_file
from misheard.schema.corpus.loading import open_corpus
from misheard.schema.corpus.splits import DEV, TEST, TRAIN
from misheard.schema.corpus.utterance import Utterance
from misheard.schema.settings import Augmentation, GateLimits
from misheard.schema.storage.run_folder import RunFolder
from misheard.schema.text.words import words
from misheard.serving.runtime.local_model import LocalModel
from misheard.speech.simulation.augmentation import Simulation

from .accuracy import MISHEARD
from .stand_in import StandIn

_ADDED = [f"added {number}" for number in range(8)]
_SIZES = (30, 100, 300)
_LEAST_SENTENCES = 5  # that the served model gets right, of an intent that is then lost

type Model = Mapping[int, tuple[Answer, Score]]  # by the view's place


def views_to_judge(train: list[Utterance], test: Iterable[tuple[int, Utterance]]) -> list[View]:
    simulation, views = Simulation.learn(iter(train), Augmentation(), "en"), []
    for line, row in test:
        lists = zip(_ADDED, simulation.lists(tuple(words(row.transcript)), len(_ADDED), line), strict=True)
        added = (replace(heard, release=name) for name, hypotheses in lists for heard in hypotheses)
        views += views_of(line, replace(row, asr=(*row.asr, *added)))
    return views


def trained_answers(seed: int, views: list[View], options: argparse.Namespace) -> list[Answer]:
    """The seeds share a run folder's data stages, and each is its first model."""
    options.work.mkdir(parents=True, exist_ok=True)
    run, config = options.work / "seeds", options.work / "seed.yaml"
    shutil.rmtree(RunFolder(run).serving, ignore_errors=True)
    config.write_text(json.dumps({"training": {"seed": seed}}))
    arguments = [options.corpus, "--out", run, "--preset", options.preset, "--config", config]
    subprocess.run([*MISHEARD, "train", *arguments], stdout=sys.stderr, check=True)
    return LocalModel(RunFolder(run).require_served()).answer([view.request for view in views])


class SampledGate:
    """The gate, on some of the rows. A row is the places of its views, the transcript's first."""

    def __init__(self, views: list[View], rows: list[list[int]], rng: random.Random) -> None:
        self._views, self._rng = views, rng
        self.with_added, self.transcripts = [place for row in rows for place in row], [row[0] for row in rows]
        self.real = [place for place in self.with_added if views[place].name not in _ADDED]

    def verdict(self, models: Mapping[str, Model], places: Sequence[int] = ()) -> Verdict:
        def outcome(place: int) -> Outcome:
            answers = {name: model[place][0] for name, model in models.items()}
            return Outcome(self._views[place], answers, {name: model[place][1] for name, model in models.items()})

        return judge(map(outcome, places or self.real), GateLimits())

    def retrainings(self, first: Model, candidates: Iterable[Model]) -> Iterator[bool]:
        """Whether each is pushed."""
        baselines = {SERVED: first}
        for number, candidate in enumerate(candidates):
            if (verdict := self.verdict({CANDIDATE: candidate, **baselines})).passed:
                ahead = {
                    f"version {number}" if name == SERVED else name: baselines[name] for name in verdict.still_ahead
                }
                baselines = {SERVED: candidate, **ahead}
            yield verdict.passed

    def changed(self, model: Model, change: Callable[[Answer], Answer]) -> Model:
        answers = {place: change(model[place][0]) for place in self.real}
        return {
            place: model[place] if answer is model[place][0] else scored(self._views[place], answer)
            for place, answer in answers.items()
        }

    def without(self, model: Model, intents: Sequence[str]) -> Model:
        """It still has the labels, and answers with its next best."""

        def next_best(answer: Answer) -> Answer:
            if answer.intent not in intents:
                return answer
            return replace(
                answer, intent=next((it.intent for it in answer.next_intents if it.intent not in intents), "")
            )

        return self.changed(model, next_best)

    def sentences_right(self, model: Model) -> Counter[str]:
        right = (place for place in self.transcripts if not (model[place][1].wrong_intent or model[place][0].abstain))
        return Counter(intent for _, intent in {(self._views[it].text, model[it][0].intent) for it in right})

    def of_pair(self, new: Model, old: Model) -> Iterator[tuple[str, bool]]:
        yield "good: refused", not self.verdict({CANDIDATE: new, SERVED: old}).passed
        yield "with eight more releases", not self.verdict({CANDIDATE: new, SERVED: old}, self.with_added).passed
        guessing = self.changed(new, lambda _: new[self._rng.choice(self.transcripts)][0])
        yield "guessing: passes", self.verdict({CANDIDATE: guessing}, self.transcripts).passed
        silent = self.changed(new, lambda it: replace(it, abstain=it.abstain or self._rng.random() < 0.9))
        yield "abstaining 9 times in 10: passes", self.verdict({CANDIDATE: silent}, self.transcripts).passed
        if intents := sorted(it for it, count in self.sentences_right(old).items() if count >= _LEAST_SENTENCES):
            forgetful = self.without(new, [self._rng.choice(intents)])
            yield "one intent lost: passes", self.verdict({CANDIDATE: forgetful, SERVED: old}).passed

    def intents_lost_unnoticed(self, models: Sequence[Model]) -> int:
        """Each retraining loses one more, the rarest first, until one is refused."""
        right = self.sentences_right(models[0])
        intents = sorted(right, key=lambda intent: (right[intent], intent))
        chain = (self.without(models[count % len(models)], intents[:count]) for count in range(1, len(intents) + 1))
        return next(
            (count for count, pushed in enumerate(self.retrainings(models[0], chain)) if not pushed), len(intents)
        )


def scored(view: View, answer: Answer) -> tuple[Answer, Score]:
    return answer, Score.of(view.utterance, answer, "en")


def print_table(views: list[View], models: list[Model], draws: int) -> None:
    by_line = defaultdict(list)
    for place, view in enumerate(views):
        by_line[view.line].append(place)
    rng, rows = random.Random(0), list(by_line.values())
    columns = ["good: refused", "with eight more releases", "with earlier versions", "guessing: passes"]
    columns += ["abstaining 9 times in 10: passes", "one intent lost: passes"]
    print(f"| test rows | {' | '.join(columns)} | intents lost in a chain: median, most |\n|{'---|' * 8}")
    for size in [*(size for size in _SIZES if size < len(rows)), len(rows)]:
        results, lost, repeats = defaultdict(list), [], draws if size < len(rows) else 1
        for new, old in [*permutations(models, 2)] * repeats:
            for column, result in SampledGate(views, rng.sample(rows, size), rng).of_pair(new, old):
                results[column].append(result)
        for first in [*range(len(models))] * repeats:
            gate, history = SampledGate(views, rng.sample(rows, size), rng), models[first:] + models[:first]
            results["with earlier versions"] += (not pushed for pushed in gate.retrainings(history[0], history[1:]))
            lost.append(gate.intents_lost_unnoticed(history))
        cells = (f"{sum(results[column])} of {len(results[column])}" for column in columns)
        print(f"| {size:,} | {' | '.join(cells)} | {median_low(lost)}, {max(lost)} |", flush=True)


def main(options: argparse.Namespace) -> None:
    files = open_corpus(options.corpus).files
    train = [row for _, row in read_file(Path(files[TRAIN]))]
    test = list(read_file(Path(files[options.split])))
    views = views_to_judge(train, test[:: 1 + (len(test) - 1) // options.most_rows])
    models: list[Model] = []
    for seed in range(options.first_seed, options.first_seed + options.seeds):
        if options.stand_in:
            answers = StandIn(train, seed, "en").answer([view.text for view in views])
        else:
            answers = trained_answers(seed, views, options)
        models.append(dict(enumerate(map(scored, views, answers))))
    print_table(views, models, options.draws)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--preset", default="quick")
    parser.add_argument("--stand-in", action="store_true", help="linear models, which train in seconds")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--split", choices=(DEV, TEST), default=TEST, help="dev is for choosing the gate's constants")
    parser.add_argument("--most-rows", type=int, default=10_000, help="of the split")
    parser.add_argument("--draws", type=int, default=5, help="of each smaller size, for each pair of models")
    main(parser.parse_args())
