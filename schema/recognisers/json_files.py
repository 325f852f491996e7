"""Vendors' responses as saved: one to a file, which is named for the utterance, or several, each with an id."""

import json
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from .. import limits
from ..corpus.jsonl import JSON_EXTENSIONS, parse_line
from ..corpus.rows import tidy
from ..errors import InputError
from ..findings import Findings
from ..text.files import extension, filled_lines, read_document
from . import hypotheses_from_response
from .output import Output

EXTENSIONS = JSON_EXTENSIONS
# Ours, NeMo's, AWS's and Azure's.
_NAME_KEYS = ("id", "audio", "audio_filepath", "jobName", "source")


def matches(path: Path, opening: str) -> bool:
    return extension(path) in EXTENSIONS or opening.startswith(("{", "["))


def read(path: Path, is_row: Callable[[str], bool], findings: Findings) -> Iterator[Output]:
    if _is_json_lines(path):
        for number, line in filled_lines(path):
            with findings.at(path, number):
                response = parse_line(line)
                if not (names := _names(response)):
                    raise InputError('no "id" or "audio_filepath" says which utterance this line is')
                yield Output(path, number, names, hypotheses_from_response(response, findings))
        return
    text = read_document(path)
    if sum(map(text.count, ",[")) > limits.DOCUMENT_VALUES:
        raise InputError(f"{path}: the JSON has more than {limits.DOCUMENT_VALUES:,} values, which is the limit")
    try:
        response = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError.at(path, error.lineno, f"bad JSON ({error.msg}, column {error.colno})") from None
    except (RecursionError, ValueError):
        raise InputError(f"{path}: bad JSON (nested too deeply, or a number with too many digits)") from None
    if isinstance(response, list) and response and all(map(_names, response)):
        named = [(_names(each), each) for each in response]
    else:
        named = [((str(path), *_names(response)), response)]
    for names, each in named:
        with findings.at(path):
            yield Output(path, None, names, hypotheses_from_response(each, findings))


def _is_json_lines(path: Path) -> bool:
    """By content, since NeMo's manifests are called .json."""
    lines = [line.rstrip() for _, line in islice(filled_lines(path, limits.DOCUMENT_BYTES), 2)]
    return len(lines) == 2 and lines[0].endswith("}") and lines[1].lstrip().startswith("{")


def _names(response: object) -> tuple[str, ...]:
    if not isinstance(response, dict):
        return ()
    return tuple(tidy(str(name)) for key in _NAME_KEYS if type(name := response.get(key)) in (str, int) and name != "")
