"""Vendors' responses as saved: one to a file, which is named for the utterance, or several, each with an id."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from .. import limits
from ..corpus.jsonl import JSON_EXTENSIONS, JSON_TOO_LARGE, parse_line
from ..corpus.rows import tidy
from ..errors import InputError
from ..findings import Findings
from ..text.files import extension, filled_lines, read_document
from . import hypotheses_from_response
from .output import Output
from .response import NAME_FIELDS
from .vendors.whisper import is_segment

EXTENSIONS = JSON_EXTENSIONS
_TWO_READINGS = (
    "the file is named for one row, and its entries are numbered as a recogniser numbers its segments. "
    'If they are segments, give each its "start" and "end"; if they are rows, give the file another name'
)


def matches(path: Path, opening: str) -> bool:
    return extension(path) in EXTENSIONS or opening.startswith(("{", "["))


def read(path: Path, is_row: Callable[[str], bool], findings: Findings) -> Iterator[Output]:
    opening = [line.rstrip() for _, line in islice(filled_lines(path, limits.DOCUMENT_BYTES), 2)]
    # By content, since NeMo's manifests are called .json.
    if len(opening) == 2 and opening[0].endswith("}") and opening[1].lstrip().startswith("{"):
        yield from _from_lines(path, is_row(str(path)), findings)
        return
    response = _document(path)
    if isinstance(response, list) and response and all(map(_names, response)):
        _require_one_reading(path, response, is_row(str(path)))
        if not _is_first_segment(response[0]):
            yield from _outputs(path, ((None, _names(each), each) for each in response), findings)
            return
    own_names = () if _is_first_segment(response) else _names(response)
    yield from _outputs(path, [(None, (str(path), *own_names), response)], findings)


def _from_lines(path: Path, named_for_row: bool, findings: Findings) -> Iterator[Output]:
    """Each line is an utterance, unless the lines are the parts of the one that the file is named for."""
    entries = _entries(path, findings)
    opening = [entry for _, entry in islice(_entries(path, Findings()), 2)]
    _require_one_reading(path, opening, named_for_row)
    if opening and (_is_first_segment(opening[0]) or (named_for_row and not _names(opening[0]))):
        _text_within_limits(path)
        yield from _outputs(path, [(None, (str(path),), [entry for _, entry in entries])], findings)
    else:
        yield from _outputs(path, ((number, _names(entry), entry) for number, entry in entries), findings)


def _outputs(
    path: Path, responses: Iterable[tuple[int | None, tuple[str, ...], object]], findings: Findings
) -> Iterator[Output]:
    for line, names, response in responses:
        with findings.at(path, line):
            heard = hypotheses_from_response(response, findings)
            if not names:
                raise InputError('no "id" or "audio_filepath" says which utterance this line is')
            yield Output(path, line, names, heard)


def _entries(path: Path, findings: Findings) -> Iterator[tuple[int, Any]]:
    for number, line in filled_lines(path):
        with findings.at(path, number):
            yield number, parse_line(line)


def _text_within_limits(path: Path) -> str:
    text = read_document(path)
    if sum(map(text.count, ",[")) > limits.DOCUMENT_VALUES:
        raise InputError(f"{path}: the JSON has more than {limits.DOCUMENT_VALUES:,} values, which is the limit")
    return text


def _document(path: Path) -> Any:
    try:
        return json.loads(_text_within_limits(path))
    except json.JSONDecodeError as error:
        raise InputError.at(path, error.lineno, f"bad JSON ({error.msg}, column {error.colno})") from None
    except (RecursionError, ValueError):
        raise InputError(f"{path}: {JSON_TOO_LARGE}") from None


def _is_first_segment(entry: Any) -> bool:
    """Whisper's segments have an "id" too, which counts from 0 or 1 and names no row."""
    names = _names(entry)
    return is_segment(entry) and (names in (("0",), ("1",)) or ("seek" in entry and all(map(str.isdecimal, names))))


def _require_one_reading(path: Path, entries: list[Any], named_for_row: bool) -> None:
    numbered = [_names(entry) for entry in entries[:2]] in ([("0",), ("1",)], [("1",), ("2",)])
    if named_for_row and numbered and not _is_first_segment(entries[0]):
        raise InputError(f"{path}: {_TWO_READINGS}")


def _names(response: object) -> tuple[str, ...]:
    if not isinstance(response, dict):
        return ()
    job = response.get("job")  # Speechmatics'
    names = [*map(response.get, NAME_FIELDS), job.get("data_name") if isinstance(job, dict) else None]
    return tuple(tidy(str(name)) for name in names if type(name) in (str, int) and name != "")
