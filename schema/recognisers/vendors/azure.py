"""Azure Speech: one phrase, a list of phrases, or a batch result. NBest is in order of rank, not of confidence."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from ...corpus.rows import shown
from ...errors import InputError
from ..response import Confidence, Many, Part, Segment, folded_keys

NAME = "Azure"

_NOTHING_HEARD = {"nomatch", "initialsilencetimeout", "babbletimeout", "endofdictation"}


class _Alternative(Part):
    lexical: str
    display: str = ""
    confidence: Confidence | None = None


class _Phrase(Part):
    recognition_status: str
    n_best: Many[_Alternative] = Field(default_factory=list)
    display_text: str = ""
    channel: int = 0
    offset_in_ticks: float = 0


class _Response(Part):
    recognized_phrases: Many[_Phrase]


def matches(response: dict[str, Any]) -> bool:
    return "recognitionstatus" in response or "recognizedphrases" in response


def is_list_of_phrases(response: object) -> bool:
    """The SDK gives a result for each phrase, which people save as a list."""
    return isinstance(response, list) and all(
        isinstance(first, dict) and "recognitionstatus" in first for first in map(folded_keys, response[:1])
    )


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
