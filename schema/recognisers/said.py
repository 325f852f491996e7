"""Gives rows their recordings by what was said in them, for formats such as Rasa's, whose rows have no ids."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from ..corpus.records import Record
from ..corpus.rows import shown, tidy
from ..errors import InputError
from ..findings import Findings
from ..text.files import filled_lines, require_readable
from ..text.words import words


def with_recordings(records: Sequence[Record], file: Path, findings: Findings) -> list[Record]:
    """Each line of `file` is a recording's name, then a tab or a space, then its transcript."""
    require_readable(file)
    rows: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for row, record in enumerate(records):
        rows[tuple(words(record.utterance.transcript))].append(row)
    recordings: dict[int, list[str]] = defaultdict(list)
    lines: dict[str, int] = {}
    for number, line in filled_lines(file):
        with findings.at(file, number):
            parts = line.strip().partition("\t") if "\t" in line.strip() else tidy(line).partition(" ")
            name, _, said = map(tidy, parts)
            if not said:
                raise InputError("write a recording's name, then a tab or a space, then what was said in it")
            if lines.setdefault(name, number) != number:
                raise InputError(f"{shown(name)} is already in line {lines[name]}")
            found = rows.get(tuple(words(said)), [])
            if len({records[row].utterance.intent for row in found}) == 1:
                recordings[found[0]].append(name)
            else:
                why = "has several intents" if found else "is in no labelled row"
                findings.note(f"Recordings are left out whose sentence {why}", file, number)
    if not (recordings or findings.faults):
        raise InputError(f"{file}: none of its sentences is that of a labelled row")
    return [
        record._replace(audio=tuple(dict.fromkeys([*record.audio, *recordings[row]])))
        for row, record in enumerate(records)
    ]
