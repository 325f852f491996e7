"""Raw text to normalised words, without TensorFlow."""

import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

import regex

from .rules import PLAIN, TOKEN, rules_for

_compiled = cache(regex.compile)


class Word(NamedTuple):
    """`start` and `end` are the characters of the raw token; the words of "5:30" share them."""

    text: str
    start: int
    end: int


def locate_words(text: str, language: str = "en") -> list[Word]:
    for pattern, replacement in rules_for(language).guides:
        text = _compiled(pattern).sub(replacement, text)
    tokens = _compiled(TOKEN).finditer(text)
    return [Word(word, *token.span()) for token in tokens for word in _respell(token[0], language)]


def words(text: str, language: str = "en") -> list[str]:
    return text.split() if _compiled(PLAIN).fullmatch(text) else [word.text for word in locate_words(text, language)]


def folded(text: str) -> str:
    """Without differences of case, width or letter form."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())


@lru_cache(maxsize=100_000)
def _respell(token: str, language: str) -> tuple[str, ...]:
    rules = rules_for(language)
    token = folded(token)
    for rewrites in rules.passes:
        for pattern, replacement in rewrites:
            token = _compiled(pattern).sub(replacement, token)
        token = " ".join(rules.spoken.get(part, part) for part in token.split(" "))
    return tuple(token.split())
