"""Calendar dates: "May 9th", "03/04/2027", "next friday", "a week from tomorrow", "christmas eve"."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import FR, MO, SU, TH, relativedelta, weekdays

from . import duration
from .grammar import MERIDIEM, MONTH, MONTHS, UNIT, Candidate, Grammar, Phrase
from .sentence import Sentence

_grammar = Grammar()

type _Dates = list[tuple[date, float]]

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NAMED_DAYS = {"today": 0, "tonight": 0, "tomorrow": 1, "yesterday": -1, "last night": -1}
_NAMED_DAYS |= {f"this {part}": 0 for part in ("morning", "afternoon", "evening")}
_STEPS = {"this": 0, "the": 0, "current": 0, "next": 1, "following": 1, "coming": 1, "upcoming": 1}
_STEPS |= {"last": -1, "past": -1, "previous": -1, "after next": 2, "before last": -2}
_HOLIDAYS = {
    "new years? eve": relativedelta(month=12, day=31),
    "new years?(?: day)?": relativedelta(month=1, day=1),
    "(?:st |saint )?valentines(?: day)?": relativedelta(month=2, day=14),
    "(?:st|saint) patricks day": relativedelta(month=3, day=17),
    "memorial day": relativedelta(month=5, day=31, weekday=MO(-1)),
    "independence day": relativedelta(month=7, day=4),
    "labou?r day": relativedelta(month=9, day=1, weekday=MO),
    "halloween": relativedelta(month=10, day=31),
    "veterans day": relativedelta(month=11, day=11),
    "thanksgiving(?: day)?": relativedelta(month=11, day=1, weekday=TH(4)),
    "black friday": relativedelta(month=11, day=23, weekday=FR),
    "(?:christmas|xmas) eve": relativedelta(month=12, day=24),
    "(?:christmas|xmas)(?: day)?": relativedelta(month=12, day=25),
    "boxing day": relativedelta(month=12, day=26),
}
_FROM_EASTER = {"good friday": -2, "easter monday": 1, "easter(?: sunday| day)?": 0}
# Words that put a date with no year in the past.
_PAST = {"did", "was", "were", "since", "spent", "paid", "sent", "bought", "happened", "born", "birth", "charged"}
_PAST |= {"received", "made", "ordered", "went", "missed", "came", "arrived", "got"}

_WEEKDAY = rf"(?P<weekday>(?:{'|'.join(_WEEKDAYS)})s?|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)"
_STEP = r"(?:the |this )?(?P<step>this|the|current|next|following|coming|upcoming|last|past|previous)"
_BEYOND = r"(?P<beyond>after next|before last)"
_DAY = rf"(?P<day>(?:3[01]|[12]\d|0?[1-9])(?:th)?|second)(?! (?:{MERIDIEM}|{UNIT}(?<! night)) )"
_NTH = r"(?P<day>(?:3[01]|[12]\d|[1-9])th|second)"
_YEAR = r"(?P<year>(?:19|20)(?:\d\d| \d\d| (?:oh|o) \d)|(?:this|next|last) year)"
_IN_YEAR = rf"(?:(?: of| in)? {_YEAR}(?! (?:{MERIDIEM}|{UNIT}) ))?"
_SHORT_YEAR = rf"(?: (?P<short>[3-9]\d|(?:oh|o) \d)(?! (?:{MERIDIEM}|{UNIT}|\d+) ))?"
_OF_MONTH = rf"(?:(?:{_STEP} )?(?P<month>{MONTH}){_IN_YEAR}|(?:the )?(?P<months>this|the|next|following|last) month)"
_ON_WEEKDAY = rf"(?:(?:this |next )?{_WEEKDAY} )?"
_SHIFT = re.compile(
    rf" (?:{duration.LENGTH}|(?:the )?(?P<unit>day|night|week)|(?:the )?{_WEEKDAY}) (?P<way>from|after|before|on)(?= $)"
)
_CUES = {
    *MONTH[3:-1].split("|"),
    "sep",
    "sept",
    *_NAMED_DAYS,
    *duration.CUES,
    "morning",
    "afternoon",
    "evening",
    "weekend",
}
_CUE = re.compile(
    r"day|easter|mas |valentine|halloween|giving|tomorrow|tonight|weekend| (?:mon|tue|wed|thu|fri|sat|sun)"
)


def _read(phrase: Phrase, dates: _Dates, explicit: object = True) -> Candidate | None:
    """Takes in what shifts the date, as in "two days before christmas" and "the day after tomorrow"."""
    sentence, start = phrase.sentence, phrase.match.start()
    if phrase.before in ("from", "after", "before", "on") and (
        shift := _SHIFT.search(sentence.line, max(0, start - 60), start + 1)
    ):
        sign = -1 if shift["way"] == "before" else 1
        step = _step(duration.amounts(shift["length"] or f"1 {shift['unit'] or 'day'}")) * sign
        # "for three nights from friday" is a stay that starts on Friday.
        is_stay = sentence.word(sentence.word_after_space[shift.start()] - 1) == "for" and shift["way"] in (
            "from",
            "on",
        )
        is_stay = (
            is_stay and not re.fullmatch(r"(?:a|\d) weeks?", shift["length"] or "") and "tod" not in phrase.match[0]
        )
        if shift["weekday"]:
            step = (
                step + relativedelta(weekday=weekdays[_weekday(shift["weekday"])](sign))
                if shift["way"] in ("after", "before")
                else relativedelta()
            )
        if step and not is_stay and (shift["way"] != "on" or shift["length"] in ("a week", "a fortnight")):
            dates, explicit = [(day + step, weight) for day, weight in dates], True
            phrase.first = sentence.word_after_space[shift.start()]
    return phrase.read_as([(day.isoformat(), weight) for day, weight in dates], explicit) if dates else None


def _step(amounts: dict[str, float]) -> relativedelta:
    """Months and years are those of the calendar, and what is less than a day counts for nothing."""
    months, part = divmod(amounts.pop("month", 0) + 12 * (amounts.pop("year", 0) + 10 * amounts.pop("decade", 0)), 1)
    return relativedelta(months=int(months), days=int(30 * part + duration.seconds(amounts) / duration.DAY))


def _weekday(name: str) -> int:
    return next(index for index, weekday in enumerate(_WEEKDAYS) if weekday[:3] == name[:3])


def _month(name: str) -> int:
    return next(index for index, month in enumerate(MONTHS, 1) if month[:3] == name[:3])


def _day(phrase: Phrase) -> int:
    return 2 if phrase["day"] == "second" else int(phrase["day"].removesuffix("th"))


def _year(phrase: Phrase) -> int | None:
    text, this_year = phrase["year"] or phrase["short"], phrase.sentence.now.year
    if text.endswith("year"):
        return this_year + _STEPS[text.split()[0]]
    if not text:
        return None
    year = int(re.sub("oh?", "0", text).replace(" ", ""))
    return year if year >= 100 else this_year + 10 - (this_year + 10 - year) % 100


def _nearest(phrase: Phrase, nth: Callable[[int], date], reach: int = 1) -> _Dates:
    """The next of a recurring date, or the last in a sentence about the past. The other, if nearer, comes second."""
    today, dates = phrase.sentence.now.date(), []
    for index in range(-reach, reach + 1):
        with suppress(ValueError):  # not every month has a 31st
            dates.append(nth(index))
    step = _STEPS.get(phrase["step"], 0)
    coming = [day for day in dates if day > today or (day == today and not step)][:1]
    gone = [day for day in dates if day < today or (day == today and not step)][-1:]
    looks_back = step < 0 or (not step and not phrase.sentence.vocabulary.isdisjoint(_PAST))
    best, other = (gone, coming) if looks_back else (coming, gone)
    nearer = [day for day in other if best and not phrase["step"] and abs(day - today) < abs(best[0] - today)]
    return [(day, 0.85) for day in best] + [(day, 0.15) for day in nearer]


def _yearly(phrase: Phrase, in_year: Callable[[int], date]) -> _Dates:
    if year := _year(phrase):
        return [(in_year(year), 1)]
    return _nearest(phrase, lambda years: in_year(phrase.sentence.now.year + years), reach=4)  # to the next leap year


def _in_month(phrase: Phrase, pick: Callable[[date], date]) -> _Dates:
    """`pick` gets the first day of the month that the phrase names, or of the months around today."""
    first = phrase.sentence.now.date().replace(day=1)
    if phrase["month"]:
        return _yearly(phrase, lambda year: pick(date(year, _month(phrase["month"]), 1)))
    if phrase["months"] not in ("", "the"):
        return [(pick(first + relativedelta(months=_STEPS[phrase["months"]])), 1)]
    return _nearest(phrase, lambda months: pick(first + relativedelta(months=months)), reach=2)


@_grammar.rule(
    rf"{_ON_WEEKDAY}(?:{_STEP} )?(?P<month>{MONTH}) (?:the )?{_DAY}{_IN_YEAR}{_SHORT_YEAR}",
    rf"{_ON_WEEKDAY}(?P<the>the )?{_DAY}(?: day)? (?P<of>of |in )?{_OF_MONTH}{_SHORT_YEAR}",
    rf"(?P<months>this|next|last) month (?:on )?the {_NTH}",
    rf"{_ON_WEEKDAY}(?P<the>the )?{_NTH}",
)
def _day_of_month(phrase: Phrase) -> Candidate | None:
    is_ordinal = not phrase["day"].isdigit()
    if (
        phrase["month"]
        and phrase["day"] in ("19", "20")
        and re.fullmatch(r"\d\d|oh", phrase["short"][:2] or phrase.after)
        and not phrase["year"]
    ):
        return None  # "may twenty twenty seven" is a month and its year
    if phrase["months"] and not is_ordinal and phrase["of"] != "of ":
        return None
    dates = _in_month(phrase, lambda first: first.replace(day=_day(phrase)))
    if phrase["weekday"]:
        weekday = _weekday(phrase["weekday"])
        dates = [(day, weight * (10 if day.weekday() == weekday else 1)) for day, weight in dates]
    if phrase["month"] or phrase["months"]:
        is_verb = (
            phrase["month"] == "may"
            and phrase.after in ("be", "i", "have", "not", "need")
            and not phrase["of"]
            and phrase.match[0].endswith("may")
        )
        return _read(phrase, dates, not is_verb)
    # "on the fifth", but not "on the fifth floor"
    ends = phrase.after in (
        "",
        "at",
        "please",
        "to",
        "and",
        "for",
        "from",
        "or",
        "in",
        "instead",
    ) or phrase.sentence.pauses_before(phrase.last + 1)
    introduced = phrase["the"] and phrase.before in (
        "on",
        "by",
        "until",
        "till",
        "before",
        "after",
        "since",
        "for",
        "from",
    )
    return _read(phrase, dates, phrase["weekday"] or (introduced and ends))


@_grammar.rule(
    r"(?P<year>\d{4})[-/. ](?P<a>[01]?\d)[-/. ](?P<b>[0-3]?\d)",
    r"(?P<a>\d\d?)(?P<mark>[-/.]| slash | dash )(?P<b>\d\d?)(?:(?P=mark)(?P<year>\d{4}|(?:(?:19|20) )?\d\d))?",
    rf"(?P<a>(?:oh |0 )?\d|\d\d) (?P<b>(?:oh |0 )?\d|\d\d) (?:{_YEAR}|(?P<short>[3-9]\d))",
)
def _in_numbers(phrase: Phrase) -> Candidate | None:
    if phrase["mark"] == "." and not phrase["year"]:
        return None
    a, b = (int(phrase[name].split()[-1]) for name in "ab")
    year_first = phrase.match.start("year") == phrase.match.start() + 1
    month_first = 1 if year_first else 0.4 if phrase["mark"] == "." else 0.6
    dates: _Dates = []
    for month, day, weight in ((a, b, month_first), (b, a, 1 - month_first)):
        with suppress(ValueError):
            found = _yearly(phrase, lambda year: date(year, month, day))  # noqa: B023
            dates += [(day, weight) for day, _ in found[:1] if weight]
    whole = phrase["year"] and (phrase["mark"] or " " not in phrase.written)
    return _read(
        phrase,
        dates,
        whole or phrase.before in ("on", "by", "until", "due") or (phrase["mark"] and len(phrase.written) == 5),
    )


@_grammar.rule(rf"(?P<name>{'|'.join(_NAMED_DAYS)})s?(?: (?P<week>week)(?! end))?")
def _named_day(phrase: Phrase) -> Candidate | None:
    days = _NAMED_DAYS[phrase["name"]] + (7 if phrase["week"] else 0)
    return _read(phrase, [(phrase.sentence.now.date() + timedelta(days), 1)])


@_grammar.rule(
    rf"(?:{_STEP} )?{_WEEKDAY}"
    rf"(?: {_BEYOND}| (?:of |in )?(?:the )?(?P<week>this|next|last|following) week| (?P<later>week))?",
    rf"(?P<week>this|next|last) weeks? (?:on )?{_WEEKDAY}",
)
def _day_of_week(phrase: Phrase) -> Candidate | None:
    today = phrase.sentence.now.date()
    this_week = today + timedelta(_weekday(phrase["weekday"]) - today.weekday())

    def week(step: int) -> date:
        return this_week + timedelta(weeks=step)

    coming, gone = week(this_week <= today), week(-(this_week >= today))
    if phrase["week"]:
        dates = [(week(_STEPS[phrase["week"]]), 1.0)]
    elif phrase["beyond"] == "after next" or phrase["later"]:
        dates = [(coming + timedelta(7), 1)]
    elif phrase["beyond"]:
        dates = [(gone - timedelta(7), 1)]
    elif phrase["step"] in ("next", "following"):  # speakers differ on whether it can be in this week
        dates = [(week(1), 0.55), (coming, 0.45)]
    elif phrase["step"] == "last":
        dates = [(gone, 0.65), (week(-1), 0.35)]
    elif this_week == today and phrase["step"] in ("", "the"):
        dates = [(coming if phrase.sentence.vocabulary.isdisjoint(_PAST) else gone, 0.6), (today, 0.4)]
    else:
        dates = _nearest(phrase, week)
    ordinary = phrase["weekday"] in ("sat", "sun", "wed", "mon") and phrase["step"] in ("", "the")
    return _read(phrase, dates, not ordinary)


@_grammar.rule(rf"(?:the )?(?P<day>[1-5]th|second|last) {_WEEKDAY} (?:of|in) {_OF_MONTH}")
def _weekday_of_month(phrase: Phrase) -> Candidate | None:
    weekday = weekdays[_weekday(phrase["weekday"])]
    step = (
        relativedelta(day=31, weekday=weekday(-1))
        if phrase["day"] == "last"
        else relativedelta(weekday=weekday(_day(phrase)))
    )
    return _read(phrase, _in_month(phrase, lambda first: first + step))


@_grammar.rule(rf"(?:(?:the )?(?P<edge>end|last day|start|beginning|middle|mid)(?: of)? )?{_OF_MONTH}")
def _month_as_a_whole(phrase: Phrase) -> Candidate | None:
    if phrase["edge"]:
        day = {"end": 31, "last day": 31, "middle": 15, "mid": 15}.get(phrase["edge"], 1)
        return _read(phrase, _in_month(phrase, lambda first: first + relativedelta(day=day)))
    if not phrase["month"]:
        return None
    # The month that has begun is still this one, unless it is called the next or the last.
    today = phrase.sentence.now.date()
    dates = _in_month(phrase, lambda first: today if first == today.replace(day=1) else first)[:1]
    first = dates[0][0].replace(day=1)
    is_word = phrase["month"] in ("march", "april", "may", "june", "august") or phrase["month"] not in MONTHS
    explicit = (
        not is_word
        or phrase["year"]
        or phrase["step"] in ("next", "last")
        or phrase.before in ("in", "until", "since", "during")
    )
    return _read(phrase, [(first, 0.6), (first + relativedelta(day=31), 0.4)], explicit)


@_grammar.rule(
    rf"(?:(?:the )?(?P<edge>end|start|beginning) of )?(?:{_STEP} |(?<=of ))"
    rf"(?P<unit>week ?end|week|month|year)s?(?: {_BEYOND})?"
)
def _period(phrase: Phrase) -> Candidate | None:
    """A week, month or year is its first day, with another that may be meant."""
    today, unit = phrase.sentence.now.date(), phrase["unit"]
    steps = _STEPS[phrase["beyond"] or phrase["step"] or "this"]
    monday = today + timedelta(7 * steps - today.weekday())
    if unit.endswith("end"):
        saturday = (
            monday + timedelta(5) if phrase["step"] not in ("coming", "upcoming") else today + relativedelta(weekday=5)
        )
        return _read(phrase, [(saturday, 0.6), (saturday + relativedelta(weekday=SU), 0.4)])
    same_day = today + relativedelta(**{f"{unit}s": steps})
    first = {"week": monday, "month": same_day.replace(day=1), "year": date(same_day.year, 1, 1)}[unit]
    last = first + relativedelta(**{f"{unit}s": 1}, days=-1)
    if phrase["edge"] == "end":
        return _read(phrase, [(last - timedelta(2), 0.6), (last, 0.4)] if unit == "week" else [(last, 1)])
    if phrase["edge"]:
        return _read(phrase, [(first, 1)])
    named = phrase["beyond"] or phrase["step"] not in ("", "the")
    return _read(phrase, [(first, 0.55), (same_day if steps else last, 0.45)]) if named else None


@_grammar.rule(rf"{duration.LENGTH}(?: (?P<way>from (?:right )?now|later|ago|back|time|hence))?")
def _from_today(phrase: Phrase) -> Candidate | None:
    amounts = duration.amounts(phrase["length"])
    seconds = duration.seconds(amounts)
    sign = -1 if phrase["way"] in ("ago", "back") else 1
    if seconds < duration.DAY:
        return None
    day = phrase.sentence.now.date() + _step(amounts) * sign
    return _read(phrase, [(day, 1)], phrase["way"] or phrase.before in ("in", "within"))


@_grammar.rule(rf"(?:(?P<step>this|next|last) )?(?P<name>{'|'.join([*_HOLIDAYS, *_FROM_EASTER])}){_IN_YEAR}")
def _holiday(phrase: Phrase) -> Candidate | None:
    name = next(name for name in [*_HOLIDAYS, *_FROM_EASTER] if re.fullmatch(name, phrase["name"]))

    def in_year(year: int) -> date:
        return date(year, 1, 1) + _HOLIDAYS[name] if name in _HOLIDAYS else easter(year) + timedelta(_FROM_EASTER[name])

    # "christmas songs" names no date.
    introduced = phrase.before in ("on", "by", "until", "till", "before", "after", "since") or not phrase.after
    return _read(
        phrase,
        _yearly(phrase, in_year)[:1],
        introduced or re.search(" (?:day|eve)|day$", phrase["name"]) or phrase["year"],
    )


@_grammar.rule(rf"(?P<day>3[01]|[12]\d|[1-9])(?! (?:{MERIDIEM}|{UNIT}) )")
def _bare_day(phrase: Phrase) -> Candidate | None:
    is_time = phrase.before == "at" or phrase.before.isdigit() or phrase.after.isdigit()
    return None if is_time else _read(phrase, _in_month(phrase, lambda first: first.replace(day=_day(phrase))), False)


def find(sentence: Sentence) -> Iterable[Candidate]:
    may_name_date = sentence.has_numeral or not sentence.vocabulary.isdisjoint(_CUES) or _CUE.search(sentence.line)
    return _grammar.find(sentence) if may_name_date else ()
