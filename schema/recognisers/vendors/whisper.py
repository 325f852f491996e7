"""Whisper's JSON, from openai-whisper, whisper-timestamped or the hosted API. It has no alternatives."""

import math
from collections.abc import Iterator
from typing import Any

from pydantic import Field

from ..response import Confidence, Many, Part, Segment

NAME = "Whisper"

# Whisper's own defaults. A window is silence only if both hold.
_NO_SPEECH_ABOVE, _LOG_PROBABILITY_BELOW = 0.6, -1.0


class _Segment(Part):
    text: str
    avg_logprob: float | None = Field(None, le=0)
    no_speech_prob: float = 0
    # Only whisper-timestamped gives one.
    confidence: Confidence | None = None


class _Response(Part):
    text: str = ""
    confidence: Confidence | None = None
    segments: Many[_Segment] = Field(default_factory=list)


def matches(response: dict[str, Any]) -> bool:
    return "segments" in response or "text" in response


def segments(response: dict[str, Any]) -> Iterator[Segment]:
    parsed = _Response.model_validate(response)
    if not parsed.segments:
        yield Segment([(parsed.text, parsed.confidence)])
    for segment in parsed.segments:
        confidence = segment.confidence
        if segment.avg_logprob is not None:
            if segment.no_speech_prob > _NO_SPEECH_ABOVE and segment.avg_logprob < _LOG_PROBABILITY_BELOW:
                continue
            confidence = math.exp(segment.avg_logprob) if confidence is None else confidence
        yield Segment([(segment.text, confidence)])
