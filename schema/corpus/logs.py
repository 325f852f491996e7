"""Unlabelled logs: JSON lines with `asr` or `text`, and no transcript or label."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .. import limits
from ..errors import InputError
from ..findings import Findings
from ..labelled.native import json_rows
from ..request import Request
from ..text.files import first_line
from .jsonl import parse_line
from .rows import hypothesis_from_row, json_object, optional_label, require_users_release, shown

UNNAMED_RELEASE = "logs"
# The keys under which data sets keep what was said or meant, in any case and with any separators.
_LABEL_KEY = re.compile(
    "(true|gold|expected|correct|human|user|groundtruth)?"
    "(transcript|intent|label|category|categories|class|target|scenario|slot|entities|annotation|nertag)s?"
    "(name|id|text|label)?|gold|groundtruth|annotutt|sentenceannotation"
)


def is_log(path: Path) -> bool:
    """Goes by the first line. What cannot be read is left for the corpus readers to explain."""
    try:
        fields = json_object(parse_line(first_line(path)), "a row") if path.is_file() else {}
    except InputError:
        return False
    return ("asr" in fields or "text" in fields) and not _label_keys(fields)


def read_logs(path: Path) -> list[dict[str, Request]]:
    """Each line's requests by release. A label on any line is a fault, since nothing would be scored against it."""
    findings, turns = Findings(), []
    for row in json_rows(path, findings):
        with findings.at(row.file, row.line):
            if keys := _label_keys(row.fields):
                raise InputError(f"this row has {shown(keys[0])}, and the first has none; give each kind its own file")
            turns.append(_requests(row.fields))
    findings.raise_faults()
    return turns


def logged_turns(path: Path) -> Iterator[tuple[str | None, dict[str, Request]]]:
    """Each line's id and its requests by release. At the end, raises InputError with each fault's line and cause."""
    findings = Findings()
    for row in json_rows(path, findings):
        with findings.at(row.file, row.line):
            yield optional_label(row.fields, "id", limits.TEXT_CHARACTERS), _requests(row.fields)
    findings.raise_faults()


def _label_keys(fields: dict[str, Any]) -> list[str]:
    filled = (key for key, value in fields.items() if value not in (None, []))
    return [key for key in filled if _LABEL_KEY.fullmatch(re.sub(r"[\W_]", "", key.casefold()))]


def _requests(fields: Any) -> dict[str, Request]:
    if any(fields.get(key) is not None for key in ("transcript", "intent")):
        raise InputError("this row has a transcript or an intent, and the first has none; give each kind its own file")
    heard = fields.get("asr")
    if not isinstance(heard, list | None) or (heard is None and fields.get("text") is None):
        raise InputError('a log line needs "text", or a list under "asr"')
    # An empty list is a turn in which nothing was heard.
    heard = heard or [{"text": ""} if fields.get("text") is None else fields]
    lists: dict[str, list[tuple[str, float | None]]] = {}
    for raw in heard:
        raw = json_object(raw, "a hypothesis")
        named = (release for release in (raw.get("release"), fields.get("release")) if release is not None)
        hypothesis = hypothesis_from_row(raw | {"release": next(named, UNNAMED_RELEASE)})
        require_users_release(hypothesis.release)
        lists.setdefault(hypothesis.release, []).append((hypothesis.text, hypothesis.confidence))
    return {release: Request(tuple(hypotheses)) for release, hypotheses in lists.items()}
