"""The request: what was heard, and what the bot knows. A JSON line, the client and the servers all parse it here."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from numbers import Real
from typing import Any, Self

from . import limits
from .corpus.rows import heard_text_and_confidence, json_object, optional_label, shown
from .errors import InputError, suggestion
from .features import UNKNOWN_CONFIDENCE

HYPOTHESES = 10

_HYPOTHESIS_KEYS = {"text", "confidence", "release"}
_HEARD_KEYS = {"asr", "id", *_HYPOTHESIS_KEYS}  # logs have an id and a release, and can be replayed as requests


def _values(given: object) -> tuple[tuple[str, str], ...]:
    if not isinstance(given, Mapping) or not all(isinstance(each, list | tuple) for each in given.values()):
        raise InputError('"values" gives a list for each slot, as in {"contact": ["Siobhan", "Jon"]}')
    if (count := sum(map(len, given.values()))) > limits.PRIVATE_VALUES:
        raise InputError(f"the request has {count:,} values; the limit is {limits.PRIVATE_VALUES:,}")
    entries = ({"slot": slot, "value": value} for slot, each in given.items() for value in each)
    pairs = ((optional_label(entry, "slot"), optional_label(entry, "value")) for entry in entries)
    return tuple((slot, value) for slot, value in pairs if slot and value)


def _moment(given: Any) -> datetime:
    try:
        moment = given if isinstance(given, datetime) else datetime.fromisoformat(given)
    except (TypeError, ValueError):
        moment = None
    if moment is None or moment.utcoffset() is None:
        raise InputError(f'"now" is {shown(given)}; give a time with its offset, as in "2027-05-09T18:30:00+02:00"')
    return moment


@dataclass(frozen=True, slots=True)
class Context:
    """Where the conversation stands."""

    expects: tuple[str, ...] = ()  # the slots that the bot has just asked for

    @classmethod
    def from_json(cls, given: object) -> Self:
        _require_known_keys(given := json_object(given, '"context"'), _CONTEXT_KEYS, '"context"')
        expects = given.get("expects") or []
        if not (isinstance(expects, list | tuple) and all(isinstance(name, str) for name in expects)):
            raise InputError('"expects" lists the names of slots, as in ["amount"]')
        return cls(tuple(dict.fromkeys(expects)))


@dataclass(frozen=True, slots=True)
class Request:
    """Hypotheses, best first, each with its confidence or None. Bare text is a list of one."""

    hypotheses: tuple[tuple[str, float | None], ...]
    # Each of the others is read from the JSON key of its name. `values` are the caller's own, each after its slot.
    values: tuple[tuple[str, str], ...] = field(default=(), metadata={"read": _values})
    now: datetime | None = field(default=None, metadata={"read": _moment})  # what "tomorrow" counts from
    context: Context = field(default=Context(), metadata={"read": Context.from_json})

    @classmethod
    def of_text(cls, text: str) -> Self:
        return cls(((text, None),))

    @classmethod
    def from_json(cls, given: object) -> Self:
        """Raises InputError with the cause alone."""
        if not isinstance(given, dict) or (given.get("text") is None and not isinstance(given.get("asr"), list)):
            raise InputError('a request is {"text": "..."} or {"asr": [{"text": "...", "confidence": 0.9}, ...]}')
        _require_known_keys(given, _REQUEST_KEYS, "the request")
        if not isinstance(heard := given.get("asr") or [], list):
            raise InputError('"asr" must be a list')
        for hypothesis in heard:
            _require_known_keys(json_object(hypothesis, "a hypothesis"), _HYPOTHESIS_KEYS, "a hypothesis")
        heard = heard or ([] if given.get("text") is None else [given])
        return cls(tuple(map(heard_text_and_confidence, heard))).with_keys({key: given.get(key) for key in _READERS})

    @classmethod
    def parse(cls, heard: Any) -> Self:
        """From a request's JSON, a hypothesis, a list of them with the best first, or a recogniser's parsed response.

        A hypothesis is a text, a (text, confidence) pair or {"text": ..., "confidence": ...}.
        """
        if isinstance(heard, cls):
            return replace(heard, hypotheses=cls.parse(heard.hypotheses).hypotheses)
        if isinstance(heard, dict) and _is_request(heard):
            return cls.from_json(heard)
        if _is_hypothesis(heard):
            heard = [heard]
        if isinstance(heard, list | tuple) and all(map(_is_hypothesis, heard)):
            return cls.from_json({"asr": list(map(_as_json, heard))})

        from .recognisers import hypotheses_from_response

        return cls(tuple(hypotheses_from_response(heard)))

    def with_keys(self, given: Mapping[str, Any]) -> Self:
        """With the optional fields that `given` has, as JSON writes them."""
        _require_known_keys(given, _READERS, "the request")
        changes = {name: _READERS[name](value) for name, value in given.items() if value is not None}
        return replace(self, **changes) if changes else self

    def padded(self) -> tuple[list[bytes], list[float]]:
        """One row of each input of the ASR signature."""
        row = [*self.hypotheses, *[("", None)] * HYPOTHESES][:HYPOTHESES]
        confidences = [UNKNOWN_CONFIDENCE if score is None else float(score) for _, score in row]
        return [encoded(text) for text, _ in row], confidences


_READERS = {each.name: each.metadata["read"] for each in fields(Request) if each.metadata}
_REQUEST_KEYS = {*_HEARD_KEYS, *_READERS}
_CONTEXT_KEYS = [each.name for each in fields(Context)]


def encoded(text: str) -> bytes:
    """The model reads no further than the limit. One character more lets it report the cut."""
    return text[: limits.TEXT_CHARACTERS + 1].encode()


def _require_known_keys(given: Mapping[Any, Any], known: Collection[str], what: str) -> None:
    for key in given:
        if key not in known:
            raise InputError(f"{what} has the unknown key {shown(key)}. {suggestion(str(key), sorted(known))}")


def _is_request(given: dict[Any, Any]) -> bool:
    """A recogniser's response may have a "text" too. Anything else that has one is a request, perhaps mistyped."""
    if given.keys() <= _REQUEST_KEYS or given.keys() & {"asr", *_READERS}:
        return True

    from .recognisers import is_a_recognisers

    return "text" in given and not is_a_recognisers(given)


def _is_hypothesis(value: object) -> bool:
    match value:
        case str() | (str(), Real() | None):
            return True
        case dict():
            # With other keys beside it, "text" belongs to a recogniser's response.
            return "text" in value and value.keys() <= _HYPOTHESIS_KEYS
    return False


def _as_json(hypothesis: Any) -> dict[str, Any]:
    if isinstance(hypothesis, dict):
        return hypothesis
    text, confidence = (hypothesis, None) if isinstance(hypothesis, str) else hypothesis
    return {"text": text, "confidence": None if confidence is None else float(confidence)}
