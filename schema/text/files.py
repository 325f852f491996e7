"""Bytes to lines of text, within the limits. Every reader opens its files through here."""

import gzip
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from .. import limits
from ..errors import InputError
from ..storage.paths import require_local


def byte_lines(stream: IO[bytes], name: str, limit: int = limits.LINE_BYTES) -> Iterator[tuple[int, bytes]]:
    """Numbered lines. One past the limit is cut short and is the last, since its end is not looked for."""
    gzipped = name.lower().endswith(".gz")
    source = gzip.GzipFile(fileobj=stream, mode="rb") if gzipped else stream
    number, size, allowed = 0, 0, limits.GZIP_FREE_BYTES
    try:
        while line := source.readline(limit + 1):
            number += 1
            size += len(line)
            if gzipped and size > allowed and size > (allowed := limits.GZIP_RATIO * stream.tell()):
                cause = f"the gzip data expands more than {limits.GZIP_RATIO} to 1, which is the limit"
                raise InputError.at(name, number, f"{cause}; if that is meant, unpack the file first")
            yield number, line
            if len(line) > limit:
                return
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError.at(name, number + 1, f"damaged gzip data ({error})") from None


def decode(line: bytes, limit: int = limits.LINE_BYTES) -> str:
    """Raises InputError with the cause alone."""
    if len(line) > limit:
        raise InputError(f"the line is longer than the limit of {limit:,} bytes")
    try:
        text = line.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("not UTF-8 text; save the file as UTF-8") from None
    if "\0" in text:
        raise InputError("a null character, as in UTF-16 or a binary file; save the file as UTF-8 text without nulls")
    if text.startswith("```") and len(text.split()) == 1:
        raise InputError("a Markdown code fence, copied along with the data; delete this line")
    return text


def text_lines(path: Path, limit: int = limits.LINE_BYTES) -> Iterator[tuple[int, str]]:
    """Numbered lines, blank ones too, without their ends, which may be those of any system."""
    number = 0
    with path.open("rb") as stream:
        for _, chunk in byte_lines(stream, str(path), limit):
            for line in [chunk] if len(chunk) > limit else chunk.splitlines():
                number += 1
                try:
                    text = decode(line, limit)
                except InputError as error:
                    raise InputError.at(path, number, str(error)) from None
                yield number, text


def filled_lines(path: Path, limit: int = limits.LINE_BYTES) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in text_lines(path, limit) if line.strip())


def first_line(path: Path, limit: int = limits.LINE_BYTES) -> str:
    """The first that is not blank, by which a format is recognised."""
    return next(filled_lines(path, limit), (0, ""))[1].strip()


def read_document(path: Path) -> str:
    """The whole of a file that cannot be parsed a line at a time."""
    with path.open("rb") as stream:
        size = 0
        for _, line in byte_lines(stream, str(path), limits.DOCUMENT_BYTES):
            if (size := size + len(line)) > limits.DOCUMENT_BYTES:
                raise InputError(f"{path}: larger than the limit of {limits.DOCUMENT_BYTES:,} bytes; divide it")
    return "".join(f"{line}\n" for _, line in text_lines(path, limits.DOCUMENT_BYTES))


def extension(path: Path) -> str:
    """In lower case, and looking past ".gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def files_under(folder: Path) -> list[Path]:
    """In order of name, without hidden ones, such as the "._" twins that macOS leaves in archives."""
    found, entered = [], set()
    for parent, folders, files in os.walk(folder, followlinks=True):
        if (real := Path(parent).resolve()) in entered:  # a link can lead in a circle
            folders.clear()
            continue
        entered.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        found += [path for name in files if not name.startswith(".") and (path := Path(parent, name)).is_file()]
    return sorted(found)


def require_readable(path: Path) -> None:
    require_local(path)
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if not (path.is_file() or path.is_dir()):
        raise InputError(f"{path}: a pipe or device cannot be read twice; save its content to a file")
