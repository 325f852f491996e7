"""Finds a table's separator and header, and which column holds which field."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..corpus.rows import shown, tidy
from ..errors import InputError
from ..text.files import text_lines

USUAL_NAMES = {
    "text": ("text", "utterance", "transcript", "sentence"),
    "intent": ("intent", "label", "category"),
    "domain": ("domain", "scenario"),
    "id": ("id", "utterance_id", "utt_id"),
    "group": ("group",),
    "audio": ("audio", "audio_file", "audio_filepath", "file", "file_name", "path", "wav"),
    "hypothesis": ("hypothesis",),
    "confidence": ("confidence",),
    "release": ("release",),
    "rank": ("rank",),
}
_REQUIRED = ("text", "intent")
_SEPARATORS = ",;\t|"
_LINES_SEARCHED = 50


class Header(NamedTuple):
    line: int
    separator: str
    names: list[str]
    positions: dict[str, int]
    # More than there are names, if every row ends in a separator and the header does not.
    width: int


def find_header(path: Path, columns: Mapping[str, str]) -> Header:
    """The first line that names a text and an intent column, under any separator."""
    chosen = _chosen(columns)
    lines = [f"{line}\n" for _, line in islice(text_lines(path), _LINES_SEARCHED)]
    if not (starts := [start for start, line in enumerate(lines) if line.strip()]):
        raise InputError(f"{path} has no rows")
    readings = [(start + 1, mark, next(_rows(lines[start:], mark), [])) for start in starts for mark in _SEPARATORS]

    def required_found(names: list[str]) -> int:
        candidates = _candidates(names, chosen)
        return sum(bool(candidates[field]) for field in _REQUIRED)

    # With no header in sight, the message is about the line most like one.
    line, separator, names = max(readings, key=lambda each: (required_found(each[2]), len(each[2]) > 1))
    try:
        positions = _positions(names, chosen)
    except InputError as error:
        raise InputError.at(path, line, str(error)) from None
    below = [len(cells) for cells in _rows(lines[line - 1 :], separator) if any(cells)][1:]
    return Header(line, separator, names, positions, max(len(names), min(below, default=0)))


def _chosen(columns: Mapping[str, str]) -> dict[str, str]:
    fields = {_folded(name): field for field, names in USUAL_NAMES.items() for name in names}
    for name in columns:
        if _folded(name) not in fields:
            raise InputError(f"--column: {shown(name)} is not a field; choose from {', '.join(USUAL_NAMES)}")
    return {fields[_folded(name)]: header for name, header in columns.items()}


def _candidates(names: list[str], chosen: dict[str, str]) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for position, name in enumerate(names):
        if name:
            places.setdefault(_folded(name), []).append(position)
    candidates = {field: places.pop(_folded(header), []) for field, header in chosen.items()}
    for field, usual in USUAL_NAMES.items():
        # Beside an "intent" column, a "category" or "label" is something else.
        usual = (field,) if field in ("intent", "id") and field in places else usual
        candidates.setdefault(field, sorted(position for name in usual for position in places.get(_folded(name), [])))
    return candidates


def _positions(names: list[str], chosen: dict[str, str]) -> dict[str, int]:
    candidates = _candidates(names, chosen)
    listed = ", ".join(map(shown, names[:20]))
    for field, found in candidates.items():
        if len(found) > 1:
            both = " and ".join(shown(names[position]) for position in found[:2])
            raise InputError(f"{both} could both be the {field}; rename one, or choose with --column {field}=HEADER")
        if not found and chosen.get(field):
            raise InputError(f"no column {shown(chosen[field])} for the {field}; this line has {listed}")
        if not found and field in _REQUIRED:
            raise InputError(
                f"no {field} column; this line has {listed}. The table needs a header row that calls it one of "
                f"{', '.join(USUAL_NAMES[field])}, or name it with --column {field}=HEADER"
            )
    ignored = () if candidates["hypothesis"] else ("confidence", "release", "rank")
    return {field: found[0] for field, found in candidates.items() if found and field not in ignored}


def _rows(lines: list[str], separator: str) -> Iterator[list[str]]:
    with suppress(csv.Error):  # an open quotation mark has made a cell too long
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            yield [tidy(cell) for cell in cells]


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", name).casefold())
