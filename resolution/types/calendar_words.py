"""The parts of a date as they are said, and which day they mean when the year or the month is left out."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date

from dateutil.relativedelta import relativedelta

from .grammar import MERIDIEM, MONTH, MONTHS, UNIT, Phrase

type Dates = list[tuple[date, float]]

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
STEPS = {"this": 0, "the": 0, "current": 0, "coming": 1, "upcoming": 1, "next": 1, "following": 1}
STEPS |= {"last": -1, "past": -1, "previous": -1}
STEP = rf"(?:the |this )?(?P<step>{'|'.join(STEPS)})"
STEPS |= {"after next": 2, "before last": -2}
BEYOND = r"(?P<beyond>after next|before last)"

WEEKDAY = rf"(?P<weekday>(?:{'|'.join(_WEEKDAYS)})s?|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)"
NO_QUANTITY = rf"(?! (?:{MERIDIEM}|{UNIT}(?<! night)) )"
NTH = r"(?:3[01]|[12]\d|0?[1-9])th|second"
DAY = rf"(?P<day>{NTH}|(?:3[01]|[12]\d|0?[1-9]){NO_QUANTITY})"
YEAR = r"(?P<year>(?:19|20)(?:\d\d| \d\d| oh? \d)|(?:this|next|last) year)"
IN_YEAR = rf"(?:(?: of| in)? {YEAR}{NO_QUANTITY})?"
# Below 25, two digits would more likely be an hour.
SHORT_YEAR = rf"(?P<short>2[5-9]|[3-9]\d|oh? \d|0\d){NO_QUANTITY}(?! \d+ )"
OF_MONTH = rf"(?:(?:{STEP} )?(?P<month>{MONTH}){IN_YEAR}|(?:the )?(?P<months>{'|'.join(STEPS)}|every|each) month)"

# Of these words, the last before a date says whether it lies behind or ahead.
_LOOKS_BACK = dict.fromkeys(("did", "was", "were", "since", "spent", "paid", "sent", "bought", "happened"), True)
_LOOKS_BACK |= dict.fromkeys(("born", "birth", "charged", "received", "ordered", "went", "missed", "arrived"), True)
_LOOKS_BACK |= dict.fromkeys(("will", "can", "could", "would", "want", "need", "for", "until", "due", "by"), False)
_LOOKS_BACK |= dict.fromkeys(("hoping", "wondering", "thinking", "going", "planning", "remind", "book"), False)


def weekday_of(name: str) -> int:
    return [weekday[:3] for weekday in _WEEKDAYS].index(name[:3])


def day_of(phrase: Phrase) -> int:
    return 2 if phrase["day"] == "second" else int(phrase["day"].removesuffix("th"))


def year_of(phrase: Phrase) -> int | None:
    text, this_year = phrase["year"] or phrase["short"], phrase.sentence.now.year
    if not text:
        return None
    if text.endswith("year"):
        return this_year + STEPS[text.split()[0]]
    year, latest = int(re.sub("oh?", "0", text).replace(" ", "")), this_year + 10
    return year if year >= 100 else latest - (latest - year) % 100


def looks_back(phrase: Phrase) -> bool:
    words = phrase.sentence.texts[max(0, phrase.first - 12) : phrase.first]
    return next((_LOOKS_BACK[word] for word in reversed(words) if word in _LOOKS_BACK), False)


def _existing[T](pick: Callable[[T], date], choices: Iterable[T]) -> Iterator[date]:
    for choice in choices:
        with suppress(ValueError):  # not every month has a 31st
            yield pick(choice)


def nearest(phrase: Phrase, occurrence: Callable[[int], date], reach: int = 1) -> Dates:
    """The next of a recurring date, or the last in a sentence about the past. The other, if nearer, comes second."""
    today, step = phrase.today, STEPS.get(phrase["step"], 0)
    days = list(_existing(occurrence, range(-reach, reach + 1)))
    coming = [day for day in days if day > today or (day == today and not step)][:1]
    gone = [day for day in days if day < today or (day == today and not step)][-1:]
    best, other = (gone, coming) if step < 0 or (not step and looks_back(phrase)) else (coming, gone)
    nearer = [day for day in other if best and not phrase["step"] and abs(day - today) < abs(best[0] - today)]
    return [(day, 0.85) for day in best] + [(day, 0.15) for day in nearer]


def in_year(phrase: Phrase, pick: Callable[[int], date]) -> Dates:
    """`pick` gets the year that the phrase names, or the years around today."""
    if year := year_of(phrase):
        return [(day, 1) for day in _existing(pick, [year])]
    return nearest(phrase, lambda years: pick(phrase.today.year + years), reach=4)  # as far as a leap year


def in_month(phrase: Phrase, pick: Callable[[date], date]) -> Dates:
    """`pick` gets the first day of the month that the phrase names, or of the months around today."""
    first = phrase.today.replace(day=1)
    if phrase["month"]:
        month = [name[:3] for name in MONTHS].index(phrase["month"][:3]) + 1
        return in_year(phrase, lambda year: pick(date(year, month, 1)))
    if phrase["months"] not in ("", "the", "every", "each"):
        return [(day, 1) for day in _existing(pick, [first + relativedelta(months=STEPS[phrase["months"]])])]
    return nearest(phrase, lambda months: pick(first + relativedelta(months=months)), reach=2)
