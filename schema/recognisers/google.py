"""Google Cloud Speech-to-Text, v1 and v2. Its results are consecutive stretches of audio, not an n-best list."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from .response import Confidence, Many, Part, Segment, folded_keys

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
        return body.keys() <= _BESIDE_RESULTS
    # Any field of a result can be missing, but another program's "results" must not pass for silence.
    marks = {"alternatives", "resultendtime", "resultendoffset", "languagecode"}
    parts = [part for part in map(folded_keys, results) if part]
    return not parts or any(isinstance(part, dict) and part.keys() & marks for part in parts)


def segments(response: dict[str, Any]) -> Iterator[Segment]:
    for result in _Response.model_validate(_body(response)).results:
        yield Segment([(each.transcript, each.confidence or None) for each in result.alternatives], result.channel_tag)


def _body(response: dict[str, Any]) -> dict[str, Any]:
    """A long-running operation wraps its response."""
    wrapped = folded_keys(response.get("response"))
    return wrapped if isinstance(wrapped, dict) else response
