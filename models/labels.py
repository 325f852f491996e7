"""The label sets of a model, and how slot tags are numbered."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

# Slot k has the tags 2k + 1, at the beginning of a value, and 2k + 2, inside it.
OUTSIDE = 0
UNLABELLED = -1


def tag_of(slot: Any, inside: Any) -> Any:
    return 2 * slot + 1 + inside


def slot_of(tag: Any) -> Any:
    return (tag - 1) // 2


@dataclass(frozen=True)
class Labels:
    """A model answers one of `pairs`, the (domain, intent) pairs seen in training. "" is no domain."""

    pairs: tuple[tuple[str, str], ...]
    slots: tuple[str, ...]

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]], slots: Iterable[str]) -> "Labels":
        """A row without a domain adds no pair when other rows give its intent one."""
        pairs = set(pairs)
        placed = {intent for domain, intent in pairs if domain}
        return cls(tuple(sorted(pair for pair in pairs if pair[0] or pair[1] not in placed)), tuple(sorted(slots)))

    @property
    def domains(self) -> list[str]:
        return sorted({domain for domain, _ in self.pairs})

    @property
    def intents(self) -> list[str]:
        return sorted({intent for _, intent in self.pairs})

    @property
    def tags(self) -> int:
        return 1 + 2 * len(self.slots)

    def pair_indices(self) -> tuple[list[int], list[int]]:
        """Each pair's position in `domains`, and in `intents`."""
        domains, intents = ({name: index for index, name in enumerate(names)} for names in (self.domains, self.intents))
        return [domains[domain] for domain, _ in self.pairs], [intents[intent] for _, intent in self.pairs]
