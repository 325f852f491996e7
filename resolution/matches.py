"""Words of a hypothesis that a list, a regular expression or a type recognises. They may yet be no slot."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from enum import Enum, auto
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import regex

from .knowledge import Knowledge
from .names import Name, NameIndex
from .nbest import HeardText, contains
from .types import TypedSpan, find_values, supported_types
from .types.grammar import NO_NOUN
from .types.sentence import FILLERS

_PATTERN_SECONDS = 0.02  # a user's expression can backtrack for ever on a caller's text
_SPELLED = ("digits", "code")
# A number inside one of these is a part of it, and no quantity of its own.
_WHOLES = {"date", "time", "email", *_SPELLED}
_QUANTITIES = {"number", "money"}
# What follows an amount of money, unless the number counts something else.
_AFTER_AMOUNT = regex.compile(
    rf"\s*(?:[^\w\s]|$|(?:{NO_NOUN}|{'|'.join(sorted(FILLERS))}|towards?|[io]nto|over|back|off|out|by|before|after|as|now"
    r"|right|more|each|again|actually|sorry|thank|because|will|would|should|today)\b)",
    regex.IGNORECASE,
)
# What stands between a value and the one that corrects it.
_CORRECTION = regex.compile(
    r"(?:(?:oh|uh|um|or) )*(?:no|sorry|actually|wait|rather|i meant?|make (?:it|that)|scratch that) "
    r"(?:(?:no|sorry|actually|wait|i meant?|make (?:it|that)|uh|um|its|on|at|the) )*"
)
_NESTED_NAMES = 4  # that start at one word, as "New York" and "New York Times" do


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
    COUNT = auto()  # "two" in "two payments", as money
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
        wanted = [kind for kind in supported_types(knowledge.language) if knowledge.types or kind in _SPELLED]
        typed = find_values(sentence.text, wanted, now or datetime.now().astimezone(), knowledge.language)
        matches += [
            *_not_taken_back(list(_typed(sentence, typed, knowledge)), knowledge),
            *_patterned(sentence, typed, knowledge),
        ]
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
    starts = Counter[int]()
    for span, key in sorted(found.items(), key=lambda each: -len(each[0])):
        if starts[span.start] < _NESTED_NAMES and sentence.whole_tokens(span) == span:
            starts[span.start] += 1
            by_slot: dict[str, list[Name]] = {}
            for name in index.spelt_like(key, sentence.text_of(span), knowledge.language):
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
    explicit_at: dict[int, list[TypedSpan]] = {}
    for each in typed:
        for offset in range(each.start, each.end) if each.explicit else ():
            explicit_at.setdefault(offset, []).append(each)
    for each in typed:
        slots = [slot for slot, kind in knowledge.types.items() if kind == each.type]
        if slots and (span := sentence.span_at(each.start, each.end)):
            covering = [other for other in explicit_at.get(each.start, ()) if each.end <= other.end]
            clarity = _clarity_of_value(each, covering, sentence)
            for slot in slots:
                yield Match(slot, Source.TYPE, clarity, sentence, span, sentence.text_of(span), each.readings)


def _clarity_of_value(value: TypedSpan, covering: Sequence[TypedSpan], sentence: HeardText) -> Clarity:
    """`covering` are the explicit values of any type that have all of its words."""
    around = {each.type for each in covering if (each.start, each.end) != (value.start, value.end)}
    if value.explicit:
        return Clarity.WEAK if around & _WHOLES else Clarity.EXPLICIT
    if around or not any(each.type == "number" for each in covering):
        return Clarity.WEAK
    if value.type == "money" and sentence.language == "en" and not _AFTER_AMOUNT.match(sentence.text, value.end):
        return Clarity.COUNT
    return Clarity.BARE_NUMBER if value.type in _QUANTITIES else Clarity.ORDINARY


def _not_taken_back(matches: list[Match], knowledge: Knowledge) -> list[Match]:
    """Without "fifty" in "fifty, no, sixty" or "sixty, not fifty". For a labelled slot, the model decides."""
    taken_back = set[range]()
    for slot in (slot for slot in knowledge.types if slot not in knowledge.usage.labelled_as[slot]):
        own = (each for each in matches if each.slot == slot and each.clarity not in (Clarity.WEAK, Clarity.ORDINARY))
        for first, second in pairwise(own):
            sentence = first.sentence
            between = sentence.words[first.span.stop : second.span.start]
            is_corrected = _CORRECTION.fullmatch(" ".join([*between, ""])) and second.clarity is not Clarity.COUNT
            if is_corrected or (sentence.word_before(first.span) == "not" and between in ([], ["but"])):
                taken_back.add(first.span)
            elif between in (["not"], ["and", "not"], ["instead", "of"], ["rather", "than"]):
                taken_back.add(second.span)
    return [each for each in matches if not any(contains(span, each.span) for span in taken_back)]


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
