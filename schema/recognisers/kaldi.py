"""Kaldi's `text`: an id, then the words. In an n-best list, each id ends in its rank: -1, -2 and so on."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from ..errors import InputError
from ..findings import Findings
from ..rows import tidy
from ..text_files import filled_lines
from .output import Output

_RANKED = re.compile(r"(.+)-([1-9][0-9]{0,5})")


def matches(path: Path, opening: str) -> bool:
    return True


def read(path: Path, is_row: Callable[[str], bool], findings: Findings) -> Iterator[Output]:
    outputs = []
    for number, line in filled_lines(path):
        name, _, text = tidy(line).partition(" ")
        outputs.append(Output(path, number, (name,), [(text, None)]))
    texts = [text for output in outputs if (text := output.heard[0][0])]
    # Single digits could be what was said.
    if all(text.replace(" ", "").isdecimal() for text in texts) and any(re.search(r"\d\d", text) for text in texts):
        raise InputError(f"{path}: the words are integer ids; map them through words.txt with int2sym.pl first")
    yield from gather_ranks(outputs, is_row)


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
