"""Adds each release's output to the labelled rows that it belongs to."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..corpus.records import Consistency, Record
from ..corpus.rows import check_hypothesis_count, hypothesis_from_row, shown, tidy
from ..corpus.utterance import Hypothesis
from ..errors import InputError
from ..findings import Findings, place
from .files import read_outputs
from .output import Output

_NAMES_SHOWN = 5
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


def join(records: Sequence[Record], releases: Mapping[str, Sequence[Path]], findings: Findings) -> list[Record]:
    if not (names := RowNames(records)):
        raise InputError(
            "--asr joins by id or audio file name, but no row has either; add an id or audio column, or give --said"
        )
    # By row, then by recording.
    heard: list[dict[str, list[Hypothesis]]] = [{} for _ in records]
    for release, paths in releases.items():
        outputs = (output for path in paths for output in read_outputs(path, names.knows, findings))
        matched, unmatched, ambiguous = _match(outputs, names, findings)
        for target, output in matched.items():
            with findings.at(output.file, output.line):
                if release in (record := records[target.row]).utterance.by_release():
                    raise InputError(f"{place(record.file, record.line)} already has the release {shown(release)}")
                rows = [Hypothesis(release, *scored).to_row() for scored in output.heard]
                heard[target.row].setdefault(target.recording, []).extend(map(hypothesis_from_row, rows))
        found = {target.row for target in matched}
        left_over = {
            "Outputs that match no row": unmatched,
            "Outputs left out because their file name fits several rows": ambiguous,
            "Rows with no output": [_name(record) for row, record in enumerate(records) if row not in found],
        }
        sentences = [f"{what}: {len(listed):,} ({_some(listed)})" for what, listed in left_over.items() if listed]
        if (unmatched or ambiguous) and not matched:
            findings.fault(f"release {shown(release)}: nothing could be joined. {'. '.join(sentences)}")
        elif sentences:
            findings.note(f"Release {shown(release)}. {'. '.join(sentences)}")

    joined = [new for record, lists in zip(records, heard, strict=True) for new in _with_hypotheses(record, lists)]
    consistency = Consistency()
    for record in joined:
        with findings.at(record.file, record.line):
            consistency.check(record)
            check_hypothesis_count(record.utterance.asr)
    return joined


def _match(
    outputs: Iterable[Output], names: RowNames, findings: Findings
) -> tuple[dict[Target, Output], list[str], list[str]]:
    """Each row's output; the names that match no row; and those that match several."""
    matches: list[tuple[Match, Output]] = []
    unmatched: list[str] = []
    ambiguous: list[str] = []
    for output in outputs:
        found = [match for name in output.names if (match := names.find(name))]
        if match := next((match for match in found if len(match.targets) == 1), None):
            matches.append((match, output))
        else:
            (ambiguous if found else unmatched).append(output.names[0])

    # Where other outputs agree with their rows on folders, b/1.json is not the output of a/1.wav.
    usual = max((match.closeness for match, _ in matches if math.isfinite(match.closeness)), default=0)
    closest: dict[Target, tuple[Match, Output]] = {}
    for match, output in sorted(matches, key=lambda pair: -pair[0].closeness):
        [target] = match.targets
        rival_match, rival = closest.get(target, (match, output))
        if rival_match.closeness > match.closeness or (match.diverges and match.closeness < min(usual, 2)):
            unmatched.append(output.names[0])
        elif rival is output:
            closest[target] = match, output
        else:
            findings.fault(
                f"a second output for the same row as {place(rival.file, rival.line)}", output.file, output.line
            )
    return {target: output for target, (_, output) in closest.items()}, unmatched, ambiguous


def _with_hypotheses(record: Record, lists: dict[str, list[Hypothesis]]) -> Iterator[Record]:
    """Recordings of one sentence are not one another's alternatives, so each that was heard becomes a row."""
    if not lists:
        yield record
    for recording, hypotheses in lists.items():
        utterance = replace(record.utterance, asr=(*record.utterance.asr, *hypotheses))
        if recording:
            row_id = f"{utterance.id}/{recording}" if utterance.id else recording
            yield record._replace(utterance=replace(utterance, id=row_id), audio=(recording,))
        else:
            yield record._replace(utterance=utterance)


def _name(record: Record) -> str:
    return record.utterance.id or next(iter(record.audio), f"line {record.line}")


def _some(names: list[str]) -> str:
    """The end of a long path says more than its start."""
    first = (shown(name if len(name) <= 50 else f"...{name[-47:]}") for name in names[:_NAMES_SHOWN])
    return ", ".join(first) + (", ..." if len(names) > _NAMES_SHOWN else "")
