"""The utterance record, which every reader yields and every stage starts from."""

from dataclasses import dataclass
from typing import Any

SIMULATED = "simulated"  # the release of hypotheses that we made up


@dataclass(frozen=True, slots=True)
class Slot:
    """`start` and `end` count characters of the text, end excluded."""

    name: str
    value: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Hypothesis:
    release: str
    text: str
    confidence: float | None = None


@dataclass(frozen=True, slots=True)
class Utterance:
    transcript: str
    intent: str
    id: str | None = None
    domain: str | None = None
    group: str | None = None
    slots: tuple[Slot, ...] = ()
    asr: tuple[Hypothesis, ...] = ()

    def by_release(self) -> dict[str, list[Hypothesis]]:
        """Each release's hypotheses, best first."""
        lists: dict[str, list[Hypothesis]] = {}
        for hypothesis in self.asr:
            lists.setdefault(hypothesis.release, []).append(hypothesis)
        return lists

    def to_row(self) -> dict[str, Any]:
        """The corpus file's JSON object, without what is unset."""
        row = _fields(self, "id", "group", "transcript", "domain", "intent")
        if self.slots:
            row["slots"] = [_fields(slot, "name", "value", "start", "end") for slot in self.slots]
        if self.asr:
            row["asr"] = [_fields(hypothesis, "release", "text", "confidence") for hypothesis in self.asr]
        return row


def _fields(record: object, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(record, name)) is not None}
