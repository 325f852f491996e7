"""Numbers, money, dates and the other values that are read from a text's words, with no training labels."""

from collections.abc import Collection
from datetime import datetime
from importlib import import_module

from .grammar import TypedSpan as TypedSpan
from .number_words import LANGUAGES
from .sentence import Sentence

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
    spans = [
        span
        for name in TYPES
        if name in types
        for span in TypedSpan.longest(name, import_module(f"{__name__}.{name}").find(sentence))
    ]
    return sorted(spans, key=lambda span: span.start)
