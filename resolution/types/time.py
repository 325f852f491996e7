"""Times of day: "6.30 p.m.", "quarter to five", "oh eight hundred", "in ten minutes"."""

import re
from collections.abc import Iterable
from datetime import time, timedelta

from . import duration
from .grammar import MONTH, UNIT, Candidate, Grammar, Phrase
from .sentence import Sentence

_grammar = Grammar()

_NAMED = {"noon": 12, "midday": 12, "mid day": 12, "noontime": 12, "midnight": 0, "mid night": 0}
_NAME = "|".join(_NAMED)
_PARTS_OF_DAY = {"morning": "am", "afternoon": "pm", "evening": "night", "night": "night", "tonight": "night"}
_HINTS = dict.fromkeys(("wake", "alarm", "breakfast"), 0.2) | dict.fromkeys(("dinner", "supper", "table"), 0.8)
_FRACTIONS = {"half": 30, "quarter": 15}
_CUES = {*_NAMED, "mid", "now", "immediately", "away", *duration.CUES}

_HOUR = r"(?P<hour>2[0-4]|[01]?\d)"
_ZERO = r"(?:oh?|0) "
# Whisper writes "6 a.m." as "6m" or "6a" when it half hears it.
_MARK = (
    rf"(?P<mark>(?: ?oh? ?clock)?(?:(?: in the)? ?(?P<meridiem>[ap]) ?m|(?P<clipped>[apm]))?"
    rf"(?: (?:in(?: the)?|at) (?P<part>morning|after ?noon|evening|night)| (?P<named>{_NAME}))?)"
    rf"(?:(?<!\d)|(?! (?:{UNIT}|{MONTH}) ))"
)
_RANGE_END = re.compile(r" (?:(?:to|and|or|till|until) )?(?P<hour>\d\d?)(?:[:. ]\d\d)? ?(?P<meridiem>[ap]) ?m ")
_THEN_PART_OF_DAY = re.compile(r" (?:tonight|\w+ (?:morning|afternoon|evening|night)) ")


def _readings(phrase: Phrase, hour: int, seconds: int, has_24_hours: bool = False) -> list[tuple[str, float]]:
    """`seconds` from an hour that may be before or after noon."""
    if hour > 12 or (has_24_hours and not phrase["meridiem"] and not phrase["part"]):
        hours = [(hour, 1.0)]
    else:
        afternoon = _chance_of_afternoon(phrase, hour, seconds)
        hours = [(hour % 12, 1 - afternoon), (hour % 12 + 12, afternoon)]
    return [(_iso(3600 * value + seconds), weight) for value, weight in hours]


def _iso(seconds: int) -> str:
    minutes, second = divmod(seconds % duration.DAY, 60)
    return time(*divmod(minutes, 60), second).isoformat()


def _chance_of_afternoon(phrase: Phrase, hour: int, seconds: int) -> float:
    if phrase["meridiem"] or phrase["named"] or hour == 0:
        return phrase["meridiem"] == "p" or _NAMED.get(phrase["named"]) == 12
    if phrase["clipped"]:
        return {"a": 0.1, "m": 0.3, "p": 0.9}[phrase["clipped"]]
    end = _RANGE_END.match(phrase.sentence.line, phrase.match.end())
    if end and not phrase["part"]:  # "from eleven to two pm"
        return (end["meridiem"] == "p") == (hour % 12 <= int(end["hour"]) % 12)
    match _part_of_day(phrase):
        case "am":
            return hour == 12 and seconds < 0  # "quarter to twelve in the morning"
        case "pm":
            return 1
        case "night":
            return 3 < hour < 12
    if hints := [chance for hint, chance in _HINTS.items() if hint in phrase.sentence.vocabulary and 3 < hour < 11]:
        return hints[0]
    return 0.8 if hour % 12 < 6 else 0.6 if hour < 8 else 0.4  # most plans are for the waking day


def _part_of_day(phrase: Phrase) -> str | None:
    """The one named nearest, as in "tomorrow evening at seven"."""
    if phrase["part"]:
        return _PARTS_OF_DAY[phrase["part"].replace(" ", "")]
    word = phrase.sentence.word
    for index in sorted(range(phrase.first - 8, phrase.last + 7), key=lambda index: abs(index - phrase.last)):
        if word(index) in _PARTS_OF_DAY and word(index - 1) != "good":
            return _PARTS_OF_DAY[word(index)]
    return None


def _is_shown(phrase: Phrase) -> bool:
    """Whether the words in or around the phrase make it a time: "at six tomorrow", and not "at six shops"."""
    line, end = phrase.sentence.line, phrase.match.end()
    return bool(
        phrase["mark"] not in ("", phrase["clipped"])
        or (phrase.follows("at|until|till?|before|after") and phrase.ends_clause)
        or (phrase.follows("from|between") and _RANGE_END.match(line, end))
        or (phrase["minute"] and _THEN_PART_OF_DAY.match(line, end))
    )


@_grammar.rule(
    rf"(?P<zero>{_ZERO})?{_HOUR}(?P<separator>[:. h])"
    rf"(?P<minute>[0-5]\d|{_ZERO}(?:\d|oh))(?::(?P<second>[0-5]\d))?{_MARK}",
    rf"(?P<zero>{_ZERO})?{_HOUR}(?P<minute>[0-5]\d)(?P<military> hours| hrs)?{_MARK}",
    rf"{_HOUR}{_MARK}",
    r"(?<= at )(?P<hour>1\d|2[0-3])(?P<separator>h)",
)
def _clock(phrase: Phrase) -> Candidate | None:
    hour, minute = int(phrase["hour"]), int(re.sub("oh?", "0", phrase["minute"]).replace(" ", "") or 0)
    is_written = phrase["separator"] in (":", "h")
    if (hour == 24 and minute) or (phrase["zero"] and hour > 9) or (phrase.follows("which|what") and hour == 1):
        return None
    if not is_written and not phrase["mark"] and (phrase.has_pause or phrase.follows(MONTH)):
        return None
    has_zero = phrase["zero"] or phrase["hour"][0] == "0"
    is_military = phrase["military"] and (has_zero or hour > 9)
    readings = _readings(phrase, hour, 60 * minute + int(phrase["second"] or 0), bool(has_zero or is_military))
    # "at twenty" and "before 2010" are seldom times.
    is_likely = phrase["mark"] or phrase["separator"] or (phrase.follows("at") if phrase["minute"] else hour <= 12)
    return phrase.read_as(readings, is_written or is_military or (is_likely and _is_shown(phrase)))


@_grammar.rule(
    r"(?:(?:a )?(?P<fraction>half|quarter)|(?P<minute>[1-5]?\d))(?P<unit> min(?:ute)?s?)?"
    rf" (?P<way>past |passed |after |to |till? |before |of |(?<=half ))(?:{_HOUR}|(?P<name>{_NAME})){_MARK}"
)
def _past_or_to(phrase: Phrase) -> Candidate | None:
    minutes = _FRACTIONS.get(phrase["fraction"]) or int(phrase["minute"])
    hour = _NAMED[phrase["name"]] if phrase["name"] else int(phrase["hour"])
    sign = 1 if phrase["way"] in ("past ", "passed ", "after ", "") else -1
    is_certain = phrase["fraction"] or phrase["unit"] or phrase["way"] == "past "
    # "from five to six" and "nine to five" are two times each.
    if not is_certain and (minutes not in (5, 10, 15, 20, 25) or phrase.follows(r"from|between|\d+") or hour > 12):
        return None
    if (phrase["fraction"] == "half" and sign < 0) or (phrase.precedes(r"\d+") and not phrase["mark"]):
        return None
    readings = _readings(phrase, hour, 60 * sign * minutes, has_24_hours=bool(phrase["name"]))
    return phrase.read_as(readings, (is_certain and phrase["way"] != "of ") or _is_shown(phrase))


@_grammar.rule(rf"(?P<name>{_NAME})")
def _named(phrase: Phrase) -> Candidate:
    is_adjective = phrase.follows("the|a|after") and not phrase.ends_clause  # "the midnight sun"
    return phrase.read_as([(_iso(3600 * _NAMED[phrase["name"]]), 1)], not is_adjective)


@_grammar.rule(
    rf"{duration.LENGTH}(?: (?P<way>from now|later|ago|time))?",
    r"(?:right )?now|right away|immediately",
)
def _from_now(phrase: Phrase) -> Candidate | None:
    seconds = duration.seconds(duration.amounts(phrase["length"]))
    if seconds >= duration.DAY and "hour" not in phrase["length"]:
        return None
    moment = phrase.sentence.now + timedelta(seconds=-seconds if phrase["way"] == "ago" else seconds)
    explicit = seconds and (phrase["way"] not in ("", "later") or phrase.follows("in"))
    return phrase.read_as([(moment.time().isoformat("seconds"), 1)], explicit)


def find(sentence: Sentence) -> Iterable[Candidate]:
    return _grammar.find(sentence) if sentence.has_numeral or not sentence.vocabulary.isdisjoint(_CUES) else ()
