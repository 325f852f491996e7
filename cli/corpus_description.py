"""What a corpus holds and what looks wrong in it, as lines of text."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from statistics import fmean

from ..schema.corpus.records import Record
from ..schema.corpus.rows import shown
from ..schema.corpus.slot_lists import SlotLists
from ..schema.corpus.splits import DEV, SPLITS, TEST, TRAIN
from ..schema.findings import place
from ..schema.text.words import words
from ..speech.alignment import word_errors

RARE_BELOW = 5
_EXAMPLES = 10

type Normaliser = Callable[[str], tuple[str, ...]]


def described(records: list[Record], lists: SlotLists, language: str) -> list[Iterator[str]]:
    """In sections, of which some may be empty. Every record has its split."""
    words_of = cache(lambda text: tuple(words(text, language)))
    sections = [_counts(records), _releases(records, words_of), _conflicts(records, words_of)] if records else []
    return [*sections, _lists(lists), _rare_intents(records), _overlap(records, words_of)]


def _counts(records: list[Record]) -> Iterator[str]:
    table: list[Sequence[object]] = [("split", "rows", "with ASR", "domains", "intents", "slots")]
    for split in (*SPLITS, "all"):
        rows = [record.utterance for record in records if split in (record.split, "all")]
        domains, intents = {row.domain for row in rows} - {None}, {row.intent for row in rows}
        slots = {slot.name for row in rows for slot in row.slots + row.implied}
        table.append((split, len(rows), sum(bool(row.asr) for row in rows), len(domains), len(intents), len(slots)))
    return _aligned(table)


def _releases(records: list[Record], words_of: Normaliser) -> Iterator[str]:
    """Word error and confidence are those of each row's best hypothesis."""
    heard: dict[str, list[tuple[int, int, int, float | None]]] = {}
    for record in records:
        for release, (best, *others) in record.utterance.by_release().items():
            said = words_of(record.utterance.transcript)
            errors = word_errors(said, words_of(best.text))
            heard.setdefault(release, []).append((errors, len(said), 1 + len(others), best.confidence))
    if not heard:
        yield "No recogniser output. To add some, see `misheard import --asr` and `misheard transcribe`."
        return
    table: list[Sequence[object]] = [("release", "rows", "hypotheses", "word error", "with confidence", "mean")]
    for release, rows in sorted(heard.items()):
        errors, said_words, hypotheses = map(sum, zip(*(row[:3] for row in rows), strict=True))
        known = [confidence for *_, confidence in rows if confidence is not None]
        rate = f"{errors / said_words:.1%}" if said_words else "-"
        table.append((release, len(rows), hypotheses, rate, len(known), f"{fmean(known):.2f}" if known else "-"))
    yield from _aligned(table)


def _conflicts(records: list[Record], words_of: Normaliser) -> Iterator[str]:
    intents: dict[tuple[str, ...], dict[str, Record]] = {}
    slots: dict[tuple[tuple[str, ...], str], dict[str, Record]] = {}
    domains: dict[str, dict[str, Record]] = {}
    for record in records:
        row, said = record.utterance, words_of(record.utterance.transcript)
        intents.setdefault(said, {}).setdefault(row.intent, record)
        marked = " ".join(f"[{slot.name} : {' '.join(words_of(slot.value))}]" for slot in row.slots)
        slots.setdefault((said, row.intent), {}).setdefault(marked or "no slots", record)
        domains.setdefault(row.intent, {}).setdefault(row.domain or "no domain", record)
    for title, groups, subject in (
        ("Sentences with conflicting intents", intents.values(), "transcript"),
        ("Sentences with conflicting slots", slots.values(), "transcript"),
        ("Intents in more than one domain", domains.values(), "intent"),
    ):
        conflicts = []
        for group in (group for group in groups if len(group) > 1):
            labels = (f"\n    {label} ({place(record.file, record.line)})" for label, record in group.items())
            conflicts.append(shown(getattr(next(iter(group.values())).utterance, subject)) + "".join(labels))
        yield from _listing(title, conflicts)


def _lists(lists: SlotLists) -> Iterator[str]:
    for title, by_slot in (("Listed names", lists.names), ("Regular expressions", lists.patterns)):
        if by_slot:
            yield f"{title}: " + ", ".join(f"{slot} ({len(each):,})" for slot, each in by_slot.items())
    if lists.synonyms:
        yield f"Synonyms: {len(lists.synonyms):,}"


def _rare_intents(records: list[Record]) -> Iterator[str]:
    in_train = Counter({record.utterance.intent: 0 for record in records})
    in_train.update(record.utterance.intent for record in records if record.split == TRAIN)
    rare = sorted((count, intent) for intent, count in in_train.items() if count < RARE_BELOW)
    yield from _listing("Intents that train lacks, so always errors", [name for count, name in rare if not count])
    few = [f"{name} ({count})" for count, name in rare if count]
    yield from _listing(f"Rare intents, with under {RARE_BELOW} rows in train", few)


def _overlap(records: list[Record], words_of: Normaliser) -> Iterator[str]:
    by_split = {split: [record.utterance for record in records if record.split == split] for split in SPLITS}
    for split, earlier in ((DEV, TRAIN), (TEST, TRAIN), (TEST, DEV)):
        rows = by_split[split]
        sentences = {words_of(row.transcript) for row in by_split[earlier]}
        groups = {row.group for row in by_split[earlier]} - {None}
        for what, count in (
            ("a sentence", sum(words_of(row.transcript) in sentences for row in rows)),
            ("a group", sum(row.group in groups for row in rows)),
        ):
            if count:
                share = f"{count:,} of {len(rows):,} {split} rows ({count / len(rows):.1%})"
                yield f"Overlap: {share} share {what} with {earlier}."


def _listing(title: str, items: list[str]) -> Iterator[str]:
    if items:
        yield f"{title}: {len(items):,}"
        yield from (f"  {item}" for item in items[:_EXAMPLES])
    if len(items) > _EXAMPLES:
        yield f"  and {len(items) - _EXAMPLES:,} more"


def _aligned(table: list[Sequence[object]]) -> Iterator[str]:
    rows = [[f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row] for row in table]
    name_width, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, *figures in rows:
        yield "  ".join([name.ljust(name_width), *map(str.rjust, figures, widths)])
