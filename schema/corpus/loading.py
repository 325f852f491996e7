"""Reads a corpus once through, so that every fault shows before any training."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from ..findings import Findings
from ..labelled import native, reader_for
from ..storage.atomic_writes import replacing
from .jsonl import file_lines
from .layout import corpus_files
from .records import Record, read_records, slot_lists
from .slot_lists import SlotLists
from .splits import SPLITS, TRAIN
from .splitting import Splitter


@dataclass
class Corpus:
    """A corpus that has been checked. `files` maps a split to its file; one still to be split has the key ""."""

    files: dict[str, str]
    fingerprint: str = ""
    rows: Counter[str] = field(default_factory=Counter)
    releases: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    # Split keys held in train because their intent would otherwise be missing from it.
    pinned_to_train: set[int] = field(default_factory=set)
    trained_slots: set[str] = field(default_factory=set)
    longest_lists: Counter[str] = field(default_factory=Counter)  # in train, by release
    lists: SlotLists = field(default_factory=SlotLists)


def open_corpus(
    path: Path,
    language: str = "en",
    pinned_to_train: frozenset[int] = frozenset(),
    *,
    columns: Mapping[str, str] | None = None,
    converted_dir: Path | None = None,
) -> Corpus:
    """Raises InputError with the file, line and cause of each fault.

    Another format, or a folder that lacks a split, is written to `converted_dir` as JSON lines, and `files`
    then names what was written.
    """
    findings, splitter = Findings(), Splitter(language, pinned_to_train)
    files = corpus_files(path, findings)
    records: Iterable[Record] = read_records(files, columns, findings)
    incomplete = set(files) not in ({""}, set(SPLITS))
    if rewritten := incomplete or any(reader_for(file) is not native for file in files.values()):
        records = splitter.with_whole_splits(records, findings)
    releases: Counter[str] = Counter()
    # By split key, for the rows that may yet be pinned to train; None is train itself.
    slots: dict[int | None, set[str]] = defaultdict(set)
    longest: dict[int | None, Counter[str]] = defaultdict(Counter)
    listed, all_slots = list[SlotLists](), set[str]()
    for record in records:
        listed += [record.lists] if record.lists else []
        all_slots.update(slot.name for slot in record.utterance.slots)
        by_release = record.utterance.by_release()
        releases.update(by_release.keys())
        split, key = splitter.add(record)
        if split == TRAIN or key is not None:
            slots[key].update(slot.name for slot in record.utterance.slots)
            for release, heard in by_release.items():
                longest[key][release] = max(longest[key][release], len(heard))
    findings.raise_faults()
    splitter.finish()
    splitter.require_every_split(path)
    for key in splitter.pinned_to_train:
        slots[None] |= slots[key]
        longest[None] |= longest[key]

    lines: Mapping[str, Iterable[bytes]]
    if rewritten:
        by_split: dict[str, list[Record]] = {}
        for record in records:
            by_split.setdefault(record.split, []).append(record)
        lines = {split: _converted(its_records) for split, its_records in by_split.items()}
        if converted_dir:
            converted_dir.mkdir(parents=True, exist_ok=True)
            files = {split: converted_dir / f"{split or 'corpus'}.jsonl" for split in lines}
            for split, file in files.items():
                with replacing(file) as partial:
                    partial.write_bytes(b"".join(lines[split]))
            if not all(map(_keep_their_lines, by_split.values())):
                findings.note(f"Rows share line numbers, so the report gives their lines in {converted_dir}")
    else:
        lines = {split: (line for _, line in file_lines(file)) for split, file in files.items()}
    names = {split: str(file) for split, file in files.items()}
    lists = slot_lists(listed, all_slots, findings)
    in_train = splitter.pinned_to_train, slots[None], longest[None]
    return Corpus(names, _fingerprint(lines, lists), splitter.rows, releases, findings.notes, *in_train, lists)


def json_line(record: Record) -> bytes:
    """A row has one audio file, so a record of several recordings names none."""
    row = record.utterance.to_row() | ({"audio": record.audio[0]} if len(record.audio) == 1 else {})
    row |= {"lists": record.lists.to_json()} if record.lists else {}
    return json.dumps(row, ensure_ascii=False).encode() + b"\n"


def _converted(records: list[Record]) -> list[bytes]:
    """Blank lines put each row on the line that it has in the user's file, which is the one that reports then give."""
    lines = [json_line(record._replace(lists=None)) for record in records]
    if not _keep_their_lines(records):
        return lines
    numbers = pairwise([0, *(record.line for record in records)])
    return [b"\n" * (number - before - 1) + line for (before, number), line in zip(numbers, lines, strict=True)]


def _keep_their_lines(records: list[Record]) -> bool:
    return all(first.file == second.file and first.line < second.line for first, second in pairwise(records))


def _fingerprint(lines: Mapping[str, Iterable[bytes]], lists: SlotLists) -> str:
    digest = hashlib.sha256(json.dumps(lists.to_json()).encode() if lists else b"")
    for split in lines:
        digest.update(f"\0{split}\0".encode())
        for line in lines[split]:
            digest.update(line.rstrip() + b"\n")
    return digest.hexdigest()
