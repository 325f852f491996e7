"""JSON lines, plain or gzipped, read a line at a time."""

import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from . import limits
from .errors import InputError
from .rows import utterance_from_row
from .utterance import Utterance


def parse_line(line: bytes) -> Any:
    """Raises InputError with the cause alone."""
    if len(line) > limits.LINE_BYTES:
        raise InputError(f"the line is longer than the limit of {limits.LINE_BYTES:,} bytes")
    try:
        return json.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("not UTF-8 text; save the file as UTF-8") from None
    except json.JSONDecodeError as error:
        raise InputError(f"bad JSON ({error.msg}, column {error.pos + 1}); each line holds one JSON object") from None
    except (RecursionError, ValueError):
        raise InputError("bad JSON (nested too deeply, or a number with too many digits)") from None


def numbered_lines(stream: IO[bytes], name: str) -> Iterator[tuple[int, bytes]]:
    """Lines that are not blank. One past the size limit is the last, since its end is not looked for."""
    source = gzip.GzipFile(fileobj=stream) if name.endswith(".gz") else stream
    number = 0
    try:
        while line := source.readline(limits.LINE_BYTES + 1):
            number += 1
            if line.strip(b" \t\r\n\xef\xbb\xbf") or len(line) > limits.LINE_BYTES:
                yield number, line
            if len(line) > limits.LINE_BYTES:
                return
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError.at(name, number + 1, f"damaged gzip data ({error})") from None


def read_stream(stream: IO[bytes], name: str) -> Iterator[tuple[int, Utterance]]:
    """Each utterance with its line number; stops at the first fault."""
    for number, line in numbered_lines(stream, name):
        try:
            yield number, utterance_from_row(parse_line(line))
        except InputError as error:
            raise InputError.at(name, number, str(error)) from None


def read_file(path: Path) -> Iterator[tuple[int, Utterance]]:
    with path.open("rb") as stream:
        yield from read_stream(stream, str(path))
