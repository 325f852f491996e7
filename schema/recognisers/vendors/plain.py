"""One text, with or without a confidence: our own form, and the short one of Whisper's hosted API and of Vosk."""

from collections.abc import Iterator
from typing import Any

from ..response import NAME_KEYS, Confidence, Part, Segment

NAME = "a plain recogniser"
# What OpenAI's API and Hugging Face's pipeline write beside the text.
KEYS = {"text", "confidence", "task", "language", "duration", "usage", "logprobs", "words", "chunks", *NAME_KEYS}

# Beside one of these, "text" is the reference or only a part of what was heard.
_RIVALS = ("alternatives", "asr", "hypothesis", "hypotheses", "nbest", "prediction", "result", "results", "utterances")


class _Result(Part):
    text: str
    confidence: Confidence | None = None


def matches(response: dict[str, Any]) -> bool:
    if "text" not in response or any(map(response.get, _RIVALS)):
        return False
    # An empty text is silence only if no list beside it could hold the words.
    return bool(str(response["text"]).strip()) or not any(isinstance(each, list) and each for each in response.values())


def segments(response: dict[str, Any]) -> Iterator[Segment]:
    result = _Result.model_validate(response)
    yield Segment([(result.text, result.confidence)])
