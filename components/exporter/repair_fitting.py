"""Fits slot repair: its values and confusions on train, its weights and its limit on dev."""

import logging
import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from ...models.inputs.normaliser import split_joined
from ...models.slots.repair import LEAST_CHANCE, Repair, fit_weights
from ...models.slots.sounds import Sounds
from ...models.slots.value_index import Lists, Spans, spans_of
from ...schema.corpus.catalogue import read_catalogue
from ...schema.corpus.utterance import SIMULATED, Hypothesis, Utterance
from ...schema.request import HYPOTHESES
from ...schema.settings import Augmentation
from ...speech.known_values import KnownValues, Mention, mentions
from ..example_files import utterances

_TRAIN_ROWS, _MENTIONS = 200_000, 5_000
_CHUNK = 250
# Of the rightly heard values that are new to the model. It never changes the others.
_MOST_HARM = 1 / 200


def fit_repair(
    train_files: Sequence[str],
    dev: Sequence[Utterance],
    slots: tuple[str, ...],
    sounds: Sounds,
    settings: Mapping[str, Any],
) -> Repair | None:
    """None where there is no value to repair to."""
    if not (slots and settings["repair"]["enabled"]):
        return None
    language, augmentation = settings["language"], Augmentation(**settings["augmentation"]).in_effect()
    known = KnownValues.learn(
        utterances(train_files, _TRAIN_ROWS),
        {name: list(read_catalogue(Path(file))) for name, file in settings["catalogues"].items()},
        language,
        # In another language we could not tell a number from any other word.
        settings["repair"]["least_uses"] if language == "en" else math.inf,
        lambda release: release != SIMULATED and augmentation.allows(release),
    )
    if not known.offers:
        return None
    repair = Repair(known, slots, sounds)
    in_dev = [
        mention
        for row in dev
        for heard in ([Hypothesis("", row.transcript)], *row.by_release().values())
        for mention in mentions(row, heard[:HYPOTHESES], language)
        if mention.said.slot in slots
    ]
    calibrate(repair, known, in_dev, slots)
    return repair


def calibrate(repair: Repair, known: KnownValues, in_dev: list[Mention], slots: tuple[str, ...]) -> None:
    """Train's withheld values stand in for new names that are rightly heard, since dev may have too few."""
    is_known = repair.index.knows(spans_of([mention.heard for mention in in_dev], slots)).numpy()
    new = [mention for mention, skipped in zip(in_dev, is_known, strict=True) if not skipped][:_MENTIONS]
    parts = []
    for first, inputs in _chunks(new, slots):
        span, offer, evidence = repair.evidence(*inputs)
        parts.append((first + span, offer, evidence))
    if parts:
        span, offer, evidence = (np.concatenate(column) for column in zip(*parts, strict=True))
        right = np.array(
            [new[at].said.key == known.offers[to].value.key for at, to in zip(span, offer, strict=True)], bool
        )
        repair.weights.assign(fit_weights(evidence, span, right))

    rightly_heard = [mention for mention in new if mention.heard.key == mention.said.key]
    rightly_heard += (
        Mention(value, value, [value.words]) for value in known.withheld[:: 1 + len(known.withheld) // _MENTIONS]
    )
    chances: dict[bool, list[float]] = {offer.listed: [] for offer in known.offers}
    for _, inputs in _chunks(rightly_heard, slots):
        _, offers, their_chances = map(np.asarray, repair.likeliest(*inputs))
        for place, chance in zip(offers, their_chances, strict=True):
            chances[known.offers[place].listed].append(chance)
    allowed = int(_MOST_HARM * len(rightly_heard) / len(chances))
    limits = [max([LEAST_CHANCE, *sorted(chances.get(listed, []), reverse=True)[allowed:]]) for listed in (False, True)]
    repair.least_chances.assign(limits)
    logging.getLogger(__name__).info("repair's least chances: %.3f for train's values, %.3f for catalogues'", *limits)


def _chunks(found: list[Mention], slots: tuple[str, ...]) -> Iterator[tuple[int, tuple[Spans, Lists]]]:
    """As requests of one span each, with the place of each chunk's first."""
    for first in range(0, len(found), _CHUNK):
        chunk = found[first : first + _CHUNK]
        texts = [text for mention in chunk for text in [*mention.hypotheses, *[""] * HYPOTHESES][:HYPOTHESES]]
        words, text = split_joined(tf.constant(texts))
        yield (
            first,
            (spans_of([each.heard for each in chunk], slots), Lists(words, text // HYPOTHESES, text % HYPOTHESES)),
        )
