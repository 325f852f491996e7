"""A language's common words, found by how they sound: by pronunciation in English, by spelling elsewhere."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate, islice

import wordfreq
from rapidfuzz.distance import Levenshtein

from .sounds import TO_GROUP, pronunciations, sounds_of

_WORDS = 20_000
_CHOICES = 12
_COST_PER_EDIT = 2.0


class Lexicon:
    def __init__(self, language: str) -> None:
        self._language = language
        self._known = pronunciations() if language == "en" else word_frequencies(language)
        self._entries: dict[str, list[tuple[str, str, float]]] = defaultdict(list)
        self.commonest: list[str] = []
        for word, frequency in islice(word_frequencies(language).items(), _WORDS):
            if (word := word.replace("'", "")).isalpha() and word in self:
                sounds = self.sounds(word)
                self.commonest.append(word)
                for key in set(_keys(sounds)):
                    self._entries[key].append((word, sounds, math.sqrt(frequency)))
        self.sounding_like = lru_cache(maxsize=100_000)(self._sounding_like)

    def __contains__(self, word: object) -> bool:
        return word in self._known

    def sounds(self, word: str) -> str:
        return sounds_of(word, self._language)

    def _sounding_like(self, sounds: str, other_than: str) -> tuple[list[str], list[float]]:
        """The likeliest words, with cumulative weights that favour the common and the close."""
        near = {entry for key in _keys(sounds) for entry in self._entries.get(key, ()) if entry[0] != other_than}
        weighed = (
            (weight * math.exp(-_COST_PER_EDIT * Levenshtein.distance(sounds, its_sounds)), word)
            for word, its_sounds, weight in near
        )
        best = sorted(weighed, reverse=True)[:_CHOICES]
        return [word for _, word in best], list(accumulate(weight for weight, _ in best))


lexicon_of = cache(Lexicon)


def word_frequencies(language: str) -> dict[str, float]:
    """Commonest first. Empty for a language that wordfreq has no list for."""
    return wordfreq.get_frequency_dict(language, "small") if language in wordfreq.available_languages("small") else {}


def _keys(sounds: str) -> Iterator[str]:
    """Two words share a key when their groups of phones are about one edit apart."""
    groups = sounds.translate(TO_GROUP)
    yield groups
    yield from (groups[:at] + groups[at + 1 :] for at in range(len(groups)) if len(groups) > 1)
