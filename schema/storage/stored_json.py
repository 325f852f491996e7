"""Reads the JSON files that come with run folders, models and encoders."""

import json
from pathlib import Path
from typing import Any

from ..errors import InputError


def read_object(path: Path, *required: str) -> dict[str, Any]:
    try:
        fields = json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path} is damaged: {error}") from None
    if not isinstance(fields, dict):
        raise InputError(f"{path} is damaged: it is not a JSON object")
    if missing := [key for key in required if key not in fields]:
        raise InputError(f'{path} is damaged: it has no "{missing[0]}"')
    return fields
