"""The fields that Twilio's <Gather> posts to its action URL."""

from collections.abc import Iterator
from typing import Any, Literal

from ...errors import InputError
from ..response import Confidence, Part, Segment

NAME = "Twilio"


class _Gathered(Part):
    speech_result: str
    # Some speech models give none, or 0.
    confidence: Confidence | Literal[""] = ""


def matches(response: dict[str, Any]) -> bool:
    return "speechresult" in response or ("callsid" in response and "text" not in response)


def segments(response: dict[str, Any]) -> Iterator[Segment]:
    if "speechresult" not in response:
        raise InputError('a request from Twilio with no "SpeechResult": a partial result, key presses or a status')
    gathered = _Gathered.model_validate(response)
    yield Segment([(gathered.speech_result, gathered.confidence or None)])
