"""Three parallel files: words in seq.in, a BIO tag for each word in seq.out, and the intent in label."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..corpus.rows import shown, tidy
from ..errors import InputError
from ..findings import Findings
from ..text.files import filled_lines
from .reader import Row

EXTENSIONS = ()
_WORDS, _TAGS, _INTENTS = _NAMES = ("seq.in", "seq.out", "label")


def matches(path: Path, opening: str) -> bool:
    return (path / _WORDS).is_file() if path.is_dir() else path.name in _NAMES


def read(path: Path, findings: Findings) -> Iterator[Row]:
    folder = path if path.is_dir() else path.parent
    for name in (_WORDS, _INTENTS):
        if not (folder / name).is_file():
            raise InputError(f"{folder} has no file called {name}; this format has seq.in, seq.out and label")
    files = {name: dict(filled_lines(folder / name)) for name in _NAMES if (folder / name).is_file()}
    if _TAGS not in files:
        findings.note("There is no seq.out, so there are no slots", folder)

    for numbers in _line_numbers(folder, files):
        with findings.at():
            for name, number in numbers.items():
                if number not in files[name]:
                    raise InputError.at(folder / name, number, "the line is blank, though not in the files beside it")
            words, intent = tidy(files[_WORDS][numbers[_WORDS]]).split(), files[_INTENTS][numbers[_INTENTS]]
            slots = []
            if _TAGS in files:
                with findings.at(folder / _TAGS, numbers[_TAGS]):
                    slots = _slots(words, files[_TAGS][numbers[_TAGS]].split())
            if "#" in intent:
                findings.note('Intents joined by "#" count as one intent', folder / _INTENTS, numbers[_INTENTS])
            fields = {"transcript": " ".join(words), "intent": intent, "slots": slots}
            yield Row(folder / _WORDS, numbers[_WORDS], fields)


def _line_numbers(folder: Path, files: dict[str, dict[int, str]]) -> list[dict[str, int]]:
    """Each example's line in each file. Files of unequal length can only be paired if blank lines are the cause."""
    if len({max(lines, default=0) for lines in files.values()}) == 1:
        return [dict.fromkeys(files, number) for number in sorted(set().union(*files.values()))]
    if len({len(lines) for lines in files.values()}) == 1:
        return [dict(zip(files, numbers, strict=True)) for numbers in zip(*files.values(), strict=True)]
    counts = ", ".join(f"{name} has {len(lines):,}" for name, lines in files.items())
    raise InputError(f"{folder}: each file needs one line for each example, but {counts}")


def _slots(words: list[str], tags: list[str]) -> list[dict[str, Any]]:
    if len(tags) != len(words):
        raise InputError(f"{len(tags):,} tags for the {len(words):,} words in seq.in")
    slots: list[dict[str, Any]] = []
    start = 0
    for word, tag in zip(words, tags, strict=True):
        kind, _, name = tag.partition("-")
        if tag != "O" and not (kind in ("B", "I") and name):
            raise InputError(f"the tag {shown(tag)} is not O, B-slot or I-slot")
        if kind == "I" and slots and (slots[-1]["name"], slots[-1]["end"]) == (name, start - 1):
            slots[-1]["end"] = start + len(word)
        elif name:
            slots.append({"name": name, "start": start, "end": start + len(word)})
        start += len(word) + 1
    return slots
