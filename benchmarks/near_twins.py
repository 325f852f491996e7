"""What slot repair harms and mends, on its own, for training's values, a catalogue and private values.

Harm is measured on rightly heard values, each with itself taken out of the list and its nearest twins put in. A change
to a twin with the very same sounds, such as "John" to "Jon", is what repair is for, and is counted apart.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import batched
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import tensorflow as tf
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from misheard.components.exporter.repair_fitting import safe_confusions
from misheard.models.inputs.normaliser import Normaliser, split_joined
from misheard.models.slots.private_values import repair_to_private
from misheard.models.slots.repair import Repair
from misheard.models.slots.similarity import compare
from misheard.models.slots.sounds import Sounds
from misheard.models.slots.value_index import Lists, Spans, sounds_of_values, spans_of
from misheard.schema.corpus.catalogue import read_catalogue
from misheard.schema.corpus.slot_lists import SlotLists
from misheard.schema.corpus.splits import DEV, TRAIN
from misheard.schema.corpus.utterance import Hypothesis, Utterance
from misheard.schema.features import UNKNOWN_CONFIDENCE
from misheard.schema.request import HYPOTHESES
from misheard.schema.settings import Repair as RepairSettings
from misheard.schema.text.words import words
from misheard.speech.known_values import KnownValues, Value, mentions, value_of
from misheard.speech.language import detect_language

from .corpora import read_splits

_TWINS = 10  # by letters, and as many by sounds
_NAMES, _BATCH = 2_000, 250


class RepairTrial(NamedTuple):
    said: Value
    heard: Value
    hypotheses: Sequence[Hypothesis]


type Method = Callable[[Sequence[RepairTrial]], list[str]]  # each trial's new value, or ""


class Bench:
    """`values` are all that each slot can have. They are the catalogue, and the twins are drawn from them."""

    def __init__(self, values: Mapping[str, Sequence[str]], language: str) -> None:
        self.language, self.slots = language, tuple(values)
        self.sounds, self.normaliser = Sounds(language), Normaliser(language)
        self.values = {slot: sorted({" ".join(words(text, language)) for text in values[slot]}) for slot in values}

    def fitted(self, train: Sequence[Utterance], dev: Sequence[Utterance], with_catalogue: bool) -> Repair:
        lists = SlotLists({slot: dict.fromkeys(self.values[slot], ()) for slot in self.slots if with_catalogue})
        known = KnownValues.learn(train, lists, self.language, RepairSettings().least_uses, lambda release: True)
        known.confusions = safe_confusions(known, dev, self.sounds)
        return Repair(known, self.slots, self.sounds)

    def as_served(self, repair: Repair, trials: Sequence[RepairTrial]) -> list[str]:
        return _texts(repair(*self._inputs(trials), tf.fill([len(trials)], ""))[0])

    def with_own_value_out(self, repair: Repair, trials: Sequence[RepairTrial]) -> list[str]:
        span, spellings = repair.repairs(*self._inputs(trials))
        return _texts(tf.tensor_scatter_nd_update(tf.fill([len(trials)], ""), span[:, None], spellings))

    def privately(self, trials: Sequence[RepairTrial]) -> list[str]:
        """Each request brings the twins of what was said, and that value too if it was misheard."""
        twins = self._twins({trial.said for trial in trials})
        lists = [[*twins[said], *[said.words] * (said.key != heard.key)] for said, heard, _ in trials]
        private = tf.constant(["\n".join(f"slot\t{value}" for value in values) for values in lists])
        spans, hypotheses = self._inputs(trials)
        names, known = tf.fill([len(trials)], "slot"), spans.row < 0
        return _texts(repair_to_private(spans, names, known, hypotheses, private, self.normaliser, self.sounds))

    def harm(self, method: Method, trials: Sequence[RepairTrial]) -> str:
        changes = [(trial.heard.words, new) for trial, new in self._changes(method, trials)]
        heard, new = (tf.constant([change[side] for change in changes], tf.string) for side in (0, 1))
        respelt = int(np.sum(compare(heard, new, self.sounds)[0].same_sounds))
        harmed = len(changes) - respelt
        return f"harmed {harmed} of {len(trials):,} ({harmed / max(len(trials), 1):.2%}), {respelt} to the same sounds"

    def gain(self, method: Method, trials: Sequence[RepairTrial]) -> str:
        right = [Value(said.slot, new).key == said.key for (said, *_), new in self._changes(method, trials)]
        return f"mended {sum(right)} of {len(trials):,}, {len(right) - sum(right)} changed and still wrong"

    def _changes(self, method: Method, trials: Sequence[RepairTrial]) -> Iterable[tuple[RepairTrial, str]]:
        new = (text for batch in batched(trials, _BATCH, strict=False) for text in method(batch))
        for trial, text in zip(trials, new, strict=True):
            if text and (value := value_of(trial.heard.slot, text, self.language)).key != trial.heard.key:
                yield trial, value.words

    def _inputs(self, trials: Sequence[RepairTrial]) -> tuple[Spans, Lists]:
        padded = [
            each for trial in trials for each in [*trial.hypotheses, *[Hypothesis("", "")] * HYPOTHESES][:HYPOTHESES]
        ]
        word, at = split_joined(tf.constant([" ".join(words(each.text, self.language)) for each in padded]))
        confidences = [UNKNOWN_CONFIDENCE if each.confidence is None else float(each.confidence) for each in padded]
        lists = Lists(word, at // HYPOTHESES, at % HYPOTHESES, tf.gather(confidences, at))
        return spans_of([trial.heard for trial in trials], self.slots), lists

    def _twins(self, wanted: set[Value]) -> dict[Value, list[str]]:
        twins = defaultdict[Value, list[str]](list)
        for slot in {value.slot for value in wanted}:
            own, others = [value for value in wanted if value.slot == slot], self.values[slot]
            letters = [*(value.words for value in own), *others]
            for texts in (letters, _texts(sounds_of_values(tf.constant(letters), self.sounds))):
                edits = process.cdist(texts[: len(own)], texts[len(own) :], scorer=Levenshtein.distance, dtype=np.uint8)
                for value, nearest in zip(own, np.argsort(edits, kind="stable")[:, : _TWINS + 1], strict=True):
                    twins[value] += (others[at] for at in nearest if Value(slot, others[at]).key != value.key)
        return twins


def report_corpus(corpus: Path, split: str) -> None:
    """The labelled spans are carried over to each release's best hypothesis, so no tagger is involved."""
    rows = read_splits(corpus)
    language = detect_language(row.transcript for row in rows[TRAIN])
    values = defaultdict(list)
    for slot in (slot for each in rows.values() for row in each for slot in row.slots):
        values[slot.name].append(slot.value)
    bench, views = Bench(values, language), defaultdict[str, list[RepairTrial]](list)
    for row in rows[split]:
        for view, heard in {"transcript": [Hypothesis("", row.transcript)], **row.by_release()}.items():
            views[view] += (RepairTrial(*mention, heard) for mention in mentions(row, heard[0], language))
    learnt_from = rows[TRAIN], rows.get(DEV, []) if split != DEV else []
    training, with_twins = (bench.fitted(*learnt_from, with_catalogue) for with_catalogue in (False, True))
    catalogue = bench.fitted([], [], with_catalogue=True)
    methods: dict[str, tuple[Method, Method]] = {
        "training": (partial(bench.with_own_value_out, with_twins), partial(bench.as_served, training)),
        "catalogue": (partial(bench.with_own_value_out, catalogue), partial(bench.as_served, catalogue)),
        "private": (bench.privately, bench.privately),
    }
    for view, trials in views.items():
        right, wrong = ([each for each in trials if (each.said.key == each.heard.key) == it] for it in (True, False))
        for kind, (without_it, with_it) in methods.items():
            print(f"{corpus.name}, {view}, {kind}: {bench.harm(without_it, right)}; {bench.gain(with_it, wrong)}")


def report_names(file: Path) -> None:
    """Each name comes as bare text. With no recogniser to learn from, training's values act as a catalogue does."""
    names, random = list(read_catalogue(file)), Random(0)
    bench = Bench({file.stem: names}, language := detect_language(names))
    catalogue = bench.fitted([], [], with_catalogue=True)
    values = [value_of(file.stem, name, language) for name in random.sample(names, min(_NAMES, len(names)))]
    trials = [RepairTrial(value, value, [Hypothesis("", value.words)]) for value in values]
    print(f"{file.stem}, catalogue: {bench.harm(partial(bench.with_own_value_out, catalogue), trials)}")
    print(f"{file.stem}, private: {bench.harm(bench.privately, trials)}")


def _texts(strings: tf.Tensor) -> list[str]:
    return [text.decode() for text in strings.numpy()]
