"""Raw text to normalised words, without TensorFlow."""

import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

import regex

from .english_rules import AFTER_CODE, BEFORE_UNIT
from .rules import PLAIN, TOKEN, TextRules, rules_for

_compiled = cache(regex.compile)


class Word(NamedTuple):
    """`start` and `end` are the characters of the raw token; the words of "5:30" share them."""

    text: str
    start: int
    end: int


def locate_words(text: str, language: str = "en") -> list[Word]:
    return locate_by_rules(text, rules_for(language))


def locate_by_rules(text: str, rules: TextRules) -> list[Word]:
    for pattern, replacement in rules.guides:
        text = _compiled(pattern).sub(replacement, text)
    return [
        # A mark at a token's edge stands for a space.
        Word(word, token.start() + token[0].startswith(AFTER_CODE), token.end() - token[0].endswith(BEFORE_UNIT))
        for token in _compiled(TOKEN).finditer(text)
        for word in _respell(token[0], rules)
    ]


def words(text: str, language: str = "en") -> list[str]:
    return text.split() if _compiled(PLAIN).fullmatch(text) else [word.text for word in locate_words(text, language)]


def folded(text: str) -> str:
    """Without differences of case, width or letter form."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())


@lru_cache(maxsize=100_000)
def _respell(token: str, rules: TextRules) -> tuple[str, ...]:
    token = folded(token)
    for rewrites in rules.passes:
        for pattern, replacement in rewrites:
            token = _compiled(pattern).sub(replacement, token)
        token = " ".join(rules.spoken.get(part, part) for part in token.split(" "))
    return tuple(token.split())
