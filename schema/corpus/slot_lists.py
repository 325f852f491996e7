"""What is known about slots apart from the rows: lists of names, synonyms and regular expressions."""

import re
import warnings
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from typing import Any

from .. import limits
from ..errors import InputError
from ..text.words import words
from .rows import json_object, required_label, required_text, shown, tidy

type Names = dict[str, tuple[str, ...]]  # a canonical value's synonyms


@dataclass(frozen=True)
class SlotLists:
    """`names` and `patterns` are by slot. `synonyms` gives a spelling's canonical value, whatever its slot."""

    names: dict[str, Names] = field(default_factory=dict)
    synonyms: dict[str, str] = field(default_factory=dict)
    patterns: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.names or self.synonyms or self.patterns)

    def __or__(self, other: "SlotLists") -> "SlotLists":
        return SlotLists.merged([self, other])

    @classmethod
    def merged(cls, parts: Iterable["SlotLists"]) -> "SlotLists":
        """Where two give one spelling different canonical values in `synonyms`, the later wins."""
        whole = cls()
        for part in parts:
            for slot, names in part.names.items():
                _extend(whole.names.setdefault(slot, {}), names)
            whole.synonyms.update(part.synonyms)
            _extend(whole.patterns, part.patterns)
        return whole

    def for_slots(self, slots: Container[str]) -> "SlotLists":
        return SlotLists(
            {slot: names for slot, names in self.names.items() if slot in slots},
            self.synonyms,
            {slot: patterns for slot, patterns in self.patterns.items() if slot in slots},
        )

    def to_json(self) -> dict[str, Any]:
        """Without what is empty."""
        return {key: part for key, part in vars(self).items() if part}

    @classmethod
    def from_json(cls, fields: object) -> "SlotLists":
        """Raises InputError with the cause alone."""
        fields = json_object(fields, '"lists"')
        if unknown := sorted(fields.keys() - {"names", "synonyms", "patterns"}):
            raise InputError(f'"lists" has the key {shown(unknown[0])}; its keys are names, synonyms and patterns')
        names, synonyms, patterns = (
            json_object(fields.get(key, {}), f'"{key}"').items() for key in ("names", "synonyms", "patterns")
        )
        return cls(
            {_slot_name(slot): _names(values, slot) for slot, values in names},
            {checked_spelling(spelling): checked_value(value) for spelling, value in synonyms},
            {_slot_name(slot): tuple(map(checked_pattern, _list(each, slot))) for slot, each in patterns},
        )


def checked_value(value: object) -> str:
    """Like the next two, raises InputError with the cause alone."""
    text = required_text({"value": value}, "value", "a list")
    if len(text) > limits.LABEL_CHARACTERS:
        raise InputError(f"a value has at most {limits.LABEL_CHARACTERS} characters")
    if not (text := tidy(text)):
        raise InputError("a value is blank")
    return text


def checked_spelling(value: object) -> str:
    text = checked_value(value)
    if not (any(map(str.isalnum, text)) or words(text)):  # the first is quicker
        raise InputError(f"no word that could be spoken in {shown(text)}; write the value as it is said")
    return text


def checked_pattern(value: object) -> str:
    pattern = required_text({"pattern": value}, "pattern", "a list")
    if not 0 < len(pattern) <= limits.TEXT_CHARACTERS:
        raise InputError(f"a regular expression has 1 to {limits.TEXT_CHARACTERS:,} characters")
    try:
        with warnings.catch_warnings(action="ignore"):  # about what "[[" may mean in a later Python
            re.compile(pattern)
    except (re.PatternError, OverflowError, RecursionError, ValueError) as error:
        raise InputError(f"{shown(pattern)} is not a regular expression: {error}") from None
    return pattern


def _names(values: object, slot: str) -> Names:
    """A plain list is of values that have no synonyms."""
    if isinstance(values, dict):
        return {checked_spelling(key): tuple(map(checked_spelling, _list(each, key))) for key, each in values.items()}
    return dict.fromkeys(map(checked_spelling, _list(values, slot)), ())


def _slot_name(slot: str) -> str:
    return required_label({"slot": slot}, "slot", "a list")


def _list(value: object, key: str) -> list[Any] | tuple[Any, ...]:
    if not isinstance(value, list | tuple):
        raise InputError(f'in "lists", {shown(key)} needs a list, not {shown(value)}')
    return value


def _extend(tuples: dict[str, tuple[str, ...]], more: dict[str, tuple[str, ...]]) -> None:
    for key, each in more.items():
        tuples[key] = tuple(dict.fromkeys((*tuples[key], *each))) if key in tuples else each
