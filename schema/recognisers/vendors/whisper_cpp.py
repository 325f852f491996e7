"""What whisper.cpp writes with --output-json. Only --output-json-full has probabilities."""

from collections.abc import Iterator
from statistics import geometric_mean
from typing import Any

from pydantic import Field

from ..response import Confidence, Many, Part, Segment

NAME = "whisper.cpp"


class _Token(Part):
    text: str
    p: Confidence


class _Segment(Part):
    text: str
    tokens: Many[_Token] = Field(default_factory=list)


class _Response(Part):
    transcription: Many[_Segment]


def matches(response: dict[str, Any]) -> bool:
    return "systeminfo" in response or isinstance(response.get("transcription"), list)


def segments(response: dict[str, Any]) -> Iterator[Segment]:
    spoken = [each for each in _Response.model_validate(response).transcription if each.text.strip() != "[BLANK_AUDIO]"]
    texts = [segment.text for segment in spoken]
    # With --max-len, a segment can end inside a word; one that begins a word begins with a space.
    space = "" if any(text.startswith(" ") for text in texts) else " "
    # Tokens such as [_BEG_] are no words.
    probabilities = [token.p for segment in spoken for token in segment.tokens if not token.text.startswith("[_")]
    yield Segment([(space.join(texts), geometric_mean(probabilities) if probabilities else None)])
