"""SLURP's JSON lines, and those of MASSIVE, which was made from it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..corpus.jsonl import JSON_EXTENSIONS
from ..corpus.rows import optional_label, required_text, shown, tidy
from ..corpus.splits import SPLITS
from ..errors import InputError
from ..findings import Findings
from . import inline_slots
from .native import json_rows
from .reader import Row

EXTENSIONS = JSON_EXTENSIONS
OWN_KEYS = ("slurp_id", "sentence_annotation", "utt")
_SLURP_KEYS = ("slurp_id", "sentence", "sentence_annotation")
_MASSIVE_KEYS = ("id", "utt", "annot_utt")


def matches(path: Path, opening: str) -> bool:
    return opening.startswith("{") and '"transcript":' not in opening and any(f'"{key}"' in opening for key in OWN_KEYS)


def read(path: Path, findings: Findings) -> Iterator[Row]:
    for row in json_rows(path, findings):
        with findings.at(path, row.line):
            yield converted(row, findings)


def converted(row: Row, findings: Findings) -> Row:
    given = row.fields
    id_key, text_key, marked_key = keys = _MASSIVE_KEYS if given.keys() & _MASSIVE_KEYS[1:] else _SLURP_KEYS
    for key in sorted(given.keys() - {*keys, "scenario", "action", "intent", "partition", "recordings"}):
        findings.unused(f"key {shown(key)}")

    text = tidy(required_text(given, text_key, "the row"))
    fields: dict[str, Any] = {"transcript": text}
    if given.get(marked_key):
        marked = required_text(given, marked_key, "the row")
        fields = inline_slots.unmark(marked, inline_slots.ANY, findings, row.file, row.line)
        if not _move_slots(fields, text):
            findings.note(f'The words of "{marked_key}" were used where "{text_key}" has others', row.file, row.line)
    fields |= {"id": given.get(id_key), "domain": given.get("scenario"), "intent": given.get("intent")}
    if (scenario := optional_label(given, "scenario")) and (action := optional_label(given, "action")):
        # In one row of seventy, SLURP's "intent" is the bare action or an outdated label.
        fields["intent"] = f"{scenario}_{action}"
        if given.get("intent") not in (None, fields["intent"]):
            findings.note('The scenario and action were used where "intent" differs from them', row.file, row.line)

    split = (optional_label(given, "partition") or "").lower().replace("validation", "dev")
    if split and split not in SPLITS:
        raise InputError(f'"partition" is {shown(given["partition"])}, not train, dev or test')
    recordings = given.get("recordings") or []
    if not (isinstance(recordings, list) and all(isinstance(recording, dict) for recording in recordings)):
        raise InputError('"recordings" must be a list of JSON objects')
    files = tuple(required_text(recording, "file", "a recording") for recording in recordings)
    return Row(row.file, row.line, fields, split, files)


def _move_slots(fields: dict[str, Any], text: str) -> bool:
    """Onto `text`, if that differs only in case and spaces: annotation adds spaces to scripts that have none."""
    marked = fields["transcript"]
    old, new = ([index for index, character in enumerate(each) if character != " "] for each in (marked, text))
    if [marked[index].lower() for index in old] != [text[index].lower() for index in new]:
        return False
    moved = dict(zip(old, new, strict=True))
    for slot in fields["slots"]:
        if slot["start"] < slot["end"]:
            slot["start"], slot["end"] = moved[slot["start"]], moved[slot["end"] - 1] + 1
    fields["transcript"] = text
    return True
