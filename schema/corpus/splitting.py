"""Divides a corpus's rows among the splits."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from ..errors import InputError
from ..findings import Findings
from .records import Record
from .splits import DEV, SPLITS, TEST, TRAIN, split_key, split_of


class Splitter:
    """Add every record, then `finish`. One that has no split gets it from its key."""

    def __init__(self, language: str, pinned_to_train: Iterable[int] = ()) -> None:
        self.rows: Counter[str] = Counter()
        self.pinned_to_train = set(pinned_to_train)
        self._language = language
        self._held_out: Counter[int] = Counter()
        self._held_out_keys: dict[str, set[int]] = {}
        self._intents_in_train: set[str] = set()

    def with_whole_splits(self, records: Iterable[Record], findings: Findings) -> list[Record]:
        """The records with all three splits among them, or with none. Call this before adding any."""
        records = list(records)
        given = {record.split for record in records}
        if given in ({""}, set(SPLITS), set()) or findings.faults:
            return records
        if given in ({TRAIN, TEST}, {TRAIN, DEV}):
            return self._cut_from_train(records, TEST if DEV in given else DEV, findings)
        findings.note("The file's own partitions do not make up train, dev and test, so it was split anew")
        return [record._replace(split="") for record in records]

    def _cut_from_train(self, records: list[Record], missing: str, findings: Findings) -> list[Record]:
        """The same tenth as a single file would give to the missing split."""
        train = [record for record in records if record.split == TRAIN]
        keys = [split_key(record.utterance, self._language) for record in train]
        keys_of_intent = defaultdict[str, set[int]](set)
        for record, key in zip(train, keys, strict=True):
            keys_of_intent[record.utterance.intent].add(key)
        cut = {key for key in keys if split_of(key, self.pinned_to_train) == missing}
        for _, its_keys in sorted(keys_of_intent.items()):
            if its_keys <= cut:
                cut.remove(pinned := min(its_keys))
                self.pinned_to_train.add(pinned)

        if not cut and missing == DEV:
            needed = {key for its_keys in keys_of_intent.values() if len(its_keys) == 1 for key in its_keys}
            if not (cut := set(sorted(set(keys) - needed)[:1])):
                findings.note("There is no dev split, and no intent has a row to spare for it, so dev repeats train")
                return records + [record._replace(split=DEV) for record in train]
        findings.note(f"There is no {missing} split, so one was cut from train")
        divided = [each._replace(split=missing) if key in cut else each for each, key in zip(train, keys, strict=True)]
        return divided + [record for record in records if record.split != TRAIN]

    def add(self, record: Record) -> tuple[str, int | None]:
        """Gives its split and, if `finish` may yet pin it to train, its key."""
        intent, key = record.utterance.intent, None if record.split else split_key(record.utterance, self._language)
        split = record.split if key is None else split_of(key, self.pinned_to_train)
        if key is None or split == TRAIN:
            self.rows[split] += 1
            if split == TRAIN:
                self._intents_in_train.add(intent)
            return split, None
        self._held_out[key] += 1
        if intent in self._intents_in_train and record.utterance.group is None:
            return split, None
        self._held_out_keys.setdefault(intent, set()).add(key)
        return split, key

    def finish(self) -> None:
        """Pins one key of each intent that train would lack."""
        for intent, keys in sorted(self._held_out_keys.items()):
            # A group pinned for one intent may have brought this one along.
            if intent not in self._intents_in_train and keys.isdisjoint(self.pinned_to_train):
                self.pinned_to_train.add(min(keys))
        for key, count in self._held_out.items():
            self.rows[split_of(key, self.pinned_to_train)] += count

    def split_of(self, record: Record) -> str:
        return record.split or split_of(split_key(record.utterance, self._language), self.pinned_to_train)

    def require_every_split(self, path: Path) -> None:
        for split in SPLITS:
            if not self.rows[split]:
                raise InputError(
                    f"{path}: none of its {self.rows.total():,} rows fell in the {split} split. A file is split "
                    "80/10/10 by group or by sentence, so it needs a few dozen different ones. Add some, or give a "
                    "folder with train, dev and test files."
                )
