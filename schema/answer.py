"""The answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .corpus.utterance import Slot


@dataclass(frozen=True, slots=True)
class FoundSlot(Slot):
    """`heard` is the text from `start` to `end`. `value` is the same, unless it was repaired."""

    heard: str


@dataclass(frozen=True, slots=True)
class RankedIntent:
    domain: str | None
    intent: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Answer:
    domain: str | None
    intent: str
    confidence: float
    abstain: bool
    slots: tuple[FoundSlot, ...]
    next_intents: tuple[RankedIntent, ...]
    truncated: bool

    @classmethod
    def from_outputs(cls, row: Mapping[str, Any]) -> "Answer":
        """From one row of each of the model's outputs."""
        columns = zip(*(row[f"slot_{part}"] for part in ("names", "values", "starts", "ends", "heard")), strict=True)
        runners_up = zip(row["next_domains"], row["next_intents"], row["next_confidences"], strict=True)
        return cls(
            domain=row["domain"].decode() or None,
            intent=row["intent"].decode(),
            confidence=round(float(row["confidence"]), 4),
            slots=tuple(
                FoundSlot(name.decode(), value.decode(), int(start), int(end), heard.decode())
                for name, value, start, end, heard in columns
                if name
            ),
            abstain=bool(row["abstain"]),
            next_intents=tuple(
                RankedIntent(domain.decode() or None, intent.decode(), round(float(confidence), 4))
                for domain, intent, confidence in runners_up
            ),
            truncated=bool(row["truncated"]),
        )

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Answer":
        slots = tuple(FoundSlot(**slot) for slot in fields["slots"])
        next_intents = tuple(RankedIntent(**ranked) for ranked in fields["next_intents"])
        return cls(**{**fields, "slots": slots, "next_intents": next_intents})

    def to_json(self) -> dict[str, Any]:
        return _fields(self) | {name: list(map(_fields, getattr(self, name))) for name in ("slots", "next_intents")}


def _fields(record: Any) -> dict[str, Any]:
    """`dataclasses.asdict` copies each value, which takes as long as a small model's answer."""
    return {name: getattr(record, name) for name in record.__dataclass_fields__}
