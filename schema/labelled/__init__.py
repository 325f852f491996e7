"""Readers of labelled data. Each turns its format into rows, which `schema.corpus.records` then checks."""

from pathlib import Path

from .. import limits
from ..errors import InputError
from ..text.files import extension, first_line
from . import json_export, native, rasa, sequences, slurp, table
from .reader import Reader

# The first that matches reads the file.
READERS: tuple[Reader, ...] = (
    sequences,
    rasa,
    slurp,
    json_export,
    native,
    table,
)
EXTENSIONS = sorted({name for reader in READERS for name in reader.EXTENSIONS})

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")


def reader_for(path: Path) -> Reader:
    if extension(path) in _WORKBOOKS:
        raise InputError(f'{path}: a workbook cannot be read; save the sheet as "CSV UTF-8"')
    if extension(path) == ".md":
        raise InputError(f"{path}: Markdown cannot be read; convert Rasa's old format to YAML")
    # A JSON array may be all on one line.
    limit = limits.DOCUMENT_BYTES if extension(path) == ".json" else limits.LINE_BYTES
    opening = "" if path.is_dir() else first_line(path, limit)
    for reader in READERS:
        if reader.matches(path, opening):
            return reader
    raise InputError(
        f"{path}: a folder needs a file called train ({', '.join(EXTENSIONS)}), or Rasa YAML files, or seq.in "
        "and label. To use one file of it, name that file."
    )
