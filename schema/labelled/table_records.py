"""Cuts a table into rows of cells, and tells a line break within a cell from a stray quotation mark."""

import csv
import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from ..corpus.rows import tidy
from ..findings import Findings
from ..text.files import text_lines
from .table_header import Header

type Lines = list[tuple[int, str]]

_ONE_WORD = re.compile(r"[^\W\d]([\w./#+-]*\w)?")


def body_rows(path: Path, header: Header, findings: Findings) -> Iterator[tuple[int, list[str]]]:
    """The rows below the header that hold anything, each with the line that it starts on."""
    for number, line in text_lines(path):
        if number == header.line:
            spaced = _is_spaced(line, header)
            break
        if line.strip(f'{header.separator}" '):
            findings.note("A line above the header was skipped", path, number)

    intents = cache(lambda: _intents(path, header))
    for lines, cells in _parsed(path, header):
        number = lines[0][0]
        if isinstance(cells, csv.Error):
            cause = f'unbalanced quotation marks ({cells}); quote the whole cell, and write " within it as ""'
            findings.fault(cause, path, number)
            continue
        if len(lines) > 1:
            if any(_is_row(line, header, spaced, intents) for line in _swallowed(lines, cells, header)):
                cause = f"a quotation mark here is closed only in line {lines[-1][0]}, which would merge those rows"
                findings.fault(f"{cause}; remove it, or the line break", path, number)
                continue
            findings.note("A cell in quotation marks runs over several lines, and was read as one", path, number)
        cells = [tidy(cell) for cell in cells]
        if number == header.line or not any(cells):
            continue
        if cells == header.names:
            findings.note("A repeat of the header was skipped", path, number)
        else:
            yield number, cells


def _parsed(path: Path, header: Header) -> Iterator[tuple[Lines, list[str] | csv.Error]]:
    """From the header on, each record with the lines that it takes up."""
    taken: Lines = []

    def lines() -> Iterator[str]:
        for number, line in text_lines(path):
            if number >= header.line:
                taken.append((number, line))
                yield f"{line}\n"

    reader = csv.reader(lines(), delimiter=header.separator, skipinitialspace=True, strict=True)
    while True:
        taken.clear()
        try:
            yield taken, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            # Many programs write TSV with no quoting at all, and the header has been read already.
            lenient = len(taken) == 1 and (header.separator == "\t" or taken[0][0] == header.line)
            yield taken, taken[0][1].split(header.separator) if lenient else error


def _intents(path: Path, header: Header) -> set[str]:
    at = header.positions["intent"]
    rows = (cells for _, cells in _parsed(path, header) if isinstance(cells, list))
    return {tidy(cells[at]) for cells in rows if len(cells) > at} - {""}


def _swallowed(lines: Lines, cells: list[str], header: Header) -> list[str]:
    """The lines whose intents the long cell would hold, if they were rows."""
    long_cell = next((position for position, cell in enumerate(cells) if "\n" in cell), 0)
    if long_cell < header.positions["intent"]:
        return [line for _, line in lines[:-1]]
    return [line.rstrip('"') for _, line in lines[1:]]


def _is_spaced(line: str, header: Header) -> bool:
    return any(cell[:1].isspace() for cell in line.split(header.separator)[1:])


def _is_row(line: str, header: Header, spaced: bool, intents: Callable[[], set[str]]) -> bool:
    """Prose has commas too, but with a space after them, and without an intent in its place."""
    cells = line.rstrip(f"{header.separator} ").split(header.separator)
    if not max(header.positions["text"], header.positions["intent"]) < len(cells) <= header.width:
        return False
    intent = tidy(cells[header.positions["intent"]])
    if '"' in intent or (_is_spaced(line, header) and not spaced):
        return False
    return header.separator != "," or bool(_ONE_WORD.fullmatch(intent)) or intent in intents()
