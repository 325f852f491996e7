"""Kaldi's `text`: an id, then the words. In an n-best list, each id ends in its rank: -1, -2 and so on."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from ..corpus.rows import tidy
from ..errors import InputError
from ..findings import Findings
from ..text.files import extension, filled_lines
from .output import Output
from .refusals import CONVERT

EXTENSIONS = ()
_NOT_SPEECH = re.compile(r"(?i)(?<!\S)(!sil|[<\[](sil|silence|laughter|(spoken_|vocalized-)?noise)[>\]])(?!\S)")
_RANKED = re.compile(r"(.+)-([1-9][0-9]{0,5})")
# Any line of text has a first word that could pass for an id, as a subtitle's number does.
_OTHER_FORMATS = {
    "a subtitle file (SRT or WebVTT)": r"^WEBVTT|\d --> \d",
    "XML or HTML": r"^<[?!]?[A-Za-z]",
    "a web form's body": r"(^|&)SpeechResult=",
    "NIST's trn, with the id last": r"(^|\s)\([^\s()]{0,100}\d[^\s()]{0,100}\)$",
}
_TABLE = (
    "this is a table, and --asr cannot tell which column was heard. Give that one to the labelled table as "
    '"hypothesis", or write JSON lines with "id", "text" and "confidence"'
)


def matches(path: Path, opening: str) -> bool:
    return True


def read(path: Path, is_row: Callable[[str], bool], findings: Findings) -> Iterator[Output]:
    outputs = []
    for number, line in filled_lines(path):
        if extension(path) == ".csv" or "\t" in re.sub(r"^\S+\s+", "", line.strip()):
            raise InputError.at(path, number, _TABLE)
        if other := next((name for name, mark in _OTHER_FORMATS.items() if re.search(mark, line.strip())), None):
            raise InputError.at(path, number, f"this is {other}, which misheard does not read. {CONVERT}")
        name, _, text = tidy(line).partition(" ")
        outputs.append(Output(path, number, (name,), [(text, None)]))
    yield from gather_ranks(as_words(outputs, findings), is_row)


def as_words(outputs: list[Output], findings: Findings) -> list[Output]:
    """Without the marks for noise and silence. "<unk>" stays, since it stands for a word."""
    texts = [text for output in outputs if (text := output.heard[0][0])]
    # Single digits could be what was said.
    if all(text.replace(" ", "").isdecimal() for text in texts) and any(re.search(r"\d\d", text) for text in texts):
        raise InputError(f"{outputs[0].file}: the words are integer ids; map them through words.txt with int2sym.pl")
    if any(map(_NOT_SPEECH.search, texts)):
        findings.note("Marks for noise and silence were left out", outputs[0].file)
    return [
        output._replace(heard=[(tidy(_NOT_SPEECH.sub("", text)), confidence) for text, confidence in output.heard])
        for output in outputs
    ]


def gather_ranks(outputs: list[Output], is_row: Callable[[str], bool]) -> list[Output]:
    """Plain ids can end in a number too, so the endings are ranks only if more ids match a row without them."""
    ranked = [(match[1], int(match[2]), each) for each in outputs if (match := _RANKED.fullmatch(each.names[0]))]
    if sum(is_row(name) for name, _, _ in ranked) <= sum(is_row(output.names[0]) for output in outputs):
        return outputs
    lists: dict[str, dict[int, Output]] = {}
    for name, rank, output in ranked:
        if (first := lists.setdefault(name, {}).setdefault(rank, output)) is not output:
            raise InputError.at(output.file, output.line or 1, f"{name}-{rank} is already in line {first.line}")
    gathered = [output for output in outputs if not _RANKED.fullmatch(output.names[0])]
    for name, ranks in lists.items():
        heard = [heard for rank in sorted(ranks) for heard in ranks[rank].heard]
        gathered.append(ranks[min(ranks)]._replace(names=(name,), heard=heard))
    return gathered
