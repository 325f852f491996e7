"""A verdict in words, as the top of the page and the end of the terminal's output give it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Advice:
    retrain: bool
    text: str
    config: str = ""  # YAML


@dataclass(frozen=True)
class Headline:
    tone: Literal["good", "bad", "mixed"]
    title: str
    reason: str
    details: list[str] = field(default_factory=list)
    advice: Advice | None = None


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)
