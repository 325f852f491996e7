"""Lengths of time, in seconds: "an hour and a half", "2h30m", "three days"."""

import re
from collections import defaultdict
from collections.abc import Iterable

from .grammar import MERIDIEM, MONTH, NUMBER, UNIT, Candidate, Grammar, Phrase, json_number
from .sentence import Sentence

_grammar = Grammar()

DAY = 86_400
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": DAY, "night": DAY, "week": 7 * DAY}
_SECONDS |= {"month": 30 * DAY, "year": 365 * DAY}
# Each name's unit, and how many of it.
_NAMES = {unit: (unit, 1) for unit in _SECONDS} | {"fortnight": ("week", 2), "decade": ("year", 10)}
_NAMES |= {"sec": ("second", 1), "min": ("minute", 1), "hr": ("hour", 1), "wk": ("week", 1), "yr": ("year", 1)}
_NAMES |= {f"{name}s": unit for name, unit in _NAMES.items()}
CUES = frozenset(_NAMES)
_LETTERS = {unit[0]: (unit, 1) for unit in ("second", "minute", "hour", "day")}
_COUNTS = {
    "a": 1,
    "an": 1,
    "another": 1,
    "half": 0.5,
    "couple": 2,
    "few": 3,
    "quarter": 0.25,
}
_COUNTS |= {"3 quarters": 0.75, "3 quarter": 0.75}

_COUNT = rf"{NUMBER}|(?:\d\d? )?[13]/[24]|(?:an? |1 )?(?:{'|'.join(_COUNTS)})"
_PADDING = r"(?: of)?(?: an?)?(?: more| extra| full| whole| business| working)?"
_AND_A_PART = r"(?: and (?:a )?(half|quarter)(?! an? ))?"
_TERM = rf"(?:({_COUNT}){_PADDING} ?({'|'.join(_NAMES)})|({NUMBER}|[13]/[24])([hmsd]| h)){_AND_A_PART}"
_TERMS = re.compile(rf"{_TERM}(?![a-z])")
# The minutes of "an hour and twenty".
_AFTER_CLOCK_UNIT = "|".join(f"(?<={unit})" for unit in ("hour", "hours", "hr", "hrs", r"\dh", "minute", "minutes"))
_REST = rf"(?:{_AFTER_CLOCK_UNIT})(?: and)? ?[1-5]\d(?! (?:{UNIT}|{MERIDIEM}) )"
# In "two hours a day", the day is not added.
LENGTH = rf"(?P<length>{_TERM}(?:(?: and | ?(?=\d)){_TERM}){{0,5}}(?:{_REST})?)"


def amounts(length: str) -> dict[str, float]:
    """How much of each unit a `LENGTH` has."""
    found: dict[str, float] = defaultdict(float)
    unit, end = "", 0
    for term in _TERMS.finditer(length):
        count, name, numeral, letter, part = term.groups()
        (unit, size), end = _NAMES.get(name) or _LETTERS[letter.strip()], term.end()
        amount = size * (_count(count or numeral) + _COUNTS.get(part, 0))
        # Said twice, a unit is a stutter or a correction, except in "an hour and half an hour".
        found[unit] = amount + (found[unit] if amount < 1 else 0)
    if rest := length[end:].removeprefix(" and").strip():
        found[unit] += int(rest) / 60
    return found


def seconds(amounts: dict[str, float]) -> float:
    return sum(_SECONDS[unit] * count for unit, count in amounts.items())


def _count(words: str) -> float:
    if fraction := re.fullmatch(r"(\d+ )?(\d)/(\d)", words):
        return int(fraction[1] or 0) + int(fraction[2]) / int(fraction[3])
    return _COUNTS.get(words) or _COUNTS.get(words.split()[-1]) or float(words)


@_grammar.rule(LENGTH)
def _length(phrase: Phrase) -> Candidate | None:
    value = seconds(amounts(phrase["length"]))
    readings = [(value, 0.6), (value * 5 / 3, 0.4)] if "few" in phrase["length"] else [(value, 1)]
    # "wait a second", "twice a day", "the 80s", "ten years old" and "a week ago" are seldom meant as lengths.
    is_idiom = re.fullmatch(r"a (?:sec|second|minute|day|night|week|month|year)|\d+[sdm]", phrase["length"])
    is_idiom = is_idiom if not phrase.follows("for|in|by|takes?|lasts?") and len(phrase.sentence.words) > 2 else None
    is_moment = phrase.precedes("ago|old") or (value >= DAY and phrase.precedes("from") and not phrase.follows("for"))
    return phrase.read_as([(json_number(value), weight) for value, weight in readings], not is_idiom and not is_moment)


@_grammar.rule(r"(?P<tens>\d{0,3}[02-9])2th")
def _heard_as_ordinal(phrase: Phrase) -> Candidate | None:
    """In "a thirty second timer" the words of the length are those of 32nd."""
    if not phrase.written.endswith("second") or phrase.follows(f"{MONTH}|the"):
        return None
    return phrase.read_as([(10 * int(phrase["tens"]), 1)], phrase.follows("a"))


@_grammar.rule(r"(?P<hours>\d\d?):(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d))?")
def _stopwatch(phrase: Phrase) -> Candidate:
    value = 60 * int(phrase["hours"]) + int(phrase["minutes"])
    readings = [(60 * value + int(phrase["seconds"] or 0), 1), (value, 0 if phrase["seconds"] else 1)]
    return phrase.read_as(readings, explicit=False)


@_grammar.rule(rf"(?P<count>{NUMBER})(?! (?:{UNIT}|{MERIDIEM}) )")
def _no_unit(phrase: Phrase) -> Candidate:
    weights = {"minute": 0.6, "hour": 0.2, "second": 0.1, "day": 0.1}
    readings = [(json_number(float(phrase["count"]) * _SECONDS[unit]), weight) for unit, weight in weights.items()]
    return phrase.read_as(readings, explicit=False)


@_grammar.rule("(?:all|whole|entire) (?P<unit>day|week|month|year)", "(?P<unit>hour)")
def _no_count(phrase: Phrase) -> Candidate:
    return phrase.read_as([(_SECONDS[phrase["unit"]], 1)], explicit=False)


@_grammar.rule(rf"(?P<unit>{'|'.join(_SECONDS)}) and a half")
def _one_and_a_half(phrase: Phrase) -> Candidate:
    return phrase.read_as([(json_number(1.5 * _SECONDS[phrase["unit"]]), 1)])


def find(sentence: Sentence) -> Iterable[Candidate]:
    return _grammar.find(sentence) if sentence.has_numeral or not sentence.vocabulary.isdisjoint(CUES) else ()
