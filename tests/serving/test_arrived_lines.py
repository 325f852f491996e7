import io

import pytest

from misheard.schema import limits
from misheard.schema.corpus.jsonl import parse_line
from misheard.schema.errors import InputError
from misheard.serving.arrived_lines import arrived_lines


class Chunks:
    def __init__(self, *chunks):
        self.chunks = iter(chunks)

    def read1(self, _size):
        return next(self.chunks, b"")


def test_lines_come_as_soon_as_they_are_whole():
    assert list(arrived_lines(Chunks(b"a\nb\nc", b"d", b"e\n", b"f"))) == [[b"a", b"b"], [b"cde"], [b"f"]]


def test_a_huge_line_is_refused_without_being_kept():
    ((huge, after),) = arrived_lines(io.BytesIO(b"x" * 10 * limits.LINE_BYTES + b"\nnext\n"))
    assert len(huge) < 2 * limits.LINE_BYTES and after == b"next"
    with pytest.raises(InputError, match="longer than the limit"):
        parse_line(huge)
