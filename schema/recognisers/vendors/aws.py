"""Amazon Transcribe's batch output. Only words have a confidence, and only `segments` are an n-best list."""

from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import Field

from ..response import Confidence, Many, Part, Segment, mean_confidence, within

NAME = "AWS"

# Its confidence is always "0.0", which means nothing.
_PUNCTUATION = "punctuation"


class _Word(Part):
    content: str = ""
    confidence: Confidence | None = None
    type: str = ""


class _Item(Part):
    alternatives: Many[_Word] = Field(min_length=1)
    type: str = ""


class _Transcript(Part):
    transcript: str
    items: Many[_Word] = Field(default_factory=list)


class _Segment(Part):
    alternatives: Many[_Transcript] = Field(min_length=1)


class _Channel(Part):
    channel_label: str
    items: Many[_Item] = Field(default_factory=list)


class _Channels(Part):
    channels: Many[_Channel] = Field(default_factory=list)


class _Results(Part):
    transcripts: Many[_Transcript] = Field(min_length=1)
    items: Many[_Item] = Field(default_factory=list)
    segments: Many[_Segment] = Field(default_factory=list)
    channel_labels: _Channels = Field(default_factory=_Channels)


class _Response(Part):
    results: _Results


def matches(response: dict[str, Any]) -> bool:
    return "jobname" in response or "transcripts" in within(response, "results")


def segments(response: dict[str, Any]) -> Iterator[Segment]:
    results = _Response.model_validate(response).results
    channels = [channel for channel in results.channel_labels.channels if channel.items]
    if len(channels) > 1:
        # The transcript runs the channels together.
        for channel in channels:
            text = "".join(" " * (item.type != _PUNCTUATION) + item.alternatives[0].content for item in channel.items)
            yield Segment([(text, _confidence(channel.items))], channel.channel_label)
    elif results.segments:
        for segment in results.segments:
            yield Segment([(each.transcript, _confidence(each.items)) for each in segment.alternatives])
    else:
        yield Segment([(results.transcripts[0].transcript, _confidence(results.items))])


def _confidence(items: Iterable[_Item | _Word]) -> float | None:
    words = (item.alternatives[0] if isinstance(item, _Item) else item for item in items if item.type != _PUNCTUATION)
    return mean_confidence(word.confidence for word in words)
