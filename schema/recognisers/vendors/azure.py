"""Azure Speech: one phrase, a list of phrases, or a batch result. NBest is in order of rank, not of confidence."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from ...corpus.rows import shown
from ...errors import InputError
from ..response import Confidence, Many, Part, Segment, has_item, items

NAME = "Azure"

_NOTHING_HEARD = {"nomatch", "initialsilencetimeout", "babbletimeout", "endofdictation"}


class _Alternative(Part):
    lexical: str
    display: str = ""
    confidence: Confidence | None = None


class _Phrase(Part):
    recognition_status: str
    n_best: Many[_Alternative] = Field(default_factory=list)
    display_text: str | None = None
    channel: int = 0
    offset_in_ticks: float = 0


class _Response(Part):
    recognized_phrases: Many[_Phrase]


def matches(response: dict[str, Any]) -> bool:
    return "recognizedphrases" in response or has_item(items(response), "recognitionstatus")


def segments(response: dict[str, Any]) -> Iterator[Segment]:
    phrases = _Response.model_validate({"recognizedphrases": items(response)} | response).recognized_phrases
    for phrase in sorted(phrases, key=lambda phrase: phrase.offset_in_ticks):
        if (status := phrase.recognition_status.strip().lower()) == "success":
            alternatives = [(each.display or each.lexical, each.confidence) for each in phrase.n_best]
            if not alternatives and phrase.display_text is None:
                raise InputError('a phrase from Azure with neither "NBest" nor "DisplayText"')
            yield Segment(alternatives or [(phrase.display_text or "", None)], phrase.channel)
        elif status not in _NOTHING_HEARD:
            raise InputError(f"Azure's RecognitionStatus is {shown(phrase.recognition_status)}, so there is no text")
