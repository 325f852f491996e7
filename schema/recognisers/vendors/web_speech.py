"""The browser's Web Speech API: one result's alternatives as a list, or a list of such lists."""

from collections.abc import Iterator
from typing import Any

from pydantic import ConfigDict, Field

from ..response import ITEMS, NAME_KEYS, Confidence, Many, Part, Segment, has_item

NAME = "Web Speech"


class _Alternative(Part):
    # With a key such as "isFinal", the entries would follow one another and be no rivals.
    model_config = ConfigDict(extra="forbid")
    transcript: str
    # Browsers give 0 where they have none.
    confidence: Confidence = 0


class _Result(Part):
    alternatives: Many[_Alternative] = Field(min_length=1)


def matches(response: dict[str, Any]) -> bool:
    return any(has_item(result, "transcript") for result in _results(response))


def segments(response: dict[str, Any]) -> Iterator[Segment]:
    for result in _results(response):
        alternatives = _Result.model_validate({"alternatives": result}).alternatives
        yield Segment([(each.transcript, each.confidence or None) for each in alternatives])


def _results(response: dict[str, Any]) -> list[Any]:
    """The API's objects are not JSON, so pages copy them into lists, bare or under the API's own names."""
    if response.keys() - NAME_KEYS - {"isfinal"} == {"transcript", "confidence"}:
        return [[{key: response[key] for key in ("transcript", "confidence")}]]
    listed = response.get(ITEMS) or response.get("results")
    if isinstance(listed, list) and listed and isinstance(listed[0], list):
        return listed
    return [response.get(ITEMS) or response.get("alternatives")]
