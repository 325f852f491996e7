"""Lengths of time, in seconds: "an hour and a half", "2h30m", "three days"."""

import re
from collections import defaultdict
from collections.abc import Iterable

from .grammar import MERIDIEM, MONTH, NUMBER, UNIT, Candidate, Grammar, Phrase, json_number
from .sentence import Sentence

_grammar = Grammar()

DAY = 86_400
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": DAY, "night": DAY, "week": 7 * DAY}
_SECONDS |= {"fortnight": 14 * DAY, "month": 30 * DAY, "year": 365 * DAY, "decade": 3650 * DAY}
_SHORT = {"sec": "second", "min": "minute", "hr": "hour", "wk": "week", "yr": "year"}
_UNITS = {name + plural: _SHORT.get(name, name) for name in [*_SECONDS, *_SHORT] for plural in ("s", "")}
_LETTERS = {"h": "hour", "m": "minute", "s": "second", "d": "day"}
_COUNTS = {"a": 1, "an": 1, "another": 1, "half": 0.5, "couple": 2, "few": 3, "quarter": 0.25, "3 quarters": 0.75}

_COUNT = (
    rf"(?:{NUMBER}|[13]/[24]|(?:an? |1 )?(?:{'|'.join(_COUNTS)}))(?: of)?(?: an?)?(?: more| full| whole| business)?"
)
_TERM = rf"(?:({_COUNT}) ?({'|'.join(_UNITS)})|({NUMBER})([hmsd]))(?: and a (half|quarter))?"
_TERMS = re.compile(rf"{_TERM}(?![a-z])")
# The minutes of "an hour and twenty".
_REST = rf"(?:(?:(?<=hour)|(?<=hours)|(?<=minute)|(?<=minutes)|(?<=\dh))(?: and)? ?[1-5]\d(?! (?:{UNIT}|{MERIDIEM}) ))?"
LENGTH = rf"(?P<length>{_TERM}(?:(?: and)? ?{_TERM}){{0,5}}{_REST})"
CUES = frozenset(_UNITS)


def amounts(length: str) -> dict[str, float]:
    """How much of each unit a `LENGTH` has."""
    found: dict[str, float] = defaultdict(float)
    unit, end = "", 0
    for term in _TERMS.finditer(length):
        count, name, numeral, letter, part = term.groups()
        unit, end = _UNITS.get(name) or _LETTERS[letter], term.end()
        found[unit] += _count(count or numeral) + _COUNTS.get(part, 0)
    if rest := length[end:].removeprefix(" and").strip():
        found[unit] += int(rest) / 60
    return found


def seconds(found: dict[str, float]) -> float:
    return sum(_SECONDS[unit] * count for unit, count in found.items())


def _count(words: str) -> float:
    words = re.sub(r"^(?:an?|1) (?=half|couple|few|quarter)|(?: of| an?| more| full| whole| business)+$", "", words)
    top, _, bottom = words.partition("/")
    return _COUNTS.get(words) or _COUNTS.get(words.split()[-1]) or float(top) / float(bottom or 1)


@_grammar.rule(LENGTH)
def _length(phrase: Phrase) -> Candidate:
    found = amounts(phrase["length"])
    value = seconds(found)
    readings = [(value, 0.6), (value * 5 / 3, 0.4)] if "few" in phrase["length"] else [(value, 1)]
    # "wait a second", "twice a day", "the 80s", "ten years old" and "a week ago" are seldom meant as lengths.
    idiom = re.fullmatch(r"an? (?:sec|second|minute|day|night|week|month|year)|\d+[sdm]", phrase["length"])
    names_a_moment = phrase.after in ("ago", "old") or (
        phrase.after == "from" and value >= DAY and len(found) == 1 and phrase.before != "for"
    )
    explicit = not names_a_moment and (
        not idiom or phrase.before in ("for", "in", "by") or len(phrase.sentence.words) == 2
    )
    return phrase.read_as(((json_number(value), weight) for value, weight in readings), explicit)


@_grammar.rule(r"(?P<tens>\d{0,3}[02-9])2th")
def _heard_as_ordinal(phrase: Phrase) -> Candidate | None:
    """In "a thirty second timer" the words of the length are those of 32nd."""
    if not phrase.written.endswith("second") or re.fullmatch(f"{MONTH}|the", phrase.before):
        return None
    return phrase.read_as([(10 * int(phrase["tens"]), 1)], phrase.before == "a")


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


@_grammar.rule("hour|fortnight|(?:all|whole) (?:day|week)")
def _no_count(phrase: Phrase) -> Candidate:
    unit = phrase.match[0].split()[-1]
    return phrase.read_as([(_SECONDS[unit], 1)], explicit=False)


def find(sentence: Sentence) -> Iterable[Candidate]:
    return _grammar.find(sentence) if sentence.has_numeral or not sentence.vocabulary.isdisjoint(CUES) else ()
