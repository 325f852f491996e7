"""One corpus row, as a JSON object, checked and turned into an utterance."""

import json
import re
import unicodedata
from collections.abc import Sized
from functools import lru_cache
from itertools import pairwise
from typing import Any

from .. import limits
from ..errors import InputError
from .utterance import SIMULATED, Hypothesis, ImpliedSlot, Slot, Utterance

ROW_KEYS = frozenset({"id", "group", "audio", "transcript", "domain", "intent", "slots", "asr", "lists"})
# The name of the view that is not a release.
TRANSCRIPT = "transcript"

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")


def utterance_from_row(row: object) -> Utterance:
    """Raises InputError with the cause alone; the caller knows the file and line."""
    row = json_object(row, "a row")
    if "transcript" not in row and "text" in row:
        raise InputError('the row has no "transcript"; rename its "text", if that is what was said')
    transcript = required_text(row, "transcript", "the row")
    if (count := len(transcript.split())) > limits.TEXT_WORDS:
        raise InputError(f"the transcript has {count:,} words; the limit is {limits.TEXT_WORDS}")
    _check_length(transcript, "the transcript")

    given = [_slot(slot, transcript) for slot in _list(row, "slots")]
    slots = sorted((slot for slot in given if isinstance(slot, Slot)), key=lambda slot: slot.start)
    for first, second in pairwise(slots):
        if second.start < first.end:
            raise InputError(f"slot {_where(second)} overlaps slot {_where(first)}")

    check_hypothesis_count(heard := _list(row, "asr"))
    return Utterance(
        transcript=transcript,
        intent=required_label(row, "intent", "the row"),
        id=optional_label(row, "id", limits.TEXT_CHARACTERS),
        domain=optional_label(row, "domain"),
        group=optional_label(row, "group", limits.TEXT_CHARACTERS),
        slots=tuple(slots),
        asr=tuple(map(hypothesis_from_row, heard)),
        implied=tuple(slot for slot in given if isinstance(slot, ImpliedSlot)),
    )


def check_hypothesis_count(hypotheses: Sized) -> None:
    if len(hypotheses) > limits.HYPOTHESES_PER_UTTERANCE:
        raise InputError(
            f"the row has {len(hypotheses):,} hypotheses; the limit is {limits.HYPOTHESES_PER_UTTERANCE:,}"
        )


def heard_text_and_confidence(hypothesis: object) -> tuple[str, float | None]:
    """What a corpus's hypothesis and a request's have in common."""
    hypothesis = json_object(hypothesis, "a hypothesis")
    confidence = hypothesis.get("confidence")
    if confidence is not None:
        if type(confidence) not in (int, float):
            raise InputError(f"confidence {shown(confidence)} is not a number")
        if not 0 <= confidence <= 1:
            advice = "; divide a percentage by 100" if 1 < confidence <= 100 else ""
            raise InputError(f"confidence {shown(confidence)} is outside 0 to 1{advice}")
    return required_text(hypothesis, "text", "a hypothesis"), confidence


def tidy(text: str) -> str:
    """Without the differences that nobody can see: Unicode form, and the kind and number of spaces."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def hypothesis_from_row(hypothesis: Any) -> Hypothesis:
    text, confidence = heard_text_and_confidence(hypothesis)
    _check_length(text, "a hypothesis")
    release = required_label(hypothesis, "release", "a hypothesis")
    if release == TRANSCRIPT:
        raise InputError(f'a release cannot be called "{TRANSCRIPT}": the results use that name for transcripts')
    return Hypothesis(release, text, confidence)


def require_users_release(name: str) -> None:
    """For what users give us. Our own stored rows do have this release."""
    if name == SIMULATED:
        raise InputError(f'a release cannot be called "{SIMULATED}": misheard uses that name for its made-up errors')


def _slot(raw: object, transcript: str) -> Slot | ImpliedSlot:
    raw = json_object(raw, "a slot")
    name = required_label(raw, "name", "a slot")
    start, end = whole_number(raw.get("start")), whole_number(raw.get("end"))
    resolved, role, group = _resolved(raw.get("resolved")), optional_label(raw, "role"), optional_label(raw, "group")
    if start is None and end is None and raw.get("value") is None:
        if resolved is None:
            raise InputError(f'slot "{name}" needs whole numbers for "start" and "end", or "resolved" if it is implied')
        if role or group:
            raise InputError(f'slot "{name}" has no "start" and "end", so it cannot have a role or a group')
        return ImpliedSlot(name, resolved)
    if type(start) is not int or type(end) is not int:
        raise InputError(f'slot "{name}" needs whole numbers for "start" and "end"')
    slot = Slot(name, transcript[start:end], start, end, resolved=resolved, role=role, group=group)
    if not (0 <= start <= len(transcript) and 0 <= end <= len(transcript)):
        raise InputError(f"slot {_where(slot)} is outside the transcript, which has {len(transcript)} characters")
    if not slot.value.strip():
        raise InputError(f"slot {_where(slot)} covers no text")
    if raw.get("value") is not None and str(raw["value"]) != slot.value:
        said = f"has the value {shown(raw['value'])}, but the transcript has {shown(slot.value)} there"
        raise InputError(f"slot {_where(slot)} {said}")
    return slot


def _resolved(value: Any) -> Any:
    if value is not None:
        try:
            text = json.dumps(value, ensure_ascii=False, allow_nan=False)
            text.encode()
        except (ValueError, RecursionError):
            raise InputError('"resolved" holds NaN, infinity, half of a surrogate pair or too deep a nesting') from None
        _check_length(text, '"resolved"')
    return value


def json_object(value: object, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{what} must be a JSON object, not {shown(value)}")
    return value


def whole_number(value: Any) -> Any:
    """A data frame writes 11 as 11.0. Past 2**53, the digits have been lost."""
    return int(value) if type(value) is float and value.is_integer() and abs(value) < 2**53 else value


def _list(row: dict[str, Any], key: str) -> list[Any]:
    value = row.get(key)
    if value is not None and not isinstance(value, list):
        raise InputError(f'"{key}" must be a list, not {shown(value)}')
    return value or []


def required_text(record: dict[str, Any], key: str, what: str) -> str:
    value = record.get(key)
    if value is None:
        raise InputError(f'{what} has no "{key}"')
    if not isinstance(value, str):
        raise InputError(f'"{key}" must be text, not {shown(value)}')
    try:
        value.encode()
    except UnicodeEncodeError:
        raise InputError(f'"{key}" holds half of a surrogate pair, which is not a character') from None
    return value


def optional_label(record: dict[str, Any], key: str, limit: int = limits.LABEL_CHARACTERS) -> str | None:
    if (value := record.get(key)) is None:
        return None
    label = required_text(record, key, "the row") if type(whole_number(value)) is not int else str(whole_number(value))
    _check_length(label, f'"{key}"', limit)
    return _tidy_label(label, key) or None


@lru_cache(maxsize=1024)
def _tidy_label(label: str, key: str) -> str:
    if _CONTROL.search(label.strip()):
        raise InputError(f'"{key}" holds a line break, a tab or another control character: {shown(label)}')
    return tidy(label)


def required_label(record: dict[str, Any], key: str, what: str) -> str:
    if (label := optional_label(record, key)) is None:
        raise InputError(f'{what} has no "{key}"')
    return label


def _check_length(text: str, what: str, limit: int = limits.TEXT_CHARACTERS) -> None:
    if len(text) > limit:
        raise InputError(f"{what} has {len(text):,} characters; the limit is {limit:,}")


def _where(slot: Slot) -> str:
    return f'"{slot.name}" ({slot.start} to {slot.end})'


def shown(value: object) -> str:
    """A user's value, quoted, cut short and safe to print."""
    text = json.dumps(value, ensure_ascii=False, default=str).encode(errors="backslashreplace").decode()
    return text if len(text) <= 60 else text[:57] + "..."
