import gzip
import json
import tracemalloc

import pytest

from misheard.schema import limits

from .reading import read_rows

ROW = {"transcript": "a", "intent": "b"}
ENORMOUS = "something " * 20_000


def gzip_of(piece: bytes, megabytes: int) -> bytes:
    return gzip.compress(piece * (1_000_000 // len(piece))) * megabytes


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("a.jsonl", (json.dumps(ROW) + "\n") * 200 + json.dumps(ROW | {"transcript": ENORMOUS}), 201),
        ("a.csv", "text,intent\n" + "a,b\n" * 200 + f"{ENORMOUS},b", 202),
        ("a.yml", "nlu:\n- intent: b\n  examples: |\n" + "    - a\n" * 200 + f"    - {ENORMOUS}", 204),
    ],
    ids=["jsonl", "csv", "yaml"],
)
def test_one_enormous_row(write, refusal, name, content, line):
    assert refusal(write(name, content)) == f"{name}, line {line}: the transcript has 20,000 words; the limit is 200"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"transcript": "字" * 5001}, "5,001 characters; the limit is 5,000"),
        ({"intent": "a" * 201}, "201 characters; the limit is 200"),
        ({"asr": [{"release": "r", "text": ""}] * 1001}, "1,001 hypotheses; the limit is 1,000"),
        ({"note": "a" * limits.LINE_BYTES}, "longer than the limit of 1,000,000 bytes"),
    ],
)
def test_limits_of_a_row(write, refusal, changes, message):
    assert message in refusal(write("a.jsonl", json.dumps(ROW | changes)))


def test_too_many_labels(write, refusal, monkeypatch):
    monkeypatch.setattr(limits, "LABELS_OF_A_KIND", 2)
    assert "line 4: more than 2 different intent names" in refusal(write("a.csv", "text,intent\na,x\na,y\na,z\n"))


@pytest.mark.parametrize("name", ["a.jsonl.gz", "a.csv.gz", "a.yml.gz"])
@pytest.mark.parametrize("piece", [b"a", b" " * 999 + b"\n"], ids=["one line", "blank lines"])
def test_a_gzip_bomb(write, refusal, name, piece):
    path = write(name, gzip_of(piece, 1000))
    tracemalloc.start()
    message = refusal(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "limit" in message
    assert peak < 20_000_000


def test_damaged_gzip(write, refusal):
    assert "damaged gzip data" in refusal(write("a.jsonl.gz", gzip.compress(json.dumps(ROW).encode())[:-9]))


def test_yaml_aliases_are_never_expanded(write, refusal):
    laughs = "a0: &a0 [ha]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30))
    assert len(list(read_rows(write("a.yml", laughs + "nlu: [{intent: a, examples: [b], metadata: *a29}]")))) == 1
    assert "key: value" in refusal(write("a.yml", laughs + "nlu: [{intent: a, examples: *a29}]"))
    assert "alias" in refusal(write("a.yml", "nlu: [{intent: a, examples: &x [b]}, {intent: c, examples: *x}]"))


def test_yaml_that_is_too_deep_wide_or_large(write, refusal, monkeypatch):
    assert "more than 50 levels" in refusal(write("a.yml", "nlu:\n" + "- " * 100_000))
    monkeypatch.setattr(limits, "DOCUMENT_VALUES", 100)
    assert "more than 100 values" in refusal(write("a.yml", "nlu:\n" + "- a\n" * 100))
    assert "larger than the limit" in refusal(write("a.yml", ("#" * 99_999 + "\n") * 101))


def test_json_that_is_too_deep(write, refusal):
    assert "nested too deeply" in refusal(write("a.jsonl", '{"a": ' + "[" * 100_000))
