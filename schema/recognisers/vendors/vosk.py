"""One result of Vosk, or a list of the results of one recording."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from ...errors import InputError
from ..response import Confidence, Many, Part, Segment, has_item, items, mean_confidence

NAME = "Vosk"


class _Word(Part):
    word: str
    conf: Confidence | None = None


class _Best(Part):
    text: str
    result: Many[_Word] = Field(default_factory=list)


class _Alternatives(Part):
    # Their "confidence" is a log-likelihood on no fixed scale, so it is not read.
    alternatives: Many[_Best] = Field(min_length=1)


def matches(response: dict[str, Any]) -> bool:
    return any(
        isinstance(each.get("partial"), str)
        or (isinstance(each.get("result"), list) and "text" in each)
        or has_item(each.get("alternatives"), "text")
        for each in items(response)
        if isinstance(each, dict)
    )


def segments(response: dict[str, Any]) -> Iterator[Segment]:
    results = items(response)
    if has_item(results[-1:], "partial"):
        raise InputError("it ends in a partial result of Vosk, which can still change; give its FinalResult")
    for result in results:
        if has_item([result], "alternatives"):
            yield Segment([(each.text, None) for each in _Alternatives.model_validate(result).alternatives])
        elif not has_item([result], "partial"):
            best = _Best.model_validate(result)
            yield Segment([(best.text, mean_confidence(word.conf for word in best.result))])
