"""Azure Speech: one phrase, a list of phrases, or a batch result. NBest is in order of rank, not of confidence."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from ..errors import InputError
from ..rows import shown
from .response import Confidence, Part, Segment

NAME = "Azure"

_NOTHING_HEARD = {"nomatch", "initialsilencetimeout", "babbletimeout", "endofdictation"}


class _Alternative(Part):
    lexical: str
    display: str = ""
    confidence: Confidence | None = None


class _Phrase(Part):
    recognition_status: str
    n_best: list[_Alternative] = Field(default_factory=list)
    display_text: str = ""
    channel: int = 0
    offset_in_ticks: float = 0


class _Response(Part):
    recognized_phrases: list[_Phrase]


def matches(response: dict[str, Any]) -> bool:
    return "recognitionstatus" in response or "recognizedphrases" in response


def segments(response: dict[str, Any]) -> Iterator[Segment]:
    if "recognizedphrases" in response:
        phrases = _Response.model_validate(response).recognized_phrases
    else:
        phrases = [_Phrase.model_validate(response)]
    for phrase in sorted(phrases, key=lambda phrase: phrase.offset_in_ticks):
        if (status := phrase.recognition_status.strip().lower()) == "success":
            alternatives = [(each.display or each.lexical, each.confidence) for each in phrase.n_best]
            yield Segment(alternatives or [(phrase.display_text, None)], phrase.channel)
        elif status not in _NOTHING_HEARD:
            raise InputError(f"Azure's RecognitionStatus is {shown(phrase.recognition_status)}, so there is no text")
