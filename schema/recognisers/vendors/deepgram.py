"""Deepgram, pre-recorded or one live message. Channels are audio channels, not hypotheses."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from ..response import Confidence, Many, Part, Segment, within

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
    return isinstance(response.get("channel"), dict) or "channels" in within(response, "results")


def segments(response: dict[str, Any]) -> Iterator[Segment]:
    if "results" in response:
        channels = _Recorded.model_validate(response).results.channels
    else:
        channels = [_Live.model_validate(response).channel]
    for number, channel in enumerate(channels):
        yield Segment([(each.transcript, each.confidence) for each in channel.alternatives], number)
