"""Gathers a Rasa project's lookup tables, synonyms and regular expressions, and hands them to its rows."""

import json
from itertools import batched
from math import ceil
from pathlib import Path

from .. import limits
from ..corpus.rows import shown
from ..corpus.slot_lists import SlotLists, checked_pattern, checked_spelling, checked_value
from ..errors import InputError
from ..findings import Findings
from .reader import Row

KINDS = ("synonym", "regex", "lookup")


class RasaLists:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._entries: list[SlotLists] = []
        self._synonyms: dict[str, str] = {}

    def add(self, kind: str, name: str, example: str, file: Path, line: int) -> None:
        """One example of a block. Raises InputError with the cause alone."""
        if kind == "regex":
            self._entries.append(SlotLists(patterns={name: (checked_pattern(example),)}))
        elif (spelling := _spoken(example)) is None:
            self._findings.note(f"A {kind} entry that is too long or has no word was left out", file, line)
        elif kind == "lookup":
            self._entries.append(SlotLists(names={name: {spelling: ()}}))
        else:
            if self._synonyms.get(spelling, name) != name:
                self._findings.note(f"{shown(spelling)} is a synonym of two values; the later one holds", file, line)
            self._synonyms[spelling] = name

    def attach(self, rows: list[Row]) -> None:
        """Puts the lists in the first row, or in as many as it takes for each to fit a line of JSON."""
        synonyms = _inline_synonyms(rows) | self._synonyms
        entries = [*self._entries, *(SlotLists(synonyms={spelling: value}) for spelling, value in synonyms.items())]
        if entries and rows:
            size = len(json.dumps(SlotLists.merged(entries).to_json()))
            parts = min(len(rows), ceil(10 * size / limits.LINE_BYTES))  # a tenth, as entries differ in length
            for row, part in zip(rows, batched(entries, ceil(len(entries) / parts), strict=False), strict=False):
                row.fields["lists"] = SlotLists.merged(part).to_json()


def _inline_synonyms(rows: list[Row]) -> dict[str, str]:
    """An entity's `value` is a synonym too, unless another example gives the same words another value."""
    values: dict[str, set[str | None]] = {}
    for row in rows:
        for slot in row.fields["slots"]:
            if "resolved" in slot and (spelling := _spoken(row.fields["transcript"][slot["start"] : slot["end"]])):
                values.setdefault(spelling, set()).add(_as_value(slot["resolved"]))
    return {spelling: value for spelling, (value, *others) in values.items() if value and not others}


def _spoken(text: str) -> str | None:
    try:
        return checked_spelling(text)
    except InputError:
        return None


def _as_value(resolved: object) -> str | None:
    try:
        return checked_value(resolved)
    except InputError:
        return None
