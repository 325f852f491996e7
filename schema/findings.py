"""What reading turns up besides rows: faults, which refuse the input, and notes, which only inform."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError

FAULTS_SHOWN = 20
_UNUSED_SHOWN = 30


class Findings:
    def __init__(self, fault_limit: int = FAULTS_SHOWN) -> None:
        self.faults: list[str] = []
        self._fault_limit = fault_limit
        self._unused: Counter[str] = Counter()
        self._notes: Counter[str] = Counter()
        self._first_seen: dict[str, str] = {}

    def fault(self, cause: str, file: Path | None = None, line: int | None = None) -> None:
        """At the limit, raises InputError, which ends the reading."""
        if len(self.faults) < self._fault_limit:
            self.faults.append(f"{place(file, line)}: {cause}" if file else cause)
        if len(self.faults) == self._fault_limit:
            raise InputError("\n".join([*self.faults, f"Stopped after {self._fault_limit:,} faults."]))

    @contextmanager
    def at(self, file: Path | None = None, line: int | None = None) -> Iterator[None]:
        """Turns an InputError into a fault at this place, and carries on. With no file, the error names its own."""
        try:
            yield
        except InputError as error:
            self.fault(str(error), file, line)

    def raise_faults(self) -> None:
        if self.faults:
            raise InputError("\n".join(self.faults))

    def unused(self, what: str) -> None:
        """Counts something that a format holds and we don't use."""
        self._unused[what if what in self._unused or len(self._unused) < _UNUSED_SHOWN else "others"] += 1

    def note(self, sentence: str, file: Path | None = None, line: int | None = None) -> None:
        """A sentence without its full stop. Repeats are counted."""
        self._notes[sentence] += 1
        if file:
            self._first_seen.setdefault(sentence, place(file, line))

    @property
    def notes(self) -> list[str]:
        sentences = []
        for sentence, count in self._notes.items():
            if first := self._first_seen.get(sentence):
                sentence += f" ({first}{f', and {count - 1:,} more' if count > 1 else ''})"
            sentences.append(f"{sentence}.")
        if self._unused:
            listed = (what + (f" ({count:,} times)" if count > 1 else "") for what, count in self._unused.items())
            sentences.append(f"Not used: {', '.join(listed)}.")
        return sentences


def place(file: Path, line: int | None = None) -> str:
    return f"{file}, line {line}" if line else str(file)
