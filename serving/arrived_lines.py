"""A stream's lines, as they arrive."""

from collections.abc import Iterator
from io import BufferedIOBase

from ..schema import limits

_READ_BYTES = 1 << 18


def arrived_lines(stream: BufferedIOBase) -> Iterator[list[bytes]]:
    """Each time, the whole lines that have come so far: many from a file, one from someone who waits for an answer."""
    unfinished = b""
    while chunk := stream.read1(_READ_BYTES):
        *lines, rest = chunk.split(b"\n")
        if lines:
            yield [unfinished + lines[0], *lines[1:]]
            unfinished = b""
        # What is past the limit need not be kept for the line to be refused.
        unfinished = (unfinished + rest)[: limits.LINE_BYTES + 1]
    if unfinished:
        yield [unfinished]
