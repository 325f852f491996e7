"""The wrong answers, as a file that is safe to open in a spreadsheet."""

import csv
import re

import pandas as pd

# Where a spreadsheet would start a formula. Some split cells at semicolons, tabs or line breaks, whatever the quotes.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])""")


def errors_csv(failures: pd.DataFrame) -> str:
    """The byte-order mark is what makes Excel read UTF-8."""
    safe = failures.map(lambda cell: _FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell)
    return "\ufeff" + safe.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\r\n")
