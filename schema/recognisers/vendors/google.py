"""Google Cloud Speech-to-Text, v1 and v2. Its results are consecutive stretches of audio, not an n-best list."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from ...errors import InputError
from ..response import Confidence, Many, Part, Segment, folded_keys

NAME = "Google"

# All that is left of a response when nothing was recognised.
_BESIDE_RESULTS = {"@type", "totalbilledtime", "requestid", "metadata", "speechadaptationinfo", "usinglegacymodels"}


class _Alternative(Part):
    transcript: str = ""
    # 0.0 means that it was not set.
    confidence: Confidence = 0


class _Result(Part):
    alternatives: Many[_Alternative] = Field(default_factory=list)
    channel_tag: int = 0


class _Response(Part):
    results: Many[_Result] = Field(default_factory=list)


def matches(response: dict[str, Any]) -> bool:
    body = _body(response)
    if not isinstance(results := body.get("results"), list):
        # Deepgram's receipt for a callback has only a request id too, but not a number.
        return body.keys() <= _BESIDE_RESULTS and str(body.get("requestid", 0)).lstrip("-").isdecimal()
    # Any field of a result can be missing, but another program's "results" must not pass for silence.
    marks = {"alternatives", "resultendtime", "resultendoffset", "languagecode"}
    parts = [part for part in map(folded_keys, results) if part]
    return not parts or any(isinstance(part, dict) and part.keys() & marks for part in parts)


def segments(response: dict[str, Any]) -> Iterator[Segment]:
    for result in _Response.model_validate(_body(response)).results:
        yield Segment([(each.transcript, each.confidence or None) for each in result.alternatives], result.channel_tag)


def _body(response: dict[str, Any]) -> dict[str, Any]:
    """A long-running operation wraps its response, and v2's batch wraps that of each audio file."""
    body = _within(response, "response") or response
    files = body.get("results")
    if isinstance(files, dict) and files and all("://" in str(uri) for uri in files):
        if len(files) > 1:
            raise InputError("a Google batch of several audio files; save each one's transcript as a file of its own")
        result = _within(files, next(iter(files)))
        if not (body := _within(_within(result, "inlineresult") or result, "transcript")) or result.get("error"):
            raise InputError("a Google batch that failed, or that wrote its transcript to a bucket")
    return body


def _within(parent: dict[str, Any], key: str) -> dict[str, Any]:
    return child if isinstance(child := folded_keys(parent.get(key)), dict) else {}
