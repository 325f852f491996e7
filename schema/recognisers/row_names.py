"""Finds the labelled row that an id or a file name means."""

import math
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ..corpus.records import Record
from ..corpus.rows import tidy

_AUDIO = "wav|flac|mp3|mp4|m4a|mpga|og[ga]|opus|webm|aac|amr|aiff?|wma|mov|mkv|sph|raw|pcm"
_ENDINGS = re.compile(rf"(\.({_AUDIO}|words|jsonl?|gz)){{1,4}}$", re.IGNORECASE)


class Target(NamedTuple):
    """A row, by its position, and for a row of several recordings, one of them."""

    row: int
    recording: str = ""


class Match(NamedTuple):
    """More than one target means that the name is ambiguous."""

    targets: Collection[Target]
    # How many parts of the two paths agree, counted from the file's name.
    closeness: float
    # The two paths go on, with different folders.
    diverges: bool = False


class RowNames:
    def __init__(self, records: Iterable[Record]) -> None:
        self._ids: dict[str, Target] = {}
        # For the end of a path: the rows whose name ends so, and whether it is the whole of that name.
        self._endings: dict[tuple[str, ...], dict[Target, bool]] = {}
        for row, record in enumerate(records):
            if record.utterance.id is not None:
                self._ids[record.utterance.id] = Target(row)
                self._add(record.utterance.id, Target(row))
            for audio in record.audio:
                self._add(audio, Target(row, audio if len(record.audio) > 1 else ""))

    def __bool__(self) -> bool:
        return bool(self._endings)

    def knows(self, name: str) -> bool:
        return self.find(name) is not None

    def find(self, name: str) -> Match | None:
        """An id wins; then the most folders in common."""
        if name in self._ids:
            return Match([self._ids[name]], math.inf)
        parts = _parts(name)
        for start in range(len(parts)):
            if found := self._endings.get(parts[start:]):
                return Match(found.keys(), len(parts) - start, start > 0 and not next(iter(found.values())))
        return None

    def _add(self, name: str, target: Target) -> None:
        parts = _parts(name)
        for start in range(len(parts)):
            found = self._endings.setdefault(parts[start:], {})
            found[target] = found.get(target) or start == 0


def _parts(name: str) -> tuple[str, ...]:
    """The last folders and the file's name, without the extensions of audio and of results, or a URL's query."""
    path = name.partition("?")[0] if "://" in name else name
    return tuple(part for part in re.split(r"[/\\]", _ENDINGS.sub("", tidy(path))) if part not in ("", "."))[-8:]
