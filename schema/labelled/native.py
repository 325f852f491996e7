"""The corpus format itself: JSON lines."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..corpus.jsonl import JSON_EXTENSIONS, file_lines, parse_line
from ..corpus.rows import ROW_KEYS, json_object, shown
from ..errors import InputError
from ..findings import Findings
from ..text.files import extension, first_line
from .reader import Row

EXTENSIONS = JSON_EXTENSIONS
_NESTED_KEYS = {
    "slots": {"name", "value", "start", "end", "resolved", "role", "group"},
    "asr": {"release", "text", "confidence"},
}


def matches(path: Path, opening: str) -> bool:
    return path.is_file() and (extension(path) in EXTENSIONS or opening.startswith("{"))


def read(path: Path, findings: Findings) -> Iterator[Row]:
    for row in json_rows(path, findings):
        report_unused(row.fields, findings)
        yield row


def report_unused(fields: dict[str, Any], findings: Findings) -> None:
    for key in sorted(fields.keys() - ROW_KEYS):
        findings.unused(f"key {shown(key)}")
    for key, known in _NESTED_KEYS.items():
        if isinstance(items := fields.get(key), list):
            for inner in sorted(set().union(*(item for item in items if isinstance(item, dict))) - known):
                findings.unused(f'key {shown(inner)} in "{key}"')


def json_rows(path: Path, findings: Findings) -> Iterator[Row]:
    if (opening := first_line(path)) in ("{", "[") or opening.startswith("[{"):
        raise InputError(f"{path}: this is one JSON document, not JSON lines; write each row's object on one line")
    for number, line in file_lines(path):
        with findings.at(path, number):
            yield Row(path, number, json_object(parse_line(line), "a row"))
