"""The days that English speakers call by name. Where countries differ, the date is that of the United States."""

import re
from datetime import date, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import FR, MO, SU, TH, relativedelta

_FROM_NEW_YEAR = {
    "new year ?s? eve": relativedelta(month=12, day=31),
    "new year ?s?(?: day)?": relativedelta(month=1, day=1),
    "(?:martin luther king(?: jr)?|mlk) day": relativedelta(month=1, weekday=MO(3)),
    "(?:st |saint )?valentine ?s(?: day)?": relativedelta(month=2, day=14),
    "president ?s day": relativedelta(month=2, weekday=MO(3)),
    "(?:st|saint) patrick ?s day": relativedelta(month=3, day=17),
    "april fool ?s(?: day)?": relativedelta(month=4, day=1),
    "mother ?s day": relativedelta(month=5, weekday=SU(2)),
    "memorial day": relativedelta(month=5, day=31, weekday=MO(-1)),
    "father ?s day": relativedelta(month=6, weekday=SU(3)),
    "juneteenth": relativedelta(month=6, day=19),
    "independence day": relativedelta(month=7, day=4),
    "labou?r day": relativedelta(month=9, weekday=MO),
    "halloween": relativedelta(month=10, day=31),
    "veteran ?s day": relativedelta(month=11, day=11),
    "thanksgiving(?: day)?": relativedelta(month=11, weekday=TH(4)),
    "black friday": relativedelta(month=11, day=23, weekday=FR),
    "cyber monday": relativedelta(month=11, day=26, weekday=MO),
    "(?:christmas|xmas) eve": relativedelta(month=12, day=24),
    "(?:christmas|xmas)(?: day)?": relativedelta(month=12, day=25),
    "boxing day": relativedelta(month=12, day=26),
}
_FROM_EASTER = {"ash wednesday": -46, "palm sunday": -7, "good friday": -2, "holy saturday": -1, "easter monday": 1}
_FROM_EASTER |= {"easter(?: sunday| day)?": 0}
HOLIDAY = "|".join([*_FROM_NEW_YEAR, *_FROM_EASTER])


def holiday(words: str, year: int) -> date:
    """`words` match `HOLIDAY`."""
    name = next(name for name in [*_FROM_NEW_YEAR, *_FROM_EASTER] if re.fullmatch(name, words))
    if name in _FROM_EASTER:
        return easter(year) + timedelta(_FROM_EASTER[name])
    return date(year, 1, 1) + _FROM_NEW_YEAR[name]
