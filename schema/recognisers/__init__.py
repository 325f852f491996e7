"""Readers of recogniser output. `misheard import --asr` and the Python client share them."""

from typing import Any

from pydantic import ValidationError

from ..errors import InputError
from ..findings import Findings
from .refusals import refuse_unreadable, unknown_shape
from .response import ITEMS, ScoredText, Vendor, folded_keys, joined
from .vendors import (
    aws,
    azure,
    deepgram,
    google,
    nemo,
    plain,
    speechmatics,
    twilio,
    vosk,
    web_speech,
    whisper,
    whisper_cpp,
)

# The first that matches reads the response or refuses it; no other is tried.
VENDORS: tuple[Vendor, ...] = (
    nemo,
    azure,
    aws,
    deepgram,
    speechmatics,
    web_speech,
    google,
    whisper_cpp,
    whisper,
    vosk,
    twilio,
    plain,
)


def is_a_recognisers(document: dict[str, Any]) -> bool:
    """Whether an object that has a "text" is a known recogniser's response, and not just any object with one."""
    folded = folded_keys(document)
    return folded.keys() <= plain.KEYS or any(vendor.matches(folded) for vendor in VENDORS if vendor is not plain)


def hypotheses_from_response(response: object, findings: Findings | None = None) -> list[ScoredText]:
    """A vendor's parsed response as (text, confidence or None), best first. Silence is one empty text.

    Raises InputError, with the cause alone, for a failed request or an unknown shape.
    """
    parts = response if isinstance(response, list) else [response]
    for part in parts:
        if isinstance(part, dict):
            refuse_unreadable(part)
    document = {ITEMS: list(map(folded_keys, parts))} if parts is response else folded_keys(response)
    # Folding drops nulls, and an object of nothing else is no silence.
    readable = isinstance(document, dict) and (document or not response)
    vendor = next((vendor for vendor in VENDORS if readable and vendor.matches(document)), None)
    if vendor is None:
        raise unknown_shape(response, [vendor.NAME for vendor in VENDORS if vendor is not plain])
    try:
        return joined(vendor.segments(document), findings or Findings())
    except ValidationError as error:
        first = error.errors()[0]
        where = f", at {'.'.join(map(str, first['loc']))}" if first["loc"] else ""
        raise InputError(f"not laid out as {vendor.NAME} writes it{where}: {first['msg']}") from None
