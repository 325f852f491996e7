"""`misheard serve`, as an HTTP client sees it."""

import base64
import json
from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import Request, urlopen

import numpy as np
import pytest

from misheard.schema.answer import Answer
from misheard.schema.outputs import read_record
from misheard.schema.serving_contract import REQUEST_BYTES, REQUEST_ROWS
from misheard.schema.signatures import answers_from, inputs_for


@pytest.fixture
def call(server):
    def send(path, body=None, headers=None):
        data = body if isinstance(body, bytes | None) else json.dumps(body, default=bytes.decode).encode()
        try:
            response = urlopen(
                Request(
                    urljoin(server.url, path) if path.startswith("/v1") else server.url + path, data, headers or {}
                ),
                timeout=60,
            )
        except HTTPError as error:
            response = error
        with response:
            assert response.headers["Content-Type"] == "application/json"
            return response.status, json.load(response)

    return send


def as_bytes(value):
    if isinstance(value, dict):
        return {name: as_bytes(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(as_bytes, value))
    return value.encode() if isinstance(value, str) else value


def answers(reply):
    status, body = reply
    assert status == 200, body
    if "outputs" in body:
        return answers_from({name: np.array(column, object) for name, column in as_bytes(body["outputs"]).items()})
    return [read_record(Answer, row) for row in as_bytes(body["predictions"])]


@pytest.mark.parametrize(
    ("key", "lay_out"),
    [
        ("instances", list),
        ("instances", lambda texts: [{"text": text} for text in texts]),
        ("instances", lambda texts: [{"b64": base64.b64encode(text.encode())} for text in texts]),
        ("inputs", list),
        ("inputs", lambda texts: {"text": texts}),
    ],
)
def test_texts_in_each_layout(call, key, lay_out, lines, predicted, assert_same):
    reply = call(":predict", {key: lay_out([line["text"] for line in lines[:8]])})
    assert list(reply[1]) == ["predictions" if key == "instances" else "outputs"]
    assert_same(answers(reply), predicted[:8])


def test_hypotheses_in_rows_and_columns(call, requests, predicted, assert_same):
    columns = inputs_for(requests)[1]
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    for body in ({"instances": rows}, {"inputs": columns}):
        assert_same(answers(call("/versions/1:predict", {"signature_name": "asr", **body})), predicted)


def test_invalid_utf8_harms_no_other_row(call, lines, predicted, assert_same):
    body = b'{"instances": ["wake me at \xff", %s]}' % json.dumps(lines[0]["text"]).encode()
    assert_same(answers(call(":predict", body))[1:], predicted[:1])


def test_understand_takes_and_gives_what_predict_does(call, lines, resolved, assert_same):
    status, answers = call("/v1/understand", lines)
    assert status == 200
    assert_same(map(Answer.from_json, answers), resolved)
    assert_same([Answer.from_json(call("/v1/understand", lines[0])[1])], resolved[:1])
    google = {"results": [{"alternatives": [{"transcript": lines[0]["text"]}]}]}
    assert call("/v1/understand", google)[1]["intent"] == resolved[0].intent


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"text": "hi", "valeus": {}}, 'unknown key "valeus"'),
        ([{"text": "hi"}, {"text": "hi", "values": {"rom": ["Loft"]}}], 'request 1: "values" names the slot "rom"'),
        ({"text": "hi", "now": "today"}, "with its offset"),
        (["hi"] * (REQUEST_ROWS + 1), "the limit is 256"),
        (7, "recogniser"),
    ],
)
def test_understand_names_a_fault(call, body, cause):
    status, reply = call("/v1/understand", body)
    assert status == 400 and cause in reply["error"]


def test_status_and_metadata(call):
    status = {"version": "1", "state": "AVAILABLE", "status": {"error_code": "OK", "error_message": ""}}
    assert call("") == call("/versions/1") == (200, {"model_version_status": [status]})
    _, metadata = call("/metadata")
    assert metadata["model_spec"] == {"name": "misheard", "signature_name": "", "version": "1"}
    signature = metadata["metadata"]["signature_def"]["signature_def"]["serving_default"]
    assert signature["inputs"]["text"]["dtype"] == "DT_STRING"


def asr(hypotheses, confidences):
    return {"signature_name": "asr", "inputs": {"hypotheses": hypotheses, "confidences": confidences}}


BAD_BODIES = {
    "empty": b"",
    "not JSON": b"{",
    "deep": b"[" * 100_000,
    "deep tensor": b'{"inputs": %s"a"%s}' % (b"[" * 200, b"]" * 200),
    "not an object": [],
    "no key": {},
    "both keys": {"instances": ["a"], "inputs": ["a"]},
    "no rows": {"instances": []},
    "rows not a list": {"instances": "a"},
    "scalar": {"inputs": "a"},
    "number": {"instances": [1]},
    "null": {"instances": ["a", None]},
    "ragged": {"instances": [["a"], ["a", "b"]]},
    "mixed": {"instances": [{"text": "a"}, "a"]},
    "row's name": {"instances": [{"txt": "a"}]},
    "column's name": {"inputs": {"txt": ["a"]}},
    "base64": {"instances": [{"b64": "!"}]},
    "surrogate": {"instances": ["\ud800"]},
    "signature": {"signature_name": "other", "instances": ["a"]},
    "signature's type": {"signature_name": 1, "instances": ["a"]},
    "unnamed inputs": {"signature_name": "asr", "instances": ["a"]},
    "confidence's type": asr([["a"] * 10], [["0.5"] * 10]),
    "confidence's size": asr([["a"] * 10], [[10**400] * 10]),
    "width": asr([["a"]], [[0.5]]),
    "too many rows": {"instances": ["a"] * (REQUEST_ROWS + 1)},
}


@pytest.mark.parametrize("name", BAD_BODIES)
def test_a_bad_body_gets_400_and_a_cause(call, name):
    status, body = call(":predict", BAD_BODIES[name])
    assert status == 400 and body["error"]


def with_values(values):
    inputs = asr([["a"] * 10], [[0.5] * 10])["inputs"] | {"values": [values]}
    return {"signature_name": "asr_with_values", "inputs": inputs}


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({"instances": ["a"], "signature": "asr"}, 'unknown key "signature"'),
        ({"inputs": {"text": ["a"], "values": ["room\tloft"]}}, 'unknown input "values"'),
        ({"instances": [{"text": "a"}, {"text": "a", "value": "b"}]}, 'unknown input "value"'),
        ({"signature_name": "asr", "inputs": {"hypotheses": [["a"] * 10]}}, '"confidences" is missing'),
        (with_values("room\tloft\nroon\tden"), 'the slot "roon"'),
        ({"inputs": [[]] * 400_000}, "more than 300,000 JSON values"),
    ],
)
def test_a_refusal_names_its_cause(call, body, named):
    status, reply = call(":predict", body)
    assert status == 400 and named in reply["error"]


def test_a_slot_that_the_model_has_is_taken(call):
    assert len(answers(call(":predict", with_values("room\tloft\n")))) == 1


def test_a_body_that_is_too_large_or_wrongly_encoded(call):
    assert call(":predict", b" " * (REQUEST_BYTES + 1))[0] == 400
    assert call(":predict", b"not gzip", {"Content-Encoding": "gzip"})[0] == 400


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("2", None, 404),
        ("%FF", None, 404),
        ("2:predict", {"instances": ["a"]}, 404),
        ("/versions/0:predict", {"instances": ["a"]}, 404),
        ("/versions/2/metadata", None, 404),
        ("/labels/stable:predict", {"instances": ["a"]}, 400),
        (f"/versions/{10**30}", None, 400),
        (":predict", None, 400),
        (":classify", {}, 400),
    ],
)
def test_a_bad_path(call, path, body, status):
    assert call(path, body)[0] == status
