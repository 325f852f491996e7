"""CSV and TSV, as spreadsheets save them. Several rows of one id are its hypotheses."""

import csv
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .. import limits
from ..corpus.rows import hypothesis_from_row, shown
from ..errors import InputError
from ..findings import Findings
from ..text.typed_numbers import typed_number
from . import inline_slots
from .reader import Row
from .table_header import Header, find_header
from .table_records import body_rows

EXTENSIONS = (".csv", ".tsv")
DEFAULT_RELEASE = "asr"
_COPIED = ("id", "group", "audio", "domain", "intent")
_FORMULA_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|NUM|NULL|DIV/0|ERROR|SPILL)!)")


@dataclass
class _Entry:
    """An utterance's first row, and the hypotheses of all its rows with their ranks."""

    line: int
    cells: dict[str, str]
    heard: list[tuple[float, dict[str, Any]]] = field(default_factory=list)


def matches(path: Path, opening: str) -> bool:
    return path.is_file()


def read(path: Path, findings: Findings, columns: Mapping[str, str] | None = None) -> Iterator[Row]:
    # The csv module's own limit is lower than a line's, and is only to be had process-wide.
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
    header = find_header(path, columns or {})
    entries: dict[str, _Entry] = {}
    for line, cells in body_rows(path, header, findings):
        with findings.at(path, line):
            named = _named(cells, header, findings)
            entry = _Entry(line, named)
            if gathered := bool(named.get("id") and "hypothesis" in named):
                entry = entries.setdefault(named["id"], entry)
            _add(entry, named)
            if not gathered:
                yield _row(path, entry, findings)
    for entry in entries.values():
        with findings.at(path, entry.line):
            yield _row(path, entry, findings)


def _named(cells: list[str], header: Header, findings: Findings) -> dict[str, str]:
    last_named = max(position for position, name in enumerate(header.names) if name)
    if len(cells) > header.width or any(cells[last_named + 1 :]):
        raise InputError(
            f"the row has {len(cells):,} cells, but the header names {last_named + 1:,} columns; "
            f"a text or number that holds {shown(header.separator)} needs quotation marks around it"
        )
    for position, cell in enumerate(cells):
        if cell and position not in header.positions.values():
            findings.unused(f"column {shown(header.names[position]) if header.names[position] else position + 1}")
    named = {name: cells[position] if position < len(cells) else "" for name, position in header.positions.items()}
    for name, cell in named.items():
        if _FORMULA_ERROR.fullmatch(cell):
            raise InputError(f"the {name} is {cell}, which is a spreadsheet's error")
    return named


def _add(entry: _Entry, named: dict[str, str]) -> None:
    """Later rows of an id may leave blank, but not contradict, what its first row says."""
    for name in ("text", *_COPIED):
        if (cell := named.get(name)) and (first := entry.cells[name] or cell) != cell:
            raise InputError(
                f"id {shown(named['id'])} has the {name} {shown(cell)} here, but {shown(first)} in line {entry.line}; "
                "the rows of one id are the hypotheses of one utterance"
            )
        if cell:
            entry.cells[name] = cell
    confidence = typed_number(named.get("confidence", ""), "confidence")
    if named.get("hypothesis") or named.get("release") or confidence is not None:
        release = named.get("release", DEFAULT_RELEASE)
        hypothesis = {"release": release, "text": named["hypothesis"], "confidence": confidence}
        hypothesis_from_row(hypothesis)  # Now, while its own line is known.
        rank = typed_number(named.get("rank", ""), "rank")
        entry.heard.append((float("inf") if rank is None else rank, hypothesis))


def _row(path: Path, entry: _Entry, findings: Findings) -> Row:
    for name in ("text", "intent"):
        if not entry.cells[name]:
            advice = "; a further hypothesis needs its utterance's id" if name == "text" and entry.heard else ""
            raise InputError(f"the row has no {name}{advice}")
    fields = inline_slots.unmark(entry.cells["text"], inline_slots.ANY, findings, path, entry.line)
    fields |= {name: entry.cells.get(name) for name in _COPIED}
    fields["asr"] = [hypothesis for _, hypothesis in sorted(entry.heard, key=lambda ranked: ranked[0])]
    return Row(path, entry.line, fields)
