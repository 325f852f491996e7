"""Times of day: "6.30 p.m.", "quarter to five", "oh eight hundred", "in ten minutes"."""

import re
from collections.abc import Iterable
from datetime import time, timedelta

from . import duration
from .grammar import MONTH, UNIT, Candidate, Grammar, Phrase, Readings
from .sentence import Sentence

_grammar = Grammar()

_NAMED = {"noon": 12, "midday": 12, "mid day": 12, "noontime": 12, "midnight": 0, "mid night": 0}
_NAME = "|".join(_NAMED)
_PARTS_OF_DAY = {"morning": "am", "afternoon": "pm", "evening": "pm", "night": "night", "tonight": "night"}
_HINTS = dict.fromkeys(("wake", "alarm", "breakfast"), 0.2) | dict.fromkeys(("dinner", "supper", "table"), 0.8)
_MINUTES = {"half": 30, "quarter": 15}
_CUES = {*_NAMED, "mid", "now", "immediately", "away", *duration.CUES}

_HOUR = r"(?P<hour>2[0-4]|[01]?\d)"
_MARK = (
    r"(?P<mark>(?: ?o ?clock)?(?: ?(?P<meridiem>[ap]) ?m)?"
    rf"(?: (?:in the|at|this|the) (?P<part>morning|afternoon|evening|night)| (?P<named>{_NAME}))?)"
)
_END = rf"{_MARK}(?:(?<!\d)|(?! (?:{UNIT}|{MONTH}) ))"
_LEADS_IN = {"at", "by", "until", "till", "til", "around", "before", "after"}
# What follows "at six" when six counts nothing.
_FOLLOWS = re.compile(
    r"|on|in|to|and|or|for|with|at|please|sharp|then|instead|this|next|every|to\w+|\w+days?|no|if|so|i|is"
)
_RANGE = re.compile(r" (?:(?:to|and|or|till|until) )?(?P<hour>\d\d?)(?:[:. ]\d\d)? ?(?P<meridiem>[ap]) ?m ")


def _readings(phrase: Phrase, hour: int, offset: timedelta, has_24_hours: bool = False) -> Readings:
    """`offset` from the hour, which may be before or after noon."""
    if (has_24_hours and not phrase["mark"]) or hour > 12:
        hours = [(hour, 1.0)]
    else:
        afternoon = _chance_of_afternoon(phrase, hour)
        hours = [(hour % 12, 1 - afternoon), (hour % 12 + 12, afternoon)]
    for value, weight in hours:
        minutes, second = divmod((3600 * value + int(offset.total_seconds())) % duration.DAY, 60)
        yield time(*divmod(minutes, 60), second).isoformat(), weight


def _chance_of_afternoon(phrase: Phrase, hour: int) -> float:
    sentence = phrase.sentence
    if phrase["meridiem"]:
        return phrase["meridiem"] == "p"
    if phrase["named"]:
        return _NAMED[phrase["named"]] == 12
    if hour == 0:
        return 0
    if end := _RANGE.match(sentence.line, phrase.match.end()):  # "from eleven to two pm"
        return (end["meridiem"] == "p") == (hour % 12 <= int(end["hour"]) % 12)
    nearby = sorted(range(phrase.first - 8, phrase.last + 7), key=lambda index: abs(index - phrase.last))
    parts = (sentence.word(index) for index in nearby if sentence.word(index - 1) != "good")
    if part := _PARTS_OF_DAY.get(phrase["part"]) or next(filter(None, map(_PARTS_OF_DAY.get, parts)), None):
        return 4 < hour < 12 if part == "night" else part == "pm" and (hour, phrase["part"]) != (12, "evening")
    if hints := [chance for hint, chance in _HINTS.items() if hint in sentence.vocabulary and 3 < hour < 11]:
        return hints[0]
    return 0.8 if hour % 12 < 6 else 0.6 if hour < 8 else 0.4  # most plans are for the waking day


def _is_introduced(phrase: Phrase) -> bool:
    """As in "at six tomorrow", and not "at six shops"."""
    ends = phrase.sentence.pauses_before(phrase.last + 1) or _FOLLOWS.fullmatch(phrase.after)
    opens_range = _RANGE.match(phrase.sentence.line, phrase.match.end()) and phrase.before in ("from", "between")
    return bool((phrase.before in _LEADS_IN and ends) or opens_range or phrase.after == "tonight")


@_grammar.rule(
    rf"(?P<oh>(?:oh|o|0) )?{_HOUR}"
    rf"(?:(?P<separator>[:. h])(?P<minute>[0-5]\d|(?:oh|o|0) (?:\d|oh))(?::(?P<second>[0-5]\d))?)?{_END}",
    rf"(?P<oh>(?:oh|o|0) )?{_HOUR}(?P<minute>[0-5]\d)(?P<military> (?:hours|hrs))?{_END}",
)
def _clock(phrase: Phrase) -> Candidate | None:
    hour, minute = int(phrase["hour"]), int(re.sub("oh?", "0", phrase["minute"]).replace(" ", "") or 0)
    separator = phrase["separator"]
    if (separator == " " and phrase.has_pause and not phrase["mark"]) or (hour == 24 and minute):
        return None
    if (phrase["oh"] and (hour > 9 or not phrase["minute"])) or (
        re.fullmatch(MONTH, phrase.before) and not phrase["mark"] and separator != ":"
    ):
        return None
    has_24_hours = bool(phrase["oh"] or phrase["military"] or phrase["hour"][0] == "0")
    offset = timedelta(minutes=minute, seconds=int(phrase["second"] or 0))
    plausible = (
        hour <= 12 or bool(separator) or (phrase["hour"] + phrase["minute"] in phrase.written and phrase["minute"])
    )
    shown = phrase["mark"] or separator in (":", "h") or (phrase["military"] and has_24_hours)
    return phrase.read_as(
        _readings(phrase, hour, offset, has_24_hours), shown or (plausible and _is_introduced(phrase))
    )


@_grammar.rule(
    r"(?:(?:a )?(?P<fraction>half|quarter)|(?P<minutes>[1-5]?\d))(?P<unit> min(?:ute)?s?)?"
    rf" (?P<way>past |after |to |till? |before |of |(?<=half ))(?:{_HOUR}|(?P<name>{_NAME})){_END}"
)
def _past_or_to(phrase: Phrase) -> Candidate | None:
    minutes = _MINUTES.get(phrase["fraction"]) or int(phrase["minutes"])
    past = phrase["way"] in ("past ", "after ", "")
    certain = phrase["fraction"] or phrase["unit"] or phrase["way"] == "past "
    hour = _NAMED[phrase["name"]] if phrase["name"] else int(phrase["hour"])
    # "from five to six" and "nine to five" are two times each.
    if not certain and (minutes not in (5, 10, 20, 25) or phrase.before in ("from", "between") or hour > 12):
        return None
    if (minutes == 30 and not past) or (phrase.after.isdigit() and not phrase["mark"]):
        return None
    offset = timedelta(minutes=minutes if past else -minutes)
    readings = _readings(phrase, hour, offset, has_24_hours=bool(phrase["name"]))
    return phrase.read_as(readings, (certain and phrase["way"] != "of ") or phrase["mark"] or _is_introduced(phrase))


@_grammar.rule(rf"(?P<name>{_NAME})")
def _named(phrase: Phrase) -> Candidate:
    return phrase.read_as([(time(_NAMED[phrase["name"]]).isoformat(), 1)])


@_grammar.rule(
    rf"{duration.LENGTH}(?: (?P<way>from now|later|ago|time))?",
    r"(?:right )?now|right away|immediately",
)
def _from_now(phrase: Phrase) -> Candidate | None:
    seconds = duration.seconds(duration.amounts(phrase["length"]))
    if seconds > duration.DAY or "day" in phrase["length"] or "night" in phrase["length"]:
        return None
    moment = phrase.sentence.now + timedelta(seconds=-seconds if phrase["way"] == "ago" else seconds)
    explicit = seconds and (phrase["way"] or phrase.before == "in")
    return phrase.read_as([(moment.time().isoformat("seconds"), 1)], explicit)


def find(sentence: Sentence) -> Iterable[Candidate]:
    return _grammar.find(sentence) if sentence.has_numeral or not sentence.vocabulary.isdisjoint(_CUES) else ()
