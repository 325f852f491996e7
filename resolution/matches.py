"""Words of a hypothesis that a list, a regular expression or a type recognises. They may yet be no slot."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from enum import Enum, auto
from functools import cache
from typing import Any, NamedTuple

import regex

from .knowledge import Knowledge
from .names import Name, NameIndex
from .nbest import HeardText, contains
from .types import TypedSpan, find_values, supported_types

_PATTERN_SECONDS = 0.02  # a user's expression can backtrack for ever on a caller's text
_SPELLED = ("digits", "code")
# A number inside one of these is a part of it, and no quantity of its own.
_WHOLES = {"date", "time", "email", *_SPELLED}
_QUANTITIES = {"number", "money"}


class Source(Enum):
    PRIVATE = auto()
    LISTED = auto()
    TRAINED = auto()
    PATTERN = auto()
    TYPE = auto()


class Clarity(Enum):
    """How much the words themselves show that they are the slot."""

    EXPLICIT = auto()  # "fifty dollars"
    DISTINCTIVE = auto()  # "Siobhan"
    BARE_NUMBER = auto()  # "fifty", as money
    ORDINARY = auto()  # "target"
    WEAK = auto()  # "will", "may"


class Match(NamedTuple):
    slot: str
    source: Source
    clarity: Clarity
    sentence: HeardText
    span: range
    value: str
    meanings: Sequence[tuple[Any, float]]  # each resolved value with its probability, best first

    @property
    def is_name(self) -> bool:
        return self.source not in (Source.PATTERN, Source.TYPE)


def matches_in(sentence: HeardText, knowledge: Knowledge, private: NameIndex, now: datetime | None) -> list[Match]:
    """Of those with the same words, the caller's own come first."""
    indexes = (Source.PRIVATE, private), (Source.LISTED, knowledge.listed)
    matches = [match for source, index in indexes if index.keys for match in _names(sentence, source, index, knowledge)]
    if knowledge.types or knowledge.patterns:
        wanted = supported_types(knowledge.language) if knowledge.types else _SPELLED
        typed = find_values(sentence.text, wanted, now or datetime.now().astimezone(), knowledge.language)
        matches += [*_typed(sentence, typed, knowledge), *_patterned(sentence, typed, knowledge)]
    return matches


def trained_values_in(lower: HeardText, best: HeardText, knowledge: Knowledge) -> Iterator[Match]:
    """Those that the best hypothesis lacks. The model has seen the others, and judged them."""
    letters = "".join(best.words)
    for span, key in knowledge.trained.found_in(lower.words):
        if key not in letters and lower.whole_tokens(span) == span:
            for name in knowledge.trained.named(key):
                yield Match(name.slot, Source.TRAINED, Clarity.ORDINARY, lower, span, name.spelling, ())


def _names(sentence: HeardText, source: Source, index: NameIndex, knowledge: Knowledge) -> Iterator[Match]:
    found = dict(index.found_in(sentence.words))
    if (stems := sentence.without_possessives()) is not sentence.words:
        found = dict(index.found_in(stems)) | found
    for span, key in found.items():
        if sentence.whole_tokens(span) == span:
            by_slot: dict[str, list[Name]] = {}
            for name in index.named(key):
                by_slot.setdefault(name.slot, []).append(name)
            for slot, names in by_slot.items():
                canonicals = dict.fromkeys(name.canonical for name in names)  # one synonym can stand for two things
                meanings = [(canonical, 1 / len(canonicals)) for canonical in canonicals]
                yield Match(
                    slot, source, _clarity(sentence, span, knowledge), sentence, span, names[0].spelling, meanings
                )


def _clarity(sentence: HeardText, span: range, knowledge: Knowledge) -> Clarity:
    if len(span) > 2 and all(len(word) == 1 and word.isascii() for word in sentence.words_of(span)):
        return Clarity.DISTINCTIVE  # spelled out, as "c v s" is
    words = set(sentence.words_of(span)) - knowledge.usage.carrier_words
    return Clarity.DISTINCTIVE if words - knowledge.usage.common_words else Clarity.ORDINARY if words else Clarity.WEAK


def _typed(sentence: HeardText, typed: Sequence[TypedSpan], knowledge: Knowledge) -> Iterator[Match]:
    explicit = [(each.type, range(each.start, each.end)) for each in typed if each.explicit]
    for each in typed:
        slots = [slot for slot, kind in knowledge.types.items() if kind == each.type]
        own = range(each.start, each.end)
        around = {kind for kind, span in explicit if span != own and contains(span, own)}
        if each.explicit:
            clarity = Clarity.WEAK if around & _WHOLES else Clarity.EXPLICIT
        elif ("number", own) in explicit and not around:
            clarity = Clarity.BARE_NUMBER if each.type in _QUANTITIES else Clarity.ORDINARY
        else:
            clarity = Clarity.WEAK
        for slot in slots:
            if span := sentence.span_at(each.start, each.end):
                yield Match(slot, Source.TYPE, clarity, sentence, span, sentence.text_of(span), each.readings)


def _patterned(sentence: HeardText, typed: Sequence[TypedSpan], knowledge: Knowledge) -> Iterator[Match]:
    """An expression is written for typed text, so it is also tried on what spoken digits and letters spell."""
    for slot, patterns in knowledge.patterns.items():
        for pattern in map(_compiled, patterns):
            found: list[tuple[int, int, str]] = []
            with suppress(TimeoutError):
                found += ((*each.span(), each[0]) for each in pattern.finditer(sentence.text, timeout=_PATTERN_SECONDS))
                found += (
                    (each.start, each.end, spelled)
                    for each in typed
                    if each.type in _SPELLED
                    for spelled, _ in each.readings
                    if pattern.fullmatch(spelled, timeout=_PATTERN_SECONDS)
                )
            for start, end, resolved in found:
                span = sentence.span_at(start, end)
                first, last = sentence.offsets(sentence.whole_tokens(span))
                if span and start <= first and last <= end:
                    has_digits = any(map(str.isdigit, resolved))
                    clarity = Clarity.DISTINCTIVE if has_digits else _clarity(sentence, span, knowledge)
                    value = sentence.text_of(span)
                    yield Match(slot, Source.PATTERN, clarity, sentence, span, value, [(resolved.strip(), 1.0)])


@cache
def _compiled(pattern: str) -> regex.Pattern:
    return regex.compile(pattern, regex.IGNORECASE)  # a recogniser chooses the case, not the caller
