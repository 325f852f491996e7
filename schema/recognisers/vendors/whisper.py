"""Whisper's JSON, from openai-whisper, whisper-timestamped or the hosted API, or faster-whisper's list of segments."""

import math
from collections.abc import Iterator
from typing import Any

from pydantic import Field

from ..response import ITEMS, NAME_KEYS, Confidence, Many, Part, Segment, folded_keys

NAME = "Whisper"

# Whisper's own defaults. A window is silence only if both hold.
_NO_SPEECH_ABOVE, _LOG_PROBABILITY_BELOW = 0.6, -1.0
_BESIDE_SEGMENTS = {"segments", "info", "task", "language", "languageprobability", "duration", "wordsegments"}


class _Segment(Part):
    text: str
    avg_logprob: float | None = Field(None, le=0)
    no_speech_prob: float = 0
    # Only whisper-timestamped gives one.
    confidence: Confidence | None = None


class _Response(Part):
    segments: Many[_Segment]


def is_segment(value: object) -> bool:
    keys = folded.keys() if isinstance(folded := folded_keys(value), dict) else set()
    return "text" in keys and ("seek" in keys or {"start", "end"} <= keys)


def matches(response: dict[str, Any]) -> bool:
    if ITEMS in response:
        return all(map(is_segment, response[ITEMS][:1]))
    if "segments" in response:
        return bool(response["segments"]) or response.keys() <= _BESIDE_SEGMENTS | NAME_KEYS
    return "text" in response and "avglogprob" in response


def segments(response: dict[str, Any]) -> Iterator[Segment]:
    listed = response.get(ITEMS, response.get("segments", [response]))
    for segment in _Response.model_validate({"segments": listed}).segments:
        confidence = segment.confidence
        if segment.avg_logprob is not None:
            if segment.no_speech_prob > _NO_SPEECH_ABOVE and segment.avg_logprob < _LOG_PROBABILITY_BELOW:
                continue
            confidence = math.exp(segment.avg_logprob) if confidence is None else confidence
        yield Segment([(segment.text, confidence)])
