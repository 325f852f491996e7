"""Finds a corpus's files and reads them once through, so that every fault shows before any training."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from . import limits
from .errors import InputError
from .jsonl import numbered_lines, parse_line, read_file
from .rows import ROW_KEYS, utterance_from_row
from .splits import SPLITS, TRAIN, split_key, split_of
from .utterance import Utterance

FAULTS_SHOWN = 20


@dataclass
class Corpus:
    """A corpus that has been checked. `files` maps a split to its file; a one-file corpus has the key ""."""

    files: dict[str, str]
    fingerprint: str = ""
    rows: Counter[str] = field(default_factory=Counter)
    releases: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    # Split keys held in train because their intent would otherwise be missing from it.
    pinned_to_train: set[int] = field(default_factory=set)


def corpus_files(path: Path) -> dict[str, str]:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if not path.is_dir():
        return {"": str(path)}
    files = {}
    for split in SPLITS:
        found = [file for suffix in (".jsonl", ".jsonl.gz") if (file := path / f"{split}{suffix}").is_file()]
        if len(found) != 1:
            problem = f"has both {split}.jsonl and" if found else f"has no {split}.jsonl or"
            advice = "Keep one." if found else "A folder needs train, dev and test; one file is split for you."
            raise InputError(f"{path} {problem} {split}.jsonl.gz. {advice}")
        files[split] = str(found[0])
    return files


def read_rows(path: Path, columns: Mapping[str, str] | None = None) -> Iterator[Utterance]:
    return (utterance for _, utterance in read_file(path))


def open_corpus(
    path: Path,
    language: str = "en",
    pinned_to_train: frozenset[int] = frozenset(),
    *,
    columns: Mapping[str, str] | None = None,
    converted_dir: Path | None = None,
) -> Corpus:
    """Raises InputError with the file, line and cause of each fault."""
    survey = _Survey(Corpus(corpus_files(path), pinned_to_train=set(pinned_to_train)), language)
    for split, file in survey.corpus.files.items():
        survey.read(split, file)
    if survey.faults:
        raise InputError("\n".join(survey.faults))
    corpus = survey.finish()
    for split in SPLITS:
        if not corpus.rows[split]:
            if split in corpus.files or not corpus.rows.total():
                raise InputError(f"{corpus.files.get(split, path)} has no rows")
            raise InputError(
                f"{path}: none of its {corpus.rows.total():,} rows fell in the {split} split. A file is split "
                "80/10/10 by group or by sentence, so it needs a few dozen different ones. Add some, or give a "
                "folder with train, dev and test files."
            )
    return corpus


class _Survey:
    """What can only be checked across rows."""

    def __init__(self, corpus: Corpus, language: str) -> None:
        self.corpus, self.language = corpus, language
        self.faults: list[str] = []
        self._unused: Counter[str] = Counter()
        self._digest = hashlib.sha256()
        self._ids: dict[str, tuple[str, int]] = {}
        self._spellings: dict[str, dict[str, tuple[str, str, int]]] = {}
        self._held_out: Counter[int] = Counter()
        self._lowest_held_out_key: dict[str, int] = {}
        self._intents_in_train: set[str] = set()

    def read(self, split: str, file: str) -> None:
        self._digest.update(f"\0{split}\0".encode())
        with Path(file).open("rb") as stream:
            for number, line in numbered_lines(stream, file):
                self._digest.update(line.rstrip() + b"\n")
                try:
                    row = parse_line(line)
                    self._add(utterance_from_row(row), split, file, number)
                    self._unused.update(row.keys() - ROW_KEYS)
                except InputError as error:
                    self.faults.append(str(InputError.at(file, number, str(error))))
                if len(self.faults) >= FAULTS_SHOWN:
                    raise InputError("\n".join([*self.faults, f"Stopped after {FAULTS_SHOWN} faults."]))

    def finish(self) -> Corpus:
        corpus = self.corpus
        for intent, key in self._lowest_held_out_key.items():
            if intent not in self._intents_in_train:
                corpus.pinned_to_train.add(key)
        for key, count in self._held_out.items():
            corpus.rows[split_of(key, corpus.pinned_to_train)] += count
        corpus.notes = [f'The key "{key}" is not used ({count:,} rows).' for key, count in self._unused.items()]
        corpus.fingerprint = self._digest.hexdigest()
        return corpus

    def _add(self, utterance: Utterance, split: str, file: str, line: int) -> None:
        if utterance.id is not None:
            first = self._ids.setdefault(utterance.id, (file, line))
            if first != (file, line):
                raise InputError(f'duplicate id "{utterance.id}", first used in {first[0]}, line {first[1]}')
        releases = {hypothesis.release for hypothesis in utterance.asr}
        labels = [("intent", utterance.intent), ("domain", utterance.domain)]
        labels += [("slot", slot.name) for slot in utterance.slots] + [("release", name) for name in releases]
        for kind, label in labels:
            if label is not None:
                self._check_spelling(kind, label, file, line)
        self.corpus.releases.update(releases)

        if not split:
            key = split_key(utterance, self.language)
            if split_of(key, self.corpus.pinned_to_train) != TRAIN:
                self._held_out[key] += 1
                self._lowest_held_out_key[utterance.intent] = min(
                    key, self._lowest_held_out_key.get(utterance.intent, key)
                )
                return
            self._intents_in_train.add(utterance.intent)
        self.corpus.rows[split or TRAIN] += 1

    def _check_spelling(self, kind: str, label: str, file: str, line: int) -> None:
        seen = self._spellings.setdefault(kind, {})
        first, first_file, first_line = seen.setdefault(label.casefold(), (label, file, line))
        if first != label:
            where = f"{first_file}, line {first_line}"
            raise InputError(f'{kind} "{label}" differs only in case from "{first}" in {where}; use one spelling')
        if len(seen) > limits.LABELS_OF_A_KIND:
            raise InputError(f"more than {limits.LABELS_OF_A_KIND:,} different {kind} names, which is the limit")
