"""Finds a release's files, and the reader of each."""

from collections.abc import Callable, Iterator
from pathlib import Path

from .. import limits
from ..errors import InputError
from ..findings import Findings
from ..text.files import extension, files_under, first_line, require_readable
from . import ctm, json_files, kaldi
from .output import Output, OutputReader

# The first that matches reads the file.
READERS: tuple[OutputReader, ...] = (
    json_files,
    ctm,
    kaldi,
)


def read_outputs(path: Path, is_row: Callable[[str], bool], findings: Findings) -> Iterator[Output]:
    require_readable(path)
    for file in _in_folder(path, findings) if path.is_dir() else [path]:
        with findings.at():
            if not (opening := first_line(file, limits.DOCUMENT_BYTES)):
                raise InputError(f"{file} is empty")
            yield from next(each for each in READERS if each.matches(file, opening)).read(file, is_row, findings)


def _in_folder(folder: Path, findings: Findings) -> list[Path]:
    """Files of one kind only: Whisper, for one, saves each result five ways."""
    files = files_under(folder)
    kinds = ({file for file in files if extension(file) in reader.EXTENSIONS} for reader in READERS)
    if not (chosen := next(filter(None, kinds), {file for file in files if file.name == "text"})):
        known = ", ".join(name for reader in READERS for name in reader.EXTENSIONS)
        raise InputError(f"{folder} has no file of a known kind ({known}), and no Kaldi file called text")
    for file in files:
        if file not in chosen:
            findings.unused(f"{extension(file) or 'other'} file in {folder}")
    return sorted(chosen)
