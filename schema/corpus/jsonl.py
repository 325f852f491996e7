"""JSON lines, plain or gzipped, read a line at a time."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from .. import limits
from ..errors import InputError
from ..text.files import byte_lines, decode
from .rows import utterance_from_row
from .utterance import Utterance

JSON_EXTENSIONS = (".json", ".jsonl", ".ndjson")
JSON_TOO_LARGE = "bad JSON (nested too deeply, or a number with too many digits)"


def parse_line(line: bytes | str) -> Any:
    """Raises InputError with the cause alone."""
    try:
        return json.loads(decode(line) if isinstance(line, bytes) else line)
    except json.JSONDecodeError as error:
        advice = (
            "lines must end in LF or CRLF, not CR" if "\r" in error.doc.strip() else "each line holds one JSON object"
        )
        raise InputError(f"bad JSON ({error.msg}, column {error.pos + 1}); {advice}") from None
    except (RecursionError, ValueError):
        raise InputError(JSON_TOO_LARGE) from None


def numbered_lines(stream: IO[bytes], name: str) -> Iterator[tuple[int, bytes]]:
    """Lines that are not blank. One past the size limit is the last, and `parse_line` refuses it."""
    for number, line in byte_lines(stream, name):
        if line.strip(b" \t\r\n\xef\xbb\xbf") or len(line) > limits.LINE_BYTES:
            yield number, line


def file_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    with path.open("rb") as stream:
        yield from numbered_lines(stream, str(path))


def read_file(path: Path) -> Iterator[tuple[int, Utterance]]:
    """Each utterance with its line number; stops at the first fault."""
    for number, line in file_lines(path):
        try:
            yield number, utterance_from_row(parse_line(line))
        except InputError as error:
            raise InputError.at(path, number, str(error)) from None
