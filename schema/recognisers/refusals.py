"""Responses that must pass neither for a known vendor's nor for silence."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any

from ..corpus.rows import shown
from ..errors import InputError
from .response import folded_keys

CONVERT = 'Convert it to JSON lines of "id", "text" and "confidence"'
_FAILED = re.compile(r"(?i)[45]\d\d|error|fail(ed|ure)?|rejected|queued|pending|processing|running|in.?progress")
# By the keys that mark each.
_OTHER_VENDORS = {
    "AssemblyAI": ({"audio_url", "status"}, {"audio_duration", "words"}, {"audio_start", "words"}, {"end_of_turn"}),
    "AWS's streaming or job API": ({"TranscriptEvent"}, {"IsPartial"}, {"TranscriptionJob"}),
    "Azure's fast transcription": ({"combinedPhrases"},),
    "ElevenLabs": ({"language_code", "language_probability", "words"},),
    "IBM Watson": ({"result_index", "results"}, {"speaker_labels", "results"}),
    "Rev.ai": ({"monologues"}, {"elements", "type"}),
}
_KEYS_SHOWN = 8


def refuse_unreadable(response: dict[Any, Any]) -> None:
    folded = folded_keys(response)
    cause = folded.get("error") or folded.get("errmsg") or folded.get("errormessage")
    if not cause and _FAILED.fullmatch(status := str(folded.get("status"))):
        cause = f'its status is "{status}"'
    if cause or folded.get("success") is False or folded.get("message") == "Error":
        cause = cause or folded.get("reason") or folded.get("message")
        raise InputError(f"this is a failed request or an unfinished one, not a transcript: {str(cause)[:200]!r}")
    for name, marks in _OTHER_VENDORS.items():
        if any(keys <= response.keys() for keys in marks):
            raise InputError(f"this looks like the output of {name}, which misheard does not read. {CONVERT}")


def unknown_shape(response: object, known: Sequence[str]) -> InputError:
    first = response[0] if isinstance(response, list) and response else response
    keys = ", ".join(shown(str(key)) for key in islice(first, _KEYS_SHOWN)) if isinstance(first, dict) else ""
    shape = f"{'an object' if first is response else 'a list of objects'} with {keys}" if keys else "this"
    return InputError(f"{shape} is not the output of a known recogniser ({', '.join(known)}). {CONVERT}")
