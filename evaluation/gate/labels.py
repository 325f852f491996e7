"""Intents, domains and slot names, as one kind of thing."""

from collections.abc import Iterable
from typing import NamedTuple

from ...schema.storage.model_card import ModelCard
from ..slicing import DOMAIN, INTENT, SLOT


class Label(NamedTuple):
    kind: str
    name: str

    def __str__(self) -> str:
        return f'{self.kind} "{self.name}"'


def labels_of(card: ModelCard) -> set[Label]:
    names = {INTENT: card.intents, DOMAIN: card.domains, SLOT: card.slots}
    return {Label(kind, name) for kind in names for name in names[kind]}


def labels_text(labels: Iterable[Label]) -> str:
    return ", ".join(map(str, sorted(labels)))
