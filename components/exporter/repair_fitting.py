"""Fits slot repair: its values, and those of training's mishearings that are safe to undo."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

import tensorflow as tf

from ...models.slots.repair import Repair
from ...models.slots.similarity import compare
from ...models.slots.sounds import Sounds
from ...schema.corpus.slot_lists import SlotLists
from ...schema.corpus.utterance import SIMULATED, Utterance
from ...schema.settings import Augmentation
from ...speech.known_values import Confusion, KnownValues, value_of

_MOST_HARM = 1 / 500  # the rest of the limit of 1 in 200 is for repair's other evidence


def fit_repair(
    train: Iterable[Utterance],
    dev: Sequence[Utterance],
    slots: tuple[str, ...],
    sounds: Sounds,
    settings: Mapping[str, Any],
    lists: SlotLists,
) -> Repair | None:
    """None where there is no value to repair to."""
    if not (slots and settings["repair"]["enabled"]):
        return None
    augmentation = Augmentation(**settings["augmentation"]).in_effect()
    known = KnownValues.learn(
        train,
        lists.for_slots(slots),
        settings["language"],
        settings["repair"]["least_uses"],
        lambda release: release != SIMULATED and augmentation.allows(release),
    )
    if not known.candidates:
        return None
    known.confusions = safe_confusions(known, dev, sounds)
    return Repair(known, slots, sounds)


def safe_confusions(known: KnownValues, dev: Iterable[Utterance], sounds: Sounds) -> list[Confusion]:
    """The commonest, down to where they would change too many rightly heard values if no list had those values.

    A known value is never changed, so it does no harm that "north" is sometimes heard for "south". But it shows that
    this recogniser mixes up real values, and the next such value may be one that training lacks.
    """
    said = known.said + Counter(value_of(s.name, s.value, sounds.language).key for row in dev for s in row.slots)
    heard = tf.constant([each.heard.words for each in known.confusions], tf.string)
    meant = tf.constant([known.candidates[each.candidate].value.words for each in known.confusions], tf.string)
    difference, _ = compare(heard, meant, sounds)
    decisive = (difference.allowed & ~difference.has_number & ~difference.same_sounds).numpy()

    safe: list[Confusion] = []
    for plausible, least_times in ((False, 1), (True, 2)):
        of_kind = [
            each for each, it in zip(known.confusions, decisive, strict=True) if it and each.plausible == plausible
        ]
        for times, group in groupby(sorted(of_kind, key=lambda each: -each.times), lambda each: each.times):
            confusions = list(group)
            harm = sum(said[each.heard.key] for each in [*safe, *confusions])
            if times < least_times or harm > _MOST_HARM * said.total():
                break
            safe += confusions
    logging.getLogger(__name__).info("repair undoes %d of training's %d confusions", len(safe), len(known.confusions))
    return safe
