"""NIST's CTM, a word to a line: recording, channel, start, duration, word and, optionally, a confidence."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..findings import Findings
from ..text.files import extension, filled_lines
from ..text.typed_numbers import typed_number
from .kaldi import as_words, gather_ranks
from .output import Output
from .response import HIGHEST_CONFIDENCE, Segment, joined, mean_confidence

EXTENSIONS = (".ctm",)
_LINE = re.compile(r";;|\S+\s+\S+\s+\d+\.\d+\s+\d+\.\d+\s")


class _Word(NamedTuple):
    line: int
    start: float
    text: str
    confidence: float | None


def matches(path: Path, opening: str) -> bool:
    return extension(path) in EXTENSIONS or bool(_LINE.match(opening))


def read(path: Path, is_row: Callable[[str], bool], findings: Findings) -> Iterator[Output]:
    recordings: dict[str, dict[str, list[_Word]]] = {}
    probabilities = True
    for number, line in filled_lines(path):
        if not line.lstrip().startswith(";;"):
            with findings.at(path, number):
                recording, channel, word = _parsed(number, line.split())
                recordings.setdefault(recording, {}).setdefault(channel, []).append(word)
                probabilities &= 0 <= (word.confidence or 0) <= HIGHEST_CONFIDENCE
    if not probabilities:
        findings.note("Confidences that do not all lie in 0 to 1 were left out", path)

    outputs = []
    for recording, channels in recordings.items():
        number = min(words[0].line for words in channels.values())
        with findings.at(path, number):
            segments = [_segment(channel, words, probabilities) for channel, words in channels.items()]
            outputs.append(Output(path, number, (recording,), joined(segments, findings)))
    yield from gather_ranks(as_words(outputs, findings), is_row)


def _parsed(number: int, fields: list[str]) -> tuple[str, str, _Word]:
    if len(fields) < 5:
        raise InputError(f"{len(fields)} fields, where CTM has recording, channel, start, duration and word")
    start, _ = typed_number(fields[2], "start"), typed_number(fields[3], "duration")
    if start is None:
        raise InputError("the word has no start time")
    confidence = typed_number(fields[5], "confidence") if fields[5:] else None
    return fields[0], fields[1], _Word(number, start, fields[4], confidence)


def _segment(channel: str, words: list[_Word], probabilities: bool) -> Segment:
    # Kaldi can print silences, as <eps>.
    words = sorted((word for word in words if word.text != "<eps>"), key=lambda word: word.start)
    confidence = mean_confidence(word.confidence for word in words) if probabilities else None
    return Segment([(" ".join(word.text for word in words), confidence and min(confidence, 1.0))], channel)
