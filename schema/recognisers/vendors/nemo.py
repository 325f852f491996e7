"""A line of a NeMo manifest. `pred_text` is the hypothesis; `text` is the reference, and must never pass for one."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from ...errors import InputError
from ..response import Many, Part, Segment

NAME = "NeMo"

# A manifest can also carry another recogniser's whole response.
_OTHER_VENDORS = ("segments", "results", "recognitionstatus", "transcription", "alternatives", "speechresult")


class _Line(Part):
    pred_text: str
    # Texts with their scores, which are not probabilities.
    beams: Many[tuple[str, Any]] = Field(default_factory=list)


def matches(response: dict[str, Any]) -> bool:
    return bool(_predictions(response)) or ("audiofilepath" in response and response.keys().isdisjoint(_OTHER_VENDORS))


def segments(response: dict[str, Any]) -> Iterator[Segment]:
    keys = _predictions(response)
    if not keys:
        raise InputError('no "pred_text"; in a NeMo manifest, "text" is the reference, not what was recognised')
    if len(keys) > 1:
        raise InputError('predictions of several models; keep only the one to use, with its "beams"')
    line = _Line.model_validate(response | {"predtext": response[keys[0]]})
    yield Segment([(text, None) for text in (line.pred_text, *(text for text, _ in line.beams))])


def _predictions(response: dict[str, Any]) -> list[str]:
    """Asked to append its prediction, NeMo writes "pred_text_" and the model's name."""
    return [key for key in response if key.startswith("predtext")]
