"""One corpus row, as a JSON object, checked and turned into an utterance."""

import json
from itertools import pairwise
from typing import Any

from . import limits
from .errors import InputError
from .utterance import Hypothesis, Slot, Utterance

ROW_KEYS = frozenset({"id", "group", "transcript", "domain", "intent", "slots", "asr"})
# The name of the view that is not a release.
TRANSCRIPT = "transcript"


def utterance_from_row(row: object) -> Utterance:
    """Raises InputError with the cause alone; the caller knows the file and line."""
    row = _object(row, "a row")
    transcript = _text(row, "transcript", "the row")
    if (count := len(transcript.split())) > limits.TEXT_WORDS:
        raise InputError(f"the transcript has {count:,} words; the limit is {limits.TEXT_WORDS}")
    _check_length(transcript, "the transcript")

    slots = sorted((_slot(slot, transcript) for slot in _list(row, "slots")), key=lambda slot: slot.start)
    for first, second in pairwise(slots):
        if second.start < first.end:
            raise InputError(f"slot {_where(second)} overlaps slot {_where(first)}")

    heard = _list(row, "asr")
    if len(heard) > limits.HYPOTHESES_PER_UTTERANCE:
        raise InputError(f"the row has {len(heard):,} hypotheses; the limit is {limits.HYPOTHESES_PER_UTTERANCE:,}")

    return Utterance(
        transcript=transcript,
        intent=_required_label(row, "intent", "the row"),
        id=_label(row, "id", limits.TEXT_CHARACTERS),
        domain=_label(row, "domain"),
        group=_label(row, "group", limits.TEXT_CHARACTERS),
        slots=tuple(slots),
        asr=tuple(map(_hypothesis, heard)),
    )


def heard_text_and_confidence(hypothesis: object) -> tuple[str, float | None]:
    """What a corpus's hypothesis and a request's have in common."""
    hypothesis = _object(hypothesis, "a hypothesis")
    confidence = hypothesis.get("confidence")
    if confidence is not None:
        if type(confidence) not in (int, float):
            raise InputError(f"confidence {_shown(confidence)} is not a number")
        if not 0 <= confidence <= 1:
            raise InputError(f"confidence {confidence} is outside 0 to 1")
    return _text(hypothesis, "text", "a hypothesis"), confidence


def _hypothesis(hypothesis: Any) -> Hypothesis:
    text, confidence = heard_text_and_confidence(hypothesis)
    _check_length(text, "a hypothesis")
    release = _required_label(hypothesis, "release", "a hypothesis")
    if release == TRANSCRIPT:
        raise InputError(f'a release cannot be called "{TRANSCRIPT}": the results use that name for transcripts')
    return Hypothesis(release, text, confidence)


def _slot(raw: object, transcript: str) -> Slot:
    raw = _object(raw, "a slot")
    name, start, end = _required_label(raw, "name", "a slot"), raw.get("start"), raw.get("end")
    if type(start) is not int or type(end) is not int:
        raise InputError(f'slot "{name}" needs whole numbers for "start" and "end"')
    slot = Slot(name, transcript[start:end], start, end)
    if not (0 <= start <= len(transcript) and 0 <= end <= len(transcript)):
        raise InputError(f"slot {_where(slot)} is outside the transcript, which has {len(transcript)} characters")
    if not slot.value.strip():
        raise InputError(f"slot {_where(slot)} covers no text")
    if raw.get("value") is not None and str(raw["value"]) != slot.value:
        said = f"has the value {_shown(raw['value'])}, but the transcript has {_shown(slot.value)} there"
        raise InputError(f"slot {_where(slot)} {said}")
    return slot


def _object(value: object, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{what} must be a JSON object, not {_shown(value)}")
    return value


def _list(row: dict[str, Any], key: str) -> list[Any]:
    value = row.get(key)
    if value is not None and not isinstance(value, list):
        raise InputError(f'"{key}" must be a list, not {_shown(value)}')
    return value or []


def _text(record: dict[str, Any], key: str, what: str) -> str:
    value = record.get(key)
    if value is None:
        raise InputError(f'{what} has no "{key}"')
    if not isinstance(value, str):
        raise InputError(f'"{key}" must be text, not {_shown(value)}')
    try:
        value.encode()
    except UnicodeEncodeError:
        raise InputError(f'"{key}" holds half of a surrogate pair, which is not a character') from None
    return value


def _label(record: dict[str, Any], key: str, limit: int = limits.LABEL_CHARACTERS) -> str | None:
    if record.get(key) is None:
        return None
    label = str(record[key]) if type(record[key]) is int else _text(record, key, "the row").strip()
    if len(label) > limit:
        raise InputError(f'"{key}" has {len(label):,} characters; the limit is {limit:,}')
    if any(control in label for control in "\n\r\t\0"):
        raise InputError(f'"{key}" holds a line break, a tab or a null: {_shown(label)}')
    return label or None


def _required_label(record: dict[str, Any], key: str, what: str) -> str:
    if (label := _label(record, key)) is None:
        raise InputError(f'{what} has no "{key}"')
    return label


def _check_length(text: str, what: str) -> None:
    if len(text) > limits.TEXT_CHARACTERS:
        raise InputError(f"{what} has {len(text):,} characters; the limit is {limits.TEXT_CHARACTERS:,}")


def _where(slot: Slot) -> str:
    return f'"{slot.name}" ({slot.start} to {slot.end})'


def _shown(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 60 else text[:57] + "..."
