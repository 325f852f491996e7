"""Speechmatics' batch transcript, or its live messages. Each result is one word or one mark of punctuation."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Literal

from pydantic import Field

from ...errors import InputError
from ..response import Confidence, Many, Part, Segment, has_item, items, mean_confidence

NAME = "Speechmatics"

_FINAL, _PARTIAL = "AddTranscript", "AddPartialTranscript"


class _Alternative(Part):
    content: str
    confidence: Confidence | None = None


class _Result(Part):
    type: Literal["word", "entity", "punctuation"]
    alternatives: Many[_Alternative] = Field(min_length=1)
    attaches_to: Literal["previous", "next", "both", "none"] = "previous"
    channel: str = ""


class _SpeakerChange(Part):
    type: Literal["speaker_change"]


class _Transcript(Part):
    results: Many[_Result | _SpeakerChange]
    channel: str = ""


def matches(response: dict[str, Any]) -> bool:
    if any(isinstance(each, dict) and each.get("message") in (_FINAL, _PARTIAL) for each in items(response)):
        return True
    results = response.get("results")
    return has_item(results, "type", "alternatives") or (results == [] and ("job" in response or "format" in response))


def segments(response: dict[str, Any]) -> Iterator[Segment]:
    finals = [each for each in items(response) if isinstance(each, dict) and each.get("message", _FINAL) == _FINAL]
    if not finals:
        raise InputError(f"Speechmatics' {_PARTIAL} can still change; give its {_FINAL} messages")
    channels: dict[str, list[_Result]] = defaultdict(list)
    for transcript in map(_Transcript.model_validate, finals):
        for result in transcript.results:
            if isinstance(result, _Result):
                channels[result.channel or transcript.channel].append(result)
    for channel, results in channels.items():
        confidences = (result.alternatives[0].confidence for result in results if result.type != "punctuation")
        yield Segment([(_text(results), mean_confidence(confidences))], channel)


def _text(results: list[_Result]) -> str:
    parts, attached = [], False
    for result in results:
        side = result.attaches_to if result.type == "punctuation" else "none"
        parts += ["" if attached or side in ("previous", "both") else " ", result.alternatives[0].content]
        attached = side in ("next", "both")
    return "".join(parts)
