"""A language's common words, found by how they sound: by pronunciation in English, by spelling elsewhere."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib import resources
from itertools import accumulate, islice

import wordfreq
from rapidfuzz.distance import Levenshtein

_WORDS = 20_000
_CHOICES = 12
_COST_PER_EDIT = 2.0

# Groups of phones that recognisers mix up: the vowels, then consonants by manner and place.
_ALIKE = (
    "AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW",
    "P B",
    "T D",
    "K G",
    "F V TH DH",
    "S Z SH ZH",
    "CH JH",
    "M N NG",
    "L R W",
    "Y",
    "HH",
)
# A character a phone, outside any alphabet, so that pronunciations compare as strings.
_CODES = {phone: chr(0xE000 + index) for index, phone in enumerate(" ".join(_ALIKE).split())}
_TO_GROUP = {ord(_CODES[phone]): _CODES[group.split()[0]] for group in _ALIKE for phone in group.split()}


class Lexicon:
    def __init__(self, language: str) -> None:
        self._pronunciations = _cmu_dictionary() if language == "en" else None
        self._entries: dict[str, list[tuple[str, str, float]]] = defaultdict(list)
        self.commonest: list[str] = []
        for word, frequency in islice(word_frequencies(language).items(), _WORDS):
            if (word := word.replace("'", "")).isalpha() and (sounds := self.sounds(word)):
                self.commonest.append(word)
                for key in set(_keys(sounds)):
                    self._entries[key].append((word, sounds, math.sqrt(frequency)))
        self.sounding_like = lru_cache(maxsize=100_000)(self._sounding_like)

    def sounds(self, word: str) -> str:
        """Empty for a word that the pronouncing dictionary lacks."""
        return word if self._pronunciations is None else self._pronunciations.get(word, "")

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
    groups = sounds.translate(_TO_GROUP)
    yield groups
    yield from (groups[:at] + groups[at + 1 :] for at in range(len(groups)) if len(groups) > 1)


def _cmu_dictionary() -> dict[str, str]:
    """The CMU Pronouncing Dictionary, as PocketSphinx ships it, keyed as our words are: without apostrophes."""
    file = resources.files("pocketsphinx") / "model/en-us/cmudict-en-us.dict"
    entries = (line.split() for line in file.read_text(encoding="utf-8").splitlines())
    return {word.replace("'", ""): "".join(map(_CODES.__getitem__, phones)) for word, *phones in entries}
