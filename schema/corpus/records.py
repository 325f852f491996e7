"""Labelled data of any format as checked utterances, each with the place where the user wrote it."""

import unicodedata
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from .. import limits
from ..errors import InputError
from ..findings import Findings, place
from ..labelled import reader_for, table
from .rows import optional_label, require_users_release, shown, utterance_from_row
from .slot_lists import SlotLists
from .utterance import Utterance


class Record(NamedTuple):
    file: Path
    line: int
    utterance: Utterance
    # "" unless the folder or the format gives one.
    split: str = ""
    audio: tuple[str, ...] = ()
    # They hold for the whole corpus, whichever row brings them.
    lists: SlotLists | None = None


def read_records(files: Mapping[str, Path], columns: Mapping[str, str] | None, findings: Findings) -> Iterator[Record]:
    """The sound rows of `corpus_files`. Each of the others is a fault in `findings`."""
    consistency = Consistency()
    for split, path in files.items():
        with findings.at():
            reader, faults, empty = reader_for(path), len(findings.faults), True
            if columns and reader is not table:
                findings.note("--column was ignored, since it is for CSV and TSV", path)
            for row in table.read(path, findings, columns) if reader is table else reader.read(path, findings):
                empty = False
                with findings.at(row.file, row.line):
                    utterance = utterance_from_row(row.fields)
                    audio = optional_label(row.fields, "audio", limits.TEXT_CHARACTERS)
                    recordings = (audio,) if audio else row.recordings
                    lists = None if (given := row.fields.get("lists")) is None else SlotLists.from_json(given)
                    record = Record(row.file, row.line, utterance, split or row.split, recordings, lists)
                    consistency.check(record)
                    if not utterance.transcript.strip():
                        findings.note("A transcript is blank, and is taken for silence", row.file, row.line)
                    yield record
            if empty and len(findings.faults) == faults:
                raise InputError(f"{path} has no rows")


def slot_lists(parts: Iterable[SlotLists], slots: Container[str], findings: Findings) -> SlotLists:
    """As one. A list or a regular expression counts only if it is named for one of `slots`, as in Rasa."""
    lists = SlotLists.merged(parts)
    for name in lists.names | lists.patterns:
        if name not in slots:
            findings.unused(f"the list or regular expression {shown(name)}, which is not named for a slot")
    return lists.for_slots(slots)


class Consistency:
    """What can only be checked across rows."""

    def __init__(self) -> None:
        self._ids: dict[str, tuple[Path, int]] = {}
        self._accepted: set[tuple[str, str | None]] = set()
        self._spellings: dict[str, dict[str, tuple[str, str]]] = {}

    def check(self, record: Record) -> None:
        """Raises InputError with the cause alone."""
        utterance = record.utterance
        if utterance.id is not None:
            if first := self._ids.get(utterance.id):
                raise InputError(f"duplicate id {shown(utterance.id)}, first used in {place(*first)}")
            self._ids[utterance.id] = record.file, record.line
        labels = [("intent", utterance.intent), ("domain", utterance.domain)]
        labels += [("slot", slot.name) for slot in utterance.slots + utterance.implied]
        labels += [("release", release) for release in utterance.by_release()]
        for kind, label in labels:
            if label is not None and (kind, label) not in self._accepted:
                if kind == "release":
                    require_users_release(label)
                self._check_spelling(kind, label, place(record.file, record.line))
                self._accepted.add((kind, label))

    def _check_spelling(self, kind: str, label: str, here: str) -> None:
        seen = self._spellings.setdefault(kind, {})
        first, where = seen.setdefault(unicodedata.normalize("NFKC", label).casefold().rstrip(".,;"), (label, here))
        if first != label:
            how = "case" if first.casefold() == label.casefold() else "punctuation or letter forms"
            raise InputError(f'{kind} "{label}" differs only in {how} from "{first}" in {where}; use one spelling')
        if len(seen) > limits.LABELS_OF_A_KIND:
            raise InputError(f"more than {limits.LABELS_OF_A_KIND:,} different {kind} names, which is the limit")
