"""JSON as other tools export it: an array of rows, or rows that have "text" and "entities" for our own keys."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .. import limits
from ..corpus.jsonl import JSON_EXTENSIONS, JSON_TOO_LARGE, parse_line
from ..corpus.rows import json_object, required_text, shown, whole_number
from ..errors import InputError
from ..findings import Findings
from ..text.files import extension, first_line, read_document
from . import native, slurp
from .inline_slots import SLOT_KEYS
from .reader import Row
from .table_header import USUAL_NAMES

EXTENSIONS = JSON_EXTENSIONS
_BETWEEN = re.compile(r"\s*([\[\],]?)\s*")


def matches(path: Path, opening: str) -> bool:
    if extension(path) in EXTENSIONS and opening.startswith("["):
        return True
    try:
        keys = json_object(parse_line(opening), "a row").keys()
    except InputError:
        return False
    return "transcript" not in keys and all(keys & USUAL_NAMES[field] for field in ("text", "intent"))


def read(path: Path, findings: Findings) -> Iterator[Row]:
    in_array = first_line(path, limits.DOCUMENT_BYTES).startswith("[")
    for row in _array_rows(path, findings) if in_array else native.json_rows(path, findings):
        with findings.at(path, row.line):
            is_slurp = "transcript" not in row.fields and row.fields.keys() & slurp.OWN_KEYS
            yield slurp.converted(row, findings) if is_slurp else _converted(row, findings)


def _converted(row: Row, findings: Findings) -> Row:
    fields = row.fields
    _rename(fields, "transcript", USUAL_NAMES["text"])
    _rename(fields, "intent", USUAL_NAMES["intent"])
    if fields.get("transcript") is None:
        raise InputError('the row has no "text" or "transcript"')
    if "slots" not in fields and (entities := fields.pop("entities", None)):
        if not isinstance(entities, list):
            raise InputError(f'"entities" must be a list, not {shown(entities)}')
        text = required_text(fields, "transcript", "the row")
        fields["slots"] = [_slot(json_object(entity, "an entity"), text, findings) for entity in entities]
    # Azure's name for the split.
    split = fields.pop("dataset").lower() if fields.get("dataset") in ("Train", "Test") else ""
    native.report_unused(fields, findings)
    return row._replace(split=split)


def _array_rows(path: Path, findings: Findings) -> Iterator[Row]:
    """Decoded one at a time, since `json.loads` would not say on which line each is."""
    text, decoder = read_document(path), json.JSONDecoder()
    position, counted, line, expected = 0, 0, 1, "["
    try:
        while (between := _BETWEEN.match(text, position)) and between[1] == expected:
            if text.startswith("]", between.end()) and expected == "[":
                return
            line, counted = line + text.count("\n", counted, between.end()), between.end()
            (fields, position), expected = decoder.raw_decode(text, counted), ","
            with findings.at(path, line):
                yield Row(path, line, json_object(fields, "a row"))
        if (rest := text[position:].lstrip()).rstrip() != "]":
            raise json.JSONDecodeError("expected a comma, or the last bracket", text, len(text) - len(rest))
    except json.JSONDecodeError as error:
        raise InputError.at(path, error.lineno, f"bad JSON ({error.msg}, column {error.colno})") from None
    except (RecursionError, ValueError):
        raise InputError.at(path, line, JSON_TOO_LARGE) from None


def _rename(fields: dict[str, Any], key: str, usual: tuple[str, ...]) -> None:
    if key not in fields and (found := [name for name in usual if name in fields]):
        if len(found) > 1:
            raise InputError(f'"{found[0]}" and "{found[1]}" could both be the {key}; call one of them "{key}"')
        fields[key] = fields.pop(found[0])


def _slot(entity: dict[str, Any], text: str, findings: Findings) -> dict[str, Any]:
    """Azure's conversational language understanding gives an offset and a length, and Rasa a start and an end."""
    if entity.keys() >= (known := {"category", "offset", "length"}):
        offset, length = whole_number(entity["offset"]), whole_number(entity["length"])
        if type(offset) is not int or type(length) is not int:
            raise InputError('an entity needs whole numbers for "offset" and "length"')
        slot = {"name": entity["category"], "start": _character(text, offset), "end": _character(text, offset + length)}
    elif entity.keys() >= {"entity", "start", "end"}:
        known = {*SLOT_KEYS, "start", "end"}
        slot = {SLOT_KEYS.get(key, key): value for key, value in entity.items() if key in known}
        # Rasa gives every entity a value, which is most often just its words.
        start, end = slot["start"], slot["end"]
        if type(start) is type(end) is int and slot.get("resolved") == text[start:end]:
            del slot["resolved"]
    else:
        forms = '"entity", "start" and "end", or "category", "offset" and "length"'
        raise InputError(f"an entity needs {forms}, but this one has {shown(list(entity))}")
    for key in sorted(entity.keys() - known):
        findings.unused(f'key {shown(key)} in "entities"')
    return slot


def _character(text: str, code_units: int) -> int:
    """Azure counts UTF-16 code units, of which an emoji takes two."""
    before = text.encode("utf-16-le")[: 2 * max(code_units, 0)]
    return code_units - (len(before) // 2 - len(before.decode("utf-16-le", "ignore")))
