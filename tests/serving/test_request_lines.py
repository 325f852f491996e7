import io
import json

import pytest

from misheard.schema import limits
from misheard.schema.errors import InputError
from misheard.schema.signatures import inputs_for
from misheard.serving.client.heard import request_from
from misheard.serving.request_lines import arrived_lines, parse_request


@pytest.mark.parametrize(
    ("line", "hypotheses"),
    [
        (b'{"text": "hi", "id": 3}', (("hi", None),)),
        (b'\xef\xbb\xbf{"text": "hi", "confidence": 0.5}\r', (("hi", 0.5),)),
        (b'{"asr": [{"text": "hi", "confidence": 1}, {"text": "high"}], "text": "no"}', (("hi", 1), ("high", None))),
        (b'{"asr": [], "text": "hi"}', (("hi", None),)),
        (b'{"asr": []}', ()),
    ],
)
def test_requests(line, hypotheses):
    assert parse_request(line).hypotheses == hypotheses


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"hi", "bad JSON"),
        (b'["hi"]', "a request is"),
        (b'{"txt": "hi"}', "a request is"),
        (b'{"text": 5}', "must be text"),
        (b'{"text": "\xff"}', "not UTF-8"),
        (b'{"text": "\\ud800"}', "surrogate"),
        (b'{"text": "hi", "asr": "hi"}', "must be a list"),
        (b'{"asr": [{"text": "hi", "confidence": 1.5}]}', "outside 0 to 1"),
        (b'{"asr": [{"text": "hi", "confidence": NaN}]}', "outside 0 to 1"),
        (b'{"text": "hi", "values": {"contact": "Jon"}}', "gives a list for each slot"),
        (b'{"text": "hi", "values": {"contact": ["Jon\\nroom\\tHall"]}}', "holds a line break"),
        pytest.param(b'{"text": "", "values": {"x": [%s1]}}' % (b"1," * 2000), "2,001 values; the limit", id="many"),
    ],
)
def test_faults_name_their_cause(line, cause):
    with pytest.raises(InputError, match=cause):
        parse_request(line)


def test_a_callers_own_values_reach_the_model_from_a_line_or_through_the_client():
    line = {"text": "call john", "values": {"contact": [" Jon ", "Zoë", ""], "room": [7]}}
    for request in (parse_request(json.dumps(line).encode()), request_from(request_from(line))):
        signature, inputs = inputs_for([request])
        assert (signature, inputs["values"]) == ("asr_with_values", ["contact\tJon\ncontact\tZoë\nroom\t7".encode()])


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
        parse_request(huge)
