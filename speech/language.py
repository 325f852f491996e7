"""Tells which language some transcripts are in."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

import wordfreq

from ..schema.text.words import words
from .lexicon import word_frequencies

ENGLISH, UNDETERMINED = "en", "und"
_COMMON_WORDS = 3_000
_SURELY_ENGLISH = 0.6
# Jargon and names are in no list, so it takes evidence to move from English.
_CLEAR_LEAD, _LEAST_SHARE = 0.1, 0.3
_MOST_NON_ASCII = 0.2


def detect_language(transcripts: Iterable[str]) -> str:
    """By the share of the words that are among a language's commonest."""
    counts = Counter(word for text in transcripts for word in words(text, UNDETERMINED) if not word.isdigit())

    def share(language: str) -> float:
        common = {word.replace("'", "") for word in islice(word_frequencies(language), _COMMON_WORDS)}
        return sum(counts[word] for word in common) / max(counts.total(), 1)

    readable = sum(count for word, count in counts.items() if not word.isascii()) <= _MOST_NON_ASCII * counts.total()
    if (english := share(ENGLISH)) >= _SURELY_ENGLISH and readable:
        return ENGLISH
    best, language = max((share(name), name) for name in wordfreq.available_languages("small") if name != ENGLISH)
    if readable and best < max(english + _CLEAR_LEAD, _LEAST_SHARE):
        return ENGLISH
    return language if best >= _LEAST_SHARE else UNDETERMINED
