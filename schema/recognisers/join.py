"""Adds each release's output to the labelled rows that it belongs to."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from .. import limits
from ..corpus.records import Consistency, Record
from ..corpus.rows import hypothesis_from_row, shown
from ..corpus.utterance import Hypothesis
from ..errors import InputError
from ..findings import Findings, place
from .files import read_outputs
from .output import Output
from .row_names import Match, RowNames, Target

_NAMES_SHOWN = 5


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
                rows = [{"release": release, "text": text, "confidence": sure} for text, sure in output.heard]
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
            if (count := len(record.utterance.asr)) > limits.HYPOTHESES_PER_UTTERANCE:
                raise InputError(f"the row has {count:,} hypotheses; the limit is {limits.HYPOTHESES_PER_UTTERANCE:,}")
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
            cause = f"a second output for the same row as {place(rival.file, rival.line)}"
            findings.fault(f"{place(output.file, output.line)}: {cause}")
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
