import json
import tracemalloc

import numpy as np
import pytest

from misheard.schema.corpus.jsonl import parse_line
from misheard.schema.errors import InputError
from misheard.schema.request import Request
from misheard.schema.serving_contract import require_known_slot
from misheard.schema.signatures import inputs_for


def parse_request(line):
    return Request.from_json(parse_line(line))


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
        (b'{"text": "hi", "valeus": {}}', 'unknown key "valeus". Did you mean "values"'),
        (b'{"asr": [{"text": "hi", "conf": 0.5}]}', 'a hypothesis has the unknown key "conf"'),
        (b'{"text": "hi", "context": {"expect": ["amount"]}}', 'Did you mean "expects"'),
        (b'{"text": "hi", "context": {"expects": "amount"}}', "lists the names of slots"),
        (b'{"text": "hi", "now": "2027-05-09T18:30"}', "with its offset"),
        (b'{"text": "hi", "now": "tomorrow"}', "with its offset"),
        (b'{"text": "hi", "now": 1800000000}', "with its offset"),
        pytest.param(b'{"text": "", "values": {"x": [%s1]}}' % (b"1," * 2000), "2,001 values; the limit", id="many"),
    ],
)
def test_faults_name_their_cause(line, cause):
    with pytest.raises(InputError, match=cause):
        parse_request(line)


def test_a_callers_own_values_reach_the_model_from_a_line_or_through_the_client():
    line = {"text": "call john", "values": {"contact": [" Jon ", "Zoë", ""], "room": [7]}}
    for request in (parse_request(json.dumps(line).encode()), Request.parse(Request.parse(line))):
        signature, inputs = inputs_for([request])
        assert (signature, inputs["values"]) == ("asr_with_values", ["contact\tJon\ncontact\tZoë\nroom\t7".encode()])


GOOGLE = {"results": [{"alternatives": [{"transcript": "play jazz", "confidence": 0.5}, {"transcript": "play chess"}]}]}
BOTH = (("play jazz", 0.5), ("play chess", None))


@pytest.mark.parametrize(
    ("heard", "hypotheses"),
    [
        ("play jazz", (("play jazz", None),)),
        (("play jazz", 0.5), BOTH[:1]),
        ({"text": "play jazz", "confidence": 0.5}, BOTH[:1]),
        (("play jazz", "play chess"), (("play jazz", None), ("play chess", None))),
        ([("play jazz", np.float32(0.5)), "play chess"], BOTH),
        ({"asr": [{"text": "play jazz", "confidence": 0.5}, {"text": "play chess"}]}, BOTH),
        (Request(BOTH), BOTH),
        (GOOGLE, BOTH),
        ({"text": "play jazz", "usage": {"seconds": 2}}, (("play jazz", None),)),
        ([], ()),
    ],
)
def test_forms(heard, hypotheses):
    assert Request.parse(heard) == Request(hypotheses)


@pytest.mark.parametrize(
    ("heard", "cause"),
    [
        ([("play jazz", 87)], "outside 0 to 1"),
        ("\ud800", "surrogate"),
        ({"error": "quota"}, "failed request"),
        ({"words": 3}, "known recogniser"),
        ({"text": "call jon", "valeus": {}}, 'unknown key "valeus"'),
        ({"text": "twenty five", "expects": ["amount"]}, 'unknown key "expects"'),
        ({"text": "call jon", "speaker": 2}, 'unknown key "speaker"'),
        (None, "known recogniser"),
        (b"play jazz", "known recogniser"),
    ],
)
def test_faults(heard, cause):
    with pytest.raises(InputError, match=cause):
        Request.parse(heard)


@pytest.mark.parametrize(
    "refuse",
    [
        lambda name: Request.parse({"text": "hi", name: 1, "values": {}}),
        lambda name: require_known_slot("values", name, ["a"]),
    ],
)
def test_a_huge_name_is_refused_in_little_memory(refuse):
    name = "a" * 1_000_000
    tracemalloc.start()
    try:
        with pytest.raises(InputError):
            refuse(name)
        assert tracemalloc.get_traced_memory()[1] < 15 * len(name)
    finally:
        tracemalloc.stop()


def test_a_slot_is_expected_once_however_often_it_is_named():
    assert Request.parse({"text": "hi", "context": {"expects": ["b", "a"] * 1000}}).context.expects == ("b", "a")
