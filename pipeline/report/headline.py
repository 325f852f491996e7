"""The verdict, as the top of the page and the end of the terminal's output give it."""

from dataclasses import dataclass, field
from typing import Literal

from ...evaluation.advice import Advice


@dataclass(frozen=True)
class Headline:
    tone: Literal["good", "bad", "mixed"]
    title: str
    reason: str
    details: list[str] = field(default_factory=list)
    advice: Advice | None = None
