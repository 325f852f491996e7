"""Deepgram, pre-recorded or one live message. Channels are audio channels, not hypotheses."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from ..response import Confidence, Many, Part, Segment, folded_keys

NAME = "Deepgram"


class _Alternative(Part):
    transcript: str
    # The transcript's own figure, which is not a mean of its words'.
    confidence: Confidence | None = None


class _Channel(Part):
    alternatives: Many[_Alternative]


class _Results(Part):
    channels: Many[_Channel] = Field(min_length=1)


class _Recorded(Part):
    results: _Results


class _Live(Part):
    channel: _Channel


def matches(response: dict[str, Any]) -> bool:
    results = folded_keys(response.get("results"))
    return isinstance(response.get("channel"), dict) or (isinstance(results, dict) and "channels" in results)


def segments(response: dict[str, Any]) -> Iterator[Segment]:
    recorded = "results" in response
    channels = (
        _Recorded.model_validate(response).results.channels if recorded else [_Live.model_validate(response).channel]
    )
    for number, channel in enumerate(channels):
        yield Segment([(each.transcript, each.confidence) for each in channel.alternatives], number)
