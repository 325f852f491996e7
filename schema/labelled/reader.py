"""What a reader of labelled data provides."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from ..findings import Findings


class Row(NamedTuple):
    """`fields` is a corpus row, not yet checked; `file` and `line` are where the user wrote it."""

    file: Path
    line: int
    fields: dict[str, Any]
    split: str = ""
    # Audio files, where a format has several of one utterance.
    recordings: tuple[str, ...] = ()


class Reader(Protocol):
    @property
    def EXTENSIONS(self) -> tuple[str, ...]:
        """By which its files are picked out of a folder."""

    def matches(self, path: Path, opening: str) -> bool:
        """`opening` is a file's first line that is not blank, and "" for a folder."""

    def read(self, path: Path, findings: Findings) -> Iterator[Row]:
        """A row's fault goes to `findings`; one that ends the file is raised."""
