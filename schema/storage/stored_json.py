"""Reads the JSON files that come with run folders, models and encoders."""

import json
from pathlib import Path
from typing import Any

from ..errors import InputError


def read_object(path: Path, *required: str) -> dict[str, Any]:
    try:
        fields = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is damaged: {error}") from None
    if not isinstance(fields, dict):
        raise InputError(f"{path} is damaged: it is not a JSON object")
    if missing := [key for key in required if key not in fields]:
        raise InputError(f'{path} is damaged: it has no "{missing[0]}"')
    return fields


def read_versioned(path: Path, newest_format: int, owner: Path | str, *required: str) -> dict[str, Any]:
    """`owner` is the run folder or the model that the file describes."""
    if type(stored_format := read_object(path, "format")["format"]) is not int:
        raise InputError(f'{path} is damaged: its "format" is not a whole number')
    if stored_format > newest_format:
        raise InputError(f"{owner} was written by a newer misheard; upgrade to open it")
    return read_object(path, *required)
