"""Lists of names, searched by their letters alone, so that "star bucks" is "Starbucks"."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple, Self

from rapidfuzz import fuzz, process

from ..schema.text.words import words

_LEAST_LIKENESS, _LIKENESS_OF_A_PART = 75, 80  # percent
_NEAR_NAMES = 4
_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")


class Name(NamedTuple):
    slot: str
    spelling: str
    canonical: str  # the spelling, unless that is a synonym


@lru_cache(maxsize=20_000)
def key_of(text: str, language: str) -> str:
    """The normalised words without spaces."""
    return unaccented("".join(words(text, language)), language)


def unaccented(text: str, language: str) -> str:
    """English is written with or without them: "jose" is "José". In other languages they tell words apart."""
    if language != "en" or text.isascii():
        return text
    return _ACCENT.sub("", unicodedata.normalize("NFD", text))


@dataclass
class NameIndex:
    """Columns in the order of `keys`, which load far faster than a record for each name."""

    keys: list[str] = field(default_factory=list)
    slots: list[str] = field(default_factory=list)
    spellings: list[str] = field(default_factory=list)
    canonicals: list[str | None] = field(default_factory=list)

    @classmethod
    def of(cls, names: Iterable[Name], language: str) -> Self:
        index = cls()
        keyed = ((key_of(name.spelling, language), name) for name in dict.fromkeys(names))
        for key, name in sorted(keyed, key=lambda pair: pair[0]):
            if key:
                index.keys.append(key)
                index.slots.append(name.slot)
                index.spellings.append(name.spelling)
                index.canonicals.append(None if name.canonical == name.spelling else name.canonical)
        return index

    def named(self, key: str) -> Iterator[Name]:
        place = bisect_left(self.keys, key)
        while place < len(self.keys) and self.keys[place] == key:
            yield self._name(place)
            place += 1

    def spelt_like(self, key: str, heard: str, language: str) -> list[Name]:
        """The names with that key. Of "Mary Ann" and "Maryann", the one that was heard comes first."""
        if len(names := list(self.named(key))) > 1:
            names.sort(key=lambda name: words(name.spelling, language) != words(heard, language))
        return names

    def found_in(self, sentence: Sequence[str]) -> Iterator[tuple[range, str]]:
        """Each run of words whose letters are a name's, with its key."""
        keys = self.keys
        for start in range(len(sentence) if keys else 0):
            key, place = "", 0
            for stop in range(start + 1, len(sentence) + 1):
                key += sentence[stop - 1]
                place = bisect_left(keys, key, place)
                if place == len(keys) or not keys[place].startswith(key):
                    break
                if keys[place] == key:
                    yield range(start, stop), key

    def near(self, slot: str, key: str) -> list[tuple[Name, float]]:
        """The names that are most like a key, or that it begins or ends, as "john" does "John Smith"."""
        places = list({place: None for end in _ends(key) for place in self._by_end.get((slot, end), ())})
        keys = [self.keys[place] for place in places]
        similar = process.extract(key, keys, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS, limit=_NEAR_NAMES)
        likeness = {place: score for _, score, place in similar}
        for place, other in enumerate(keys if len(key) > 2 else ()):
            if other.startswith(key) or other.endswith(key) or key.startswith(other):
                likeness[place] = max(likeness.get(place, 0), _LIKENESS_OF_A_PART)
        best = sorted(likeness, key=likeness.__getitem__, reverse=True)[:_NEAR_NAMES]
        return [(self._name(places[place]), likeness[place] / 100) for place in best]

    @cached_property
    def _by_end(self) -> dict[tuple[str, str], list[int]]:
        """A near name shares its start or its end, which leaves few of a large catalogue to compare."""
        places = defaultdict(list)
        for place, (slot, key) in enumerate(zip(self.slots, self.keys, strict=True)):
            for end in _ends(key):
                places[slot, end].append(place)
        return places

    def _name(self, place: int) -> Name:
        return Name(self.slots[place], self.spellings[place], self.canonicals[place] or self.spellings[place])


def _ends(key: str) -> tuple[str, str]:
    size = 2 if key.isascii() else 1
    return f"{key[:size]}-", f"-{key[-size:]}"
