"""Numbers as they are typed into a cell or written under another locale."""

import math
import unicodedata

from ..corpus.rows import shown
from ..errors import InputError

_NOT_GIVEN = frozenset({"", "-", "na", "n/a", "nan", "null", "none"})


def typed_number(text: str, what: str) -> float | None:
    """For figures too small to have a thousands separator, so that a comma can only be a decimal one."""
    text = unicodedata.normalize("NFKC", text)
    if text.casefold() in _NOT_GIVEN:
        return None
    try:
        number = float(text.removesuffix("%").replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{what} {shown(text)} is not a number")
    return round(number / 100, 12) if text.endswith("%") else number
