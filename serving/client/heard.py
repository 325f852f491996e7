"""What a caller has from its recogniser, in any usual form, as a request."""

from numbers import Real
from typing import Any

from ...schema.request import Request
from ..request_lines import request_from_json


def request_from(heard: object) -> Request:
    """Takes a hypothesis, a list of them with the best first, a line of `predict`, or a vendor's parsed response.

    A hypothesis is a text, a (text, confidence) pair or {"text": ..., "confidence": ...}. Raises InputError.
    """
    if isinstance(heard, dict) and ("asr" in heard or "values" in heard):
        return request_from_json(heard)
    if isinstance(heard, Request):
        return Request(request_from(heard.hypotheses).hypotheses, heard.values)
    if _is_hypothesis(heard):
        heard = [heard]
    if isinstance(heard, list | tuple) and all(map(_is_hypothesis, heard)):
        return request_from_json({"asr": [_fields(hypothesis) for hypothesis in heard]})

    from ...schema.recognisers import hypotheses_from_response

    return Request(tuple(hypotheses_from_response(heard)))


def _is_hypothesis(value: object) -> bool:
    match value:
        case str() | (str(), Real() | None):
            return True
        case dict():
            # With other keys beside it, "text" belongs to a vendor's response.
            return "text" in value and value.keys() <= {"text", "confidence", "release"}
    return False


def _fields(hypothesis: Any) -> dict[str, Any]:
    if isinstance(hypothesis, dict):
        return hypothesis
    text, confidence = (hypothesis, None) if isinstance(hypothesis, str) else hypothesis
    return {"text": text, "confidence": None if confidence is None else float(confidence)}
