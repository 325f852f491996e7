"""Numbers, money, dates and the other values that are read from a text's words, with no training labels."""

import re
from collections.abc import Callable, Collection, Iterable
from datetime import datetime
from functools import cache
from importlib import import_module

from ...schema.text.rules import PLAIN
from ...schema.text.words import locate_words
from .grammar import Candidate
from .grammar import TypedSpan as TypedSpan
from .number_words import LANGUAGES
from .sentence import Sentence

_IS_PLAIN = re.compile(PLAIN).fullmatch
_ENGLISH = ("en",)
# Each type's languages. The module of the same name has `find(sentence)`, and is imported on first use.
TYPES: dict[str, tuple[str, ...]] = {
    "number": LANGUAGES,
    "ordinal": LANGUAGES,
    "money": LANGUAGES,
    "date": _ENGLISH,
    "time": _ENGLISH,
    "duration": _ENGLISH,
    "digits": LANGUAGES,
    "code": _ENGLISH,
    "email": _ENGLISH,
}


def supported_types(language: str) -> list[str]:
    return [name for name, languages in TYPES.items() if language in languages]


def find_values(text: str, types: Collection[str], now: datetime, language: str = "en") -> list[TypedSpan]:
    """The values of these types, in the text's order. Spans of different types may overlap; those of one do not."""
    if unsupported := [name for name in types if language not in TYPES.get(name, ())]:
        raise ValueError(f"there is no type {unsupported[0]!r} for the language {language!r}")
    if not types:
        return []
    sentence = Sentence(text, language, now)
    found = {name: list(_finder(name)(sentence)) for name in TYPES if name in types}
    # A slot covers whole tokens of the model, which may join what a type reads apart, as in "$ 5".
    tokens = locate_words(text, language) if any(found.values()) and not _IS_PLAIN(text) else []
    cuts = {offset for start, end in {token[1:3] for token in tokens} for offset in range(start + 1, end)}
    spans = [
        span
        for name, candidates in found.items()
        for span in TypedSpan.longest(name, (each for each in candidates if cuts.isdisjoint((each.start, each.end))))
    ]
    return sorted(spans, key=lambda span: span.start)


@cache
def _finder(type: str) -> Callable[[Sentence], Iterable[Candidate]]:
    return import_module(f"{__name__}.{type}").find
