"""How like each real release are its simulated errors?

    ./run python -m misheard.benchmarks.simulator CORPUS_FOLDER

Learns from train, then simulates the dev rows that each release heard, and prints both sides' word error and its parts.
"""

import sys
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random

from rapidfuzz.distance import Levenshtein

from misheard.schema.corpus.splits import DEV, TRAIN
from misheard.schema.settings import Augmentation
from misheard.schema.text.words import words
from misheard.speech.lexicon import lexicon_of
from misheard.speech.simulation.augmentation import Simulation
from misheard.speech.simulation.simulator import Simulator

from .corpora import read_splits

_REPEATS = 5


def described(pairs: Iterable[tuple[Sequence[str], Sequence[str]]]) -> str:
    said_words, edits = 0, Counter[str]()
    for said, heard in pairs:
        said_words += len(said)
        edits.update(edit.tag for edit in Levenshtein.editops(said, heard))
    shares = ", ".join(f"{kind} {edits[kind] / edits.total():.0%}" for kind in ("replace", "insert", "delete"))
    return f"word error {edits.total() / said_words:.1%} ({shares})"


def main(corpus: Path) -> None:
    splits = read_splits(corpus)
    for release, profile in Simulation.learn(splits[TRAIN], Augmentation(), "en").releases.items():
        heard = [(row, lists[release]) for row in splits[DEV] if release in (lists := row.by_release())]
        real = [(tuple(words(row.transcript)), words(hypotheses[0].text)) for row, hypotheses in heard]
        simulator, started = Simulator(profile, lexicon_of("en"), Random(0)), time.perf_counter()
        made = [(said, simulator.hypotheses(said)[0].text.split()) for said, _ in real * _REPEATS]
        rate = len(made) / (time.perf_counter() - started)
        print(f"{release}: real {described(real)}; simulated {described(made)}; {rate:,.0f} lists a second")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
