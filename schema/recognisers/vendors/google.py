"""Google Cloud Speech-to-Text, v1 and v2. Its results are consecutive stretches of audio, not an n-best list."""

from collections.abc import Iterator
from typing import Any

from pydantic import ConfigDict, Field

from ...corpus.rows import shown
from ...errors import InputError
from ..response import NAME_KEYS, Confidence, Many, Part, Segment, folded_keys, within

NAME = "Google"

# Google leaves out every field that is empty, so another program's JSON would pass for silence if keys went unchecked.
_RESPONSE_KEYS = {
    *("@type", "results", "totalbilledtime", "requestid", "metadata", "speechadaptationinfo", "usinglegacymodels"),
    *("speecheventtype", "speecheventtime", "speecheventoffset", "outputconfig"),
}
_METADATA_KEYS = {"totalbilledduration", "requestid", "prompt"}
_RESULT_KEYS = {
    *("alternatives", "channeltag", "resultendtime", "resultendoffset", "languagecode"),
    *("isfinal", "stability"),
}


class _Alternative(Part):
    model_config = ConfigDict(extra="allow")
    transcript: str = ""
    # 0.0 means that it was not set.
    confidence: Confidence = 0
    words: Any = None


class _Result(Part):
    alternatives: Many[_Alternative] = Field(default_factory=list)
    channel_tag: int = 0


class _Response(Part):
    results: Many[_Result] = Field(default_factory=list)


def matches(response: dict[str, Any]) -> bool:
    body = _body(response)
    if not isinstance(results := body.get("results", []), list):
        return False
    if any(results):
        return all(isinstance(each, dict) and each.keys() <= _RESULT_KEYS for each in map(folded_keys, results))
    known = _RESPONSE_KEYS | NAME_KEYS if body.keys() & _RESPONSE_KEYS else _RESPONSE_KEYS
    # Deepgram's receipt for a callback has only a request id too, but not a number.
    is_numbered = str(body.get("requestid", 0)).lstrip("-").isdecimal()
    return body.keys() <= known and within(body, "metadata").keys() <= _METADATA_KEYS and is_numbered


def segments(response: dict[str, Any]) -> Iterator[Segment]:
    for result in _Response.model_validate(_body(response)).results:
        if keys := [key for each in result.alternatives if not each.transcript for key in each.model_extra or ()]:
            raise InputError(f'an alternative has {shown(keys[0])} where Google writes "transcript"')
        yield Segment([(each.transcript, each.confidence or None) for each in result.alternatives], result.channel_tag)


def _body(response: dict[str, Any]) -> dict[str, Any]:
    """A long-running operation wraps its response, and v2's batch wraps that of each audio file."""
    body = within(response, "response") or response
    files = body.get("results")
    if isinstance(files, dict) and files and all("://" in str(uri) for uri in files):
        if len(files) > 1:
            raise InputError("a Google batch of several audio files; save each one's transcript as a file of its own")
        result = within(files, next(iter(files)))
        if not (body := within(within(result, "inlineresult") or result, "transcript")) or result.get("error"):
            raise InputError("a Google batch that failed, or that wrote its transcript to a bucket")
    return body
