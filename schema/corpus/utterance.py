"""The utterance record, which every reader yields and every stage starts from."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Any

SIMULATED = "simulated"  # the release of hypotheses that we made up


@dataclass(frozen=True, slots=True)
class Slot:
    """`start` and `end` count characters of the text, end excluded.

    `resolved` is the value that the application wants, as any JSON value, and None where the corpus does not say.
    """

    name: str
    value: str
    start: int
    end: int
    _: KW_ONLY
    resolved: Any = field(default=None, hash=False)  # a list or an object has no hash
    role: str | None = None
    group: str | None = None

    def annotations(self) -> dict[str, Any]:
        """Those of `resolved`, `role` and `group` that are set."""
        return _fields(self, "resolved", "role", "group")


@dataclass(frozen=True, slots=True)
class ImpliedSlot:
    """A slot with no span, which the utterance as a whole implies."""

    name: str
    resolved: Any = field(hash=False)


@dataclass(frozen=True, slots=True)
class Hypothesis:
    release: str
    text: str
    confidence: float | None = None

    def to_row(self) -> dict[str, Any]:
        return _fields(self, "release", "text", "confidence")


@dataclass(frozen=True, slots=True)
class Utterance:
    transcript: str
    intent: str
    id: str | None = None
    domain: str | None = None
    group: str | None = None
    slots: tuple[Slot, ...] = ()
    asr: tuple[Hypothesis, ...] = ()
    implied: tuple[ImpliedSlot, ...] = ()

    def by_release(self) -> dict[str, list[Hypothesis]]:
        """Each release's hypotheses, best first."""
        lists: dict[str, list[Hypothesis]] = {}
        for hypothesis in self.asr:
            lists.setdefault(hypothesis.release, []).append(hypothesis)
        return lists

    def to_row(self) -> dict[str, Any]:
        """The corpus file's JSON object, without what is unset."""
        row = _fields(self, "id", "group", "transcript", "domain", "intent")
        slots = [_fields(slot, "name", "value", "start", "end") | slot.annotations() for slot in self.slots]
        if slots := slots + [_fields(slot, "name", "resolved") for slot in self.implied]:
            row["slots"] = slots
        if self.asr:
            row["asr"] = [hypothesis.to_row() for hypothesis in self.asr]
        return row


def _fields(record: object, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(record, name)) is not None}
