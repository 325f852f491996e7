"""All that the step after the model knows. It is stored in the model's version, and a client fetches it from there."""

import gzip
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, Self

from pydantic import TypeAdapter

from .learnt.slots import LearntSlots
from .names import NameIndex
from .usage import Usage


@dataclass
class Knowledge:
    language: str
    slots: tuple[str, ...]  # those that the model tags, in its order
    types: dict[str, str] = field(default_factory=dict)  # by slot
    listed: NameIndex = field(default_factory=NameIndex)  # catalogues, lookup tables and their synonyms
    trained: NameIndex = field(default_factory=NameIndex)  # values that are common in training
    synonyms: dict[str, str] = field(default_factory=dict)  # the canonical value by key, whatever the slot
    patterns: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by slot
    usage: Usage = field(default_factory=Usage)
    learnt: dict[str, Any] = field(default_factory=dict)  # resolved values, roles, groups and implied slots
    weights: dict[str, float] = field(default_factory=dict)  # of the evidence for a reading, fitted on dev

    @cached_property
    def learnt_slots(self) -> LearntSlots:
        return LearntSlots(self.learnt, self.language)

    def to_bytes(self) -> bytes:
        return gzip.compress(_json().dump_json(self), compresslevel=6, mtime=0)

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        return _json().validate_json(gzip.decompress(stored))


@cache
def _json() -> TypeAdapter:
    return TypeAdapter(Knowledge)
