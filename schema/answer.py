"""The answer. Its JSON has the fields' names, and `Output` says which of the model's outputs a field is read from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Self

from pydantic import Field, TypeAdapter

from .outputs import Output

_IF_SET = Field(exclude_if=lambda value: value is None)


@dataclass(frozen=True, slots=True)
class Alternative:
    """Another thing that the caller may have meant."""

    value: str
    resolved: Any
    confidence: float


@dataclass(frozen=True, slots=True)
class FoundSlot:
    """`heard` is the best hypothesis from `start` to `end`. A slot that is only implied has neither."""

    name: Annotated[str, Output("slot_names")]
    value: Annotated[str, Output("slot_values")]  # `heard`, unless it was repaired
    start: Annotated[int | None, Output("slot_starts")]
    end: Annotated[int | None, Output("slot_ends")]
    heard: Annotated[str, Output("slot_heard")]
    resolved: Any = None  # what the application wants: `value`, unless a list or a type says otherwise
    confidence: Annotated[float | None, Output("slot_probabilities")] = None
    alternatives: tuple[Alternative, ...] = ()
    type: Annotated[str | None, _IF_SET] = None  # set where `resolved` is a typed value
    role: Annotated[str | None, _IF_SET] = None
    group: Annotated[str | None, _IF_SET] = None

    def __post_init__(self) -> None:
        if self.resolved is None:
            object.__setattr__(self, "resolved", self.value)


@dataclass(frozen=True, slots=True)
class RankedIntent:
    domain: Annotated[str | None, Output("next_domains")]
    intent: Annotated[str, Output("next_intents")]
    confidence: Annotated[float, Output("next_confidences")]


@dataclass(frozen=True, slots=True)
class Answer:
    domain: Annotated[str | None, Output("domain")]
    intent: Annotated[str, Output("intent")]
    confidence: Annotated[float, Output("confidence")]
    abstain: Annotated[bool, Output("abstain")]
    slots: tuple[FoundSlot, ...]
    next_intents: tuple[RankedIntent, ...]
    truncated: Annotated[bool, Output("truncated")]

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        return _JSON.validate_python(fields)

    def to_json(self) -> dict[str, Any]:
        return _JSON.dump_python(self, mode="json")


@dataclass(frozen=True, slots=True)
class Prediction:
    """What the model gives for one request: an answer, and the evidence that `resolution` makes it better with."""

    answer: Answer
    # The rank of the hypothesis that was tagged: 0, unless the best has no words.
    hypothesis: Annotated[int, Output("hypothesis")] = 0
    # For each of its words in turn, the SLOTS_PER_WORD likeliest slots, by their place in the model's card.
    word_slots: Annotated[tuple[int, ...], Output("word_slots")] = ()
    word_slot_probabilities: Annotated[tuple[float, ...], Output("word_slot_probabilities")] = ()
    model_id: Annotated[str, Output("model_id")] = ""  # a model of 0.1.0 has none of these four


SLOTS_PER_WORD = 3

_JSON: TypeAdapter[Any] = TypeAdapter(Answer)
