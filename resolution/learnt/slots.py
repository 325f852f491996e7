"""`fit` turns training rows into plain data, which `LearntSlots` applies to an answer."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from ...schema.corpus.utterance import ImpliedSlot, Slot, Utterance
from ..nbest import NBest
from .implied import fit_implied, implied_slots
from .linear import Linear
from .roles import NumberedGroups, Roles
from .spans import Tagged, as_heard, tagged
from .values import Values, fit_values

# The classifiers' examples are held in memory, so a larger corpus is thinned to about this many rows.
_MOST_ROWS = 20_000
_ROWS_OF_EACH_LABEL = 50


def fit(utterances: Iterable[Utterance], language: str, least_uses: int) -> dict[str, Any]:
    """Data that can be written as JSON. It is empty if no row has a resolved value, a role or a group."""
    rows = list(utterances)
    sample = _thinned(rows)
    texts = _texts_with_roles(sample, language)
    numbered = NumberedGroups.fit(texts)
    parts = {
        "roles": Roles.fit(texts, "role"),
        "numbered_groups": numbered,
        "named_groups": None if numbered else Roles.fit(texts, "group"),
        "implied": fit_implied(sample, language, least_uses),
    }
    data: dict[str, Any] = {key: asdict(part) for key, part in parts.items() if part}
    if values := fit_values(rows, language, least_uses):
        data["values"] = {name: asdict(each) for name, each in values.items()}
    return data


def _thinned(rows: list[Utterance]) -> list[Utterance]:
    """Rare labels keep their rows."""
    step, kept, counts = math.ceil(len(rows) / _MOST_ROWS), [], Counter[object]()
    for number, row in enumerate(rows):
        labels = [*map(repr, row.implied), *((slot.name, slot.role, slot.group) for slot in row.slots)]
        if number % step == 0 or any(counts[label] < _ROWS_OF_EACH_LABEL for label in labels):
            kept.append(row)
            counts.update(labels)
    return kept


def _texts_with_roles(rows: list[Utterance], language: str) -> list[Tagged]:
    """Transcripts, and best hypotheses that kept every slot, from which "two" is learnt beside "to"."""
    names = {slot.name for row in rows for slot in row.slots if slot.role or slot.group}
    texts = []
    for row in rows:
        if any(slot.name in names for slot in row.slots):
            heard = as_heard(row, [best.text for best, *_ in row.by_release().values()], language)
            texts.append(said := tagged(row.transcript, row.slots, language))
            texts += [text for text in heard if len(text.spans) == len(said.spans)]
    return texts


class LearntSlots:
    """Each method returns at once if training had no labels of its kind."""

    def __init__(self, data: Mapping[str, Any], language: str) -> None:
        self._language = language
        self._values = {name: Values(**fields) for name, fields in data.get("values", {}).items()}
        self._roles = Roles.from_json(data["roles"]) if "roles" in data else None
        self._groups: Roles | NumberedGroups | None = None
        if "numbered_groups" in data:
            self._groups = NumberedGroups.from_json(data["numbered_groups"])
        elif "named_groups" in data:
            self._groups = Roles.from_json(data["named_groups"])
        self._implied = Linear(**data["implied"]) if "implied" in data else None

    def resolved(self, name: str, value: str) -> Any:
        """None where training does not say."""
        values = self._values.get(name)
        return values.resolve(name, value, self._language) if values else None

    def roles_and_groups(self, text: str, slots: Sequence[Slot]) -> list[tuple[str | None, str | None]]:
        """For each slot, in the order given. Only their names and spans are read."""
        if not (slots and (self._roles or self._groups)):
            return [(None, None)] * len(slots)
        located = tagged(text, slots, self._language)
        roles, groups = (part.of(located) if part else {} for part in (self._roles, self._groups))
        return [(roles.get(place), groups.get(place)) for place in range(len(slots))]

    def implied(self, nbest: NBest, intent: str, least: float = 0.5) -> list[tuple[ImpliedSlot, float]]:
        """Those with at least this probability, likeliest first."""
        return implied_slots(self._implied, nbest, intent, least) if self._implied else []
