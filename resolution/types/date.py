"""Calendar dates: "May 9th", "03/04/2027", "next friday", "a week from tomorrow", "christmas eve"."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from functools import partial

from dateutil.relativedelta import SA, relativedelta, weekdays

from . import calendar_words as words
from . import duration
from .calendar_words import BEYOND, DAY, IN_YEAR, NTH, OF_MONTH, SHORT_YEAR, STEP, STEPS, WEEKDAY, YEAR, Dates
from .grammar import MONTH, MONTHS, Candidate, Grammar, Phrase
from .holidays import HOLIDAY, holiday
from .sentence import Sentence

_grammar = Grammar()

_NAMED_DAYS = dict.fromkeys(("today", "tonight", "this morning", "this afternoon", "this evening"), 0)
_NAMED_DAYS |= {"to day": 0, "to night": 0, "to morrow": 1, "tomorrow": 1, "yesterday": -1, "last night": -1}
_NAMED_DAYS |= {"next day": 1, "following day": 1, "day after next": 2, "night before last": -2}
_EDGES = {"start": 1, "beginning": 1, "middle": 15, "mid": 15, "end": 31, "last day": 31}
_LEADS_IN = "on|by|until|till|before|after|since|due"
_ON_WEEKDAY = rf"(?:(?:this |next )?{WEEKDAY} )?"
_SHIFTS = "from|after|before|ago|on|weeks?|fortnight"
_BEFORE_LENGTH = ("for", "once", "twice", "times", "days")
_SHIFT = re.compile(rf" (?:{duration.LENGTH}|(?:the )?(?:(?P<unit>day|night|week)|{WEEKDAY})) (?P<way>\w+ |)$")
# "may twenty twenty seven", unlike "may twenty twenty twenty seven"
_MONTH_AND_YEAR = re.compile(rf" {MONTH} (?:19|20) (?:\d\d|oh? \d){words.NO_QUANTITY} (?!\d\d |oh? \d )")
_TO = "(?:to|until|till|through|and|or) "
_RANGE_START = re.compile(rf" (?P<month>{MONTH}) (?:the )?(?P<other>\d\d?)(?:th)? (?:{_TO})?$")
_RANGE_END = re.compile(rf" (?:{_TO})?(?:the )?(?P<other>\d\d?)(?:th)? (?:of )?(?P<month>{MONTH}){IN_YEAR} ")
_UNTIL_WEEKDAY = re.compile(
    r" (?:to|until|till|through) (?P<weekday>(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b", re.IGNORECASE | re.ASCII
)
_CUE = re.compile(rf"day|night|morrow|week|month|year| this | (?:{MONTH}|{WEEKDAY}|{HOLIDAY}|second) ")


def _read(phrase: Phrase, dates: Dates, explicit: object = True) -> Candidate:
    if step := _take_shift(phrase):
        dates, explicit = [(day + step, weight) for day, weight in dates], True
    return phrase.read_as([(day.isoformat(), weight) for day, weight in dates], explicit)


def _take_shift(phrase: Phrase) -> relativedelta | None:
    """Widens the phrase by what moves its date, as in "two days before christmas" and "the day after tomorrow"."""
    sentence, end = phrase.sentence, phrase.match.start() + 1
    shift = phrase.follows(_SHIFTS) and _SHIFT.search(sentence.line, max(0, end - 60), end)
    if not shift:
        return None
    first, way = sentence.word_after_space[shift.start()], shift["way"].strip()
    amounts = duration.amounts(shift["length"] or f"1 {shift['unit'] or 'day'}")
    before, in_weeks = sentence.word(first - 1), "week" in amounts
    # "three nights from friday" and "for two days on monday" are stays that start then; "a week on friday" is a date.
    match way:
        case "after" | "before" | "ago":
            is_shift = True
        case "from":
            is_stay = "night" in amounts or (before == "for" and not in_weeks)
            is_shift = bool(shift["length"]) and (not is_stay or phrase["name"] == "today")
        case _:
            is_shift = bool(shift["length"]) and way in ("on", "") and in_weeks and before not in _BEFORE_LENGTH
    if not is_shift:
        return None
    sign = -1 if way in ("before", "ago") else 1
    step = _step(amounts) * sign
    if shift["weekday"]:
        step += relativedelta(weekday=weekdays[words.weekday_of(shift["weekday"])](sign))
    if step:
        phrase.first = first
    return step


def _step(amounts: dict[str, float]) -> relativedelta:
    """Months and years are those of the calendar, and what is less than a day counts for nothing."""
    months, part = divmod(amounts.get("month", 0) + 12 * amounts.get("year", 0), 1)
    seconds = duration.seconds({unit: count for unit, count in amounts.items() if unit not in ("month", "year")})
    return relativedelta(months=int(months), days=int(30 * part + seconds / duration.DAY))


def _on_day(phrase: Phrase) -> Dates:
    """One end of a range takes its month from the other: "may 9th to the 12th"."""
    line, (start, end), day, months = phrase.sentence.line, phrase.match.span(), words.day_of(phrase), 0
    if not phrase["month"] and not phrase["months"]:
        if other := _RANGE_START.search(line, max(0, start - 40), start + 1):
            months = int(day < int(other["other"]))
        elif other := _RANGE_END.match(line, end):
            months = -int(day > int(other["other"]))
        phrase.groups |= other.groupdict("") if other else {}
    return words.in_month(phrase, lambda first: (first + relativedelta(months=months)).replace(day=day))


@_grammar.rule(
    rf"{_ON_WEEKDAY}(?:{STEP} )?(?P<month>{MONTH}) ?(?:the )?{DAY}{IN_YEAR}(?: {SHORT_YEAR})?",
    rf"{_ON_WEEKDAY}(?:the )?{DAY}(?: day)? ?(?:of |in )?{OF_MONTH}(?: {SHORT_YEAR})?",
    rf"{YEAR} (?:on )?(?P<month>{MONTH}) (?:the )?{DAY}",
    rf"(?P<months>this|next|last) month (?:on )?the (?P<day>{NTH})",
    rf"{_ON_WEEKDAY}(?P<the>the )?(?P<day>{NTH})",
)
def _day_of_month(phrase: Phrase) -> Candidate | None:
    if phrase["day"] in ("19", "20") and _MONTH_AND_YEAR.match(phrase.sentence.line, phrase.match.start()):
        return None
    if phrase["months"] and phrase["day"].isdigit() and " of " not in phrase.match[0]:
        return None  # "i have two next month"
    dates = _on_day(phrase)
    if phrase["weekday"]:
        weekday = words.weekday_of(phrase["weekday"])
        dates = [(day, weight * (10 if day.weekday() == weekday else 1)) for day, weight in dates]
        if dates and all(day.weekday() != weekday for day, _ in dates):  # one of the two was misheard
            dates.append((dates[0][0] + relativedelta(days=-3, weekday=weekday), 0.5))
    if phrase["month"] or phrase["months"]:
        return _read(phrase, dates, not (phrase.match[0].endswith(" may") and phrase.precedes("be|i|have|not|need")))
    # "on the fifth", but not "on the fifth floor"
    introduced = phrase["the"] and phrase.follows(f"{_LEADS_IN}|for|from") and phrase.ends_clause
    return _read(phrase, dates, phrase["weekday"] or introduced)


@_grammar.rule(
    rf"(?:the )?(?P<b>\d\d?)th (?P<mark>of) the (?P<a>\d\d?)th{IN_YEAR}(?: {SHORT_YEAR})?",
    r"(?P<year>\d{4})(?P<mark>[-/. ])(?P<a>[01]?\d)(?P=mark)(?P<b>[0-3]?\d)",
    r"(?P<a>\d\d?)(?P<mark>[-/.]| slash | dash )(?P<b>\d\d?)(?:(?P=mark)(?P<year>\d{4}|(?:19 |20 )?\d\d))?",
    rf"(?P<a>(?:oh? |0 )?\d|\d\d) (?P<b>(?:oh? |0 )?\d|\d\d) (?:{YEAR}|{SHORT_YEAR})",
)
def _in_numbers(phrase: Phrase) -> Candidate | None:
    if phrase["mark"] == "." and not phrase["year"]:
        return None
    a, b = (int(phrase[name].split()[-1]) for name in "ab")
    year_first = phrase.match.start("year") == phrase.match.start() + 1
    month_first = 1 if year_first or phrase["mark"] == "of" else 0.4 if phrase["mark"] == "." else 0.6
    dates: Dates = []
    for month, day, weight in ((a, b, month_first), (b, a, 1 - month_first)):
        dates += [(found, weight) for found, _ in words.in_year(phrase, partial(date, month=month, day=day))[:1]]
    if not dates:
        return None
    # "1/2" is more often a half.
    is_whole = phrase["mark"].strip() and (phrase["year"] or len(phrase.written) >= 5)
    return _read(phrase, dates, is_whole or phrase.follows(_LEADS_IN))


@_grammar.rule(rf"(?:the (?=day|next|following|night))?(?P<name>{'|'.join(_NAMED_DAYS)})s?(?P<week> week(?! end))?")
def _named_day(phrase: Phrase) -> Candidate | None:
    day = phrase.today + timedelta(_NAMED_DAYS[phrase["name"]], weeks=bool(phrase["week"]))
    return _read(phrase, [(day, 1)], not phrase["name"].startswith("to ") or not phrase.follows("day|night|from"))


@_grammar.rule(
    rf"(?:{STEP} )?{WEEKDAY}"
    rf"(?: {BEYOND}| (?:of |in )?(?:the )?(?P<week>this|next|last|following) week|(?P<later> week))?",
    rf"(?P<week>this|next|last) weeks? (?:on )?{WEEKDAY}",
    rf"(?P<count>\d) {WEEKDAY} (?P<way>from now|from today|ago|back)",
)
def _day_of_week(phrase: Phrase) -> Candidate | None:
    today = phrase.today
    this_week = today + timedelta(words.weekday_of(phrase["weekday"]) - today.weekday())

    def week(steps: int) -> date:
        return this_week + timedelta(weeks=steps)

    coming, gone = int(this_week <= today), -int(this_week >= today)
    further = int(phrase["count"] or 2) - 1
    if phrase["week"]:
        dates = [(week(STEPS[phrase["week"]]), 1.0)]
    elif phrase["beyond"] == "before last" or phrase["way"] in ("ago", "back"):
        dates = [(week(gone - further), 1)]
    elif phrase["beyond"] or phrase["later"] or phrase["way"]:
        dates = [(week(coming + further), 1)]
    elif phrase["step"] in ("next", "following"):  # speakers differ on whether it can be in this week
        dates = [(week(1), 0.55), (week(coming), 0.45)]
    elif phrase["step"] == "last":
        dates = [(week(gone), 0.65), (week(-1), 0.35)]
    elif this_week == today and phrase["step"] in ("", "the"):
        dates = [(week(gone if words.looks_back(phrase) else coming), 0.6), (today, 0.4)]
    else:
        dates = words.nearest(phrase, week)
    is_word = phrase["weekday"] in ("sat", "sun", "wed", "mon") and phrase["step"] in ("", "the")
    return _read(phrase, dates, not is_word or (phrase.follows("on") and not phrase["step"]))


@_grammar.rule(rf"(?:the )?(?P<day>[1-5]th|second|last) (?:{WEEKDAY}|(?P<unit>week(?:end)?)) (?:of|in) {OF_MONTH}")
def _weekday_of_month(phrase: Phrase) -> Candidate | None:
    weekday = weekdays[words.weekday_of(phrase["weekday"] or ("monday" if phrase["unit"] == "week" else "saturday"))]
    day, nth = (31, -1) if phrase["day"] == "last" else (1, words.day_of(phrase))
    dates = words.in_month(phrase, lambda first: first + relativedelta(day=day, weekday=weekday(nth)))
    if phrase["unit"] and dates:
        dates = _period(dates[0][0], dates[0][0] + timedelta(6 if phrase["unit"] == "week" else 1))
    return _read(phrase, dates)


def _period(first: date, other: date) -> Dates:
    """A week, a month or a year is its first day, with another that may be meant."""
    return [(first, 0.6), (other, 0.4)]


@_grammar.rule(rf"(?:(?:the )?(?P<edge>{'|'.join(_EDGES)})(?: of)? )?{OF_MONTH}")
def _month(phrase: Phrase) -> Candidate | None:
    if day := _EDGES.get(phrase["edge"]):
        return _read(phrase, words.in_month(phrase, lambda first: first + relativedelta(day=day))[:1])
    if not phrase["month"]:
        return None
    # The month that has begun is still this one, unless it is called the next or the last.
    found = words.in_month(phrase, lambda first: phrase.today if first == phrase.today.replace(day=1) else first)[:1]
    is_word = phrase["month"] in ("march", "april", "may", "june", "august") or phrase["month"] not in MONTHS
    introduced = phrase["step"] in ("next", "last") or phrase.follows("in|until|since|during")
    dates = [each for day, _ in found for each in _period(day.replace(day=1), day + relativedelta(day=31))]
    return _read(phrase, dates, not is_word or introduced or phrase["year"])


@_grammar.rule(
    rf"(?:(?:the )?(?P<edge>end|start|beginning) of )?(?:{STEP} )?(?P<unit>week ?end|week|month|year)s?(?: {BEYOND})?"
)
def _week_month_or_year(phrase: Phrase) -> Candidate | None:
    today, unit = phrase.today, phrase["unit"]
    steps = STEPS[phrase["beyond"] or phrase["step"] or "this"]
    monday = today + timedelta(7 * steps - today.weekday())
    if unit.endswith("end"):
        saturday = (today if phrase["step"].endswith("coming") else monday) + relativedelta(weekday=SA)
        return _read(phrase, _period(saturday, saturday + timedelta(1)), phrase["step"])
    one = _step({unit: 1})
    same_day = today + one * steps
    first = {"week": monday, "month": same_day.replace(day=1), "year": date(same_day.year, 1, 1)}[unit]
    last = first + one - timedelta(1)
    if phrase["edge"] == "end":
        return _read(phrase, [(last - timedelta(2), 0.6), (last, 0.4)] if unit == "week" else [(last, 1)])
    if phrase["edge"]:
        return _read(phrase, [(first, 1)])
    if phrase.follows("time|day") and steps:  # "this time next week"
        return _read(phrase, [(same_day, 1)])
    is_named = phrase["beyond"] or phrase["step"] not in ("", "the")
    return _read(phrase, _period(first, same_day if steps else last)) if is_named else None


@_grammar.rule(
    rf"{duration.LENGTH}(?: (?P<way>from (?:right )?now|later|ago|back|time|hence))?",
    r"(?:the )?(?P<way>next) (?P<length>(?:business|working) day)",
)
def _from_today(phrase: Phrase) -> Candidate | None:
    amounts = duration.amounts(phrase["length"]) if phrase["way"] != "next" else {"day": 1.0}
    sign = -1 if phrase["way"] in ("ago", "back") else 1
    if duration.seconds(amounts) < duration.DAY:
        return None
    if "hour" in amounts:  # these can pass midnight
        day = (phrase.sentence.now + timedelta(seconds=sign * duration.seconds(amounts))).date()
    elif re.search("business|working", phrase["length"]) and 0 < (count := int(amounts.get("day", 0))) < 100:
        days = (phrase.today + timedelta(sign * days) for days in range(1, 2 * count + 3))
        day = [day for day in days if day.weekday() < 5][count - 1]
    else:
        day = phrase.today + _step(amounts) * sign
    return _read(phrase, [(day, 1)], phrase["way"] or phrase.follows("in|within"))


@_grammar.rule(rf"(?:(?P<step>this|next|last) )?(?P<name>{HOLIDAY}){IN_YEAR}")
def _holiday(phrase: Phrase) -> Candidate | None:
    # "christmas songs" names no date.
    explicit = phrase["name"].endswith(("day", "eve")) or (
        phrase.follows(f"{_LEADS_IN}|for|at|is") and phrase.ends_clause
    )
    dates = words.in_year(phrase, partial(holiday, phrase["name"]))[:1]
    return _read(phrase, dates, explicit or phrase["year"] or phrase["step"] or len(phrase.sentence.words) == 1)


@_grammar.rule(rf"{YEAR}{words.NO_QUANTITY}", DAY)
def _bare_number(phrase: Phrase) -> Candidate | None:
    if year := words.year_of(phrase):
        return _read(phrase, _period(date(year, 1, 1), date(year, 12, 31)), explicit=False)
    in_range = "-" in (phrase.sentence.gap(phrase.first), phrase.sentence.gap(phrase.last + 1))
    if (phrase.follows(r"at|\d+") or phrase.precedes(r"\d+")) and not in_range:
        return None
    return _read(phrase, _on_day(phrase), explicit=False)


def find(sentence: Sentence) -> Iterable[Candidate]:
    if not (sentence.has_numeral or _CUE.search(sentence.line)):
        return ()
    found = list(_grammar.find(sentence))
    # The longest that ends at each place.
    by_end = {each.end: each for each in sorted(found, key=lambda each: -each.start) if each.explicit}
    ranges = (each for each in _UNTIL_WEEKDAY.finditer(sentence.text) if each.start() in by_end)
    return [*(_end_of_range(each, by_end[each.start()], by_end) for each in ranges), *found]


def _end_of_range(until: re.Match[str], start: Candidate, by_end: dict[int, Candidate]) -> Candidate:
    """In "monday to friday", it is most likely the Friday after that Monday."""
    following = relativedelta(days=1, weekday=words.weekday_of(until["weekday"].lower()))
    readings = list(by_end[until.end()].readings) if until.end() in by_end else []
    for day, weight in start.readings:
        with suppress(OverflowError):
            readings.append(((date.fromisoformat(day) + following).isoformat(), 3 * weight))
    return Candidate(*until.span("weekday"), readings, explicit=True)
