"""What a reader of a recogniser's files provides."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

from ..findings import Findings
from .response import ScoredText


class Output(NamedTuple):
    """What was heard in one utterance. `names` are the ids and file names that it goes by, surest first."""

    file: Path
    line: int | None
    names: tuple[str, ...]
    heard: list[ScoredText]


class OutputReader(Protocol):
    @property
    def EXTENSIONS(self) -> tuple[str, ...]:
        """By which its files are picked out of a folder."""

    def matches(self, path: Path, opening: str) -> bool:
        """`opening` is the first line that is not blank."""

    def read(self, path: Path, is_row: Callable[[str], bool], findings: Findings) -> Iterator[Output]:
        """`is_row` says whether a name is that of a labelled row."""
