import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from tensorflow.core.example.example_pb2 import Example

from misheard.schema.signatures import answers_from, inputs_for
from misheard.serving.runtime.c_api import Session
from misheard.serving.runtime.c_library import TensorFlowError


@pytest.fixture(scope="module")
def session(trained_run):
    return Session(trained_run / "serving" / "1")


def serialised(request):
    texts, confidences = request.padded()
    features = {"hypotheses": {"bytes_list": {"value": texts}}, "confidences": {"float_list": {"value": confidences}}}
    return Example(features={"feature": features}).SerializeToString()


def test_the_signatures_agree(session, lines, requests, predicted, assert_same):
    texts = [line["text"].encode() for line in lines if "text" in line]
    assert_same(answers_from(session.run("serving_default", {"text": texts})), predicted[: len(texts)])
    assert_same(answers_from(session.run("asr", inputs_for(requests)[1])), predicted)
    with_values = inputs_for(requests)[1] | {"values": [b"\xff\n\t\nno slot\tx"] * len(requests)}
    assert_same(answers_from(session.run("asr_with_values", with_values)), predicted)
    assert_same(answers_from(session.run("examples", {"examples": list(map(serialised, requests))})), predicted)


def test_an_answer_does_not_depend_on_its_batch(session, requests, assert_same):
    alone = [answers_from(session.run(*inputs_for([request])))[0] for request in requests]
    assert any(answer.slots for answer in alone)
    order = np.random.default_rng(0).permutation(len(requests))
    for batch in [order, *np.array_split(order, 12)]:
        outputs = session.run(*inputs_for([requests[index] for index in batch]))
        assert {len(output) for output in outputs.values()} == {len(batch)}
        assert_same(answers_from(outputs), [alone[index] for index in batch])


def test_bad_bytes_and_confidences_leave_the_rest_of_a_batch_alone(session, requests, predicted, assert_same):
    inputs = {name: rows[:5] for name, rows in inputs_for(requests)[1].items()}
    inputs["hypotheses"][0] = [b"\xff\xfe wake me at \xc3", b"\x00", *[b"\xed\xa0\x80"] * 8]
    inputs["confidences"][1] = [float("nan"), float("inf"), 7, *[-3] * 7]
    assert_same(answers_from(session.run("asr", inputs))[1:], predicted[1:5])


def test_only_the_first_dimension_of_an_input_is_free(session):
    for name in ("serving_default", "asr", "asr_with_values", "examples"):
        for info in session.signatures[name].inputs.values():
            first, *others = (dim.size for dim in info.tensor_shape.dim)
            assert first == -1 and all(size > 0 for size in others)


def test_threads_share_a_session(local_model, requests, resolved, assert_same):
    with ThreadPoolExecutor(8) as threads:
        assert_same(list(threads.map(lambda request: local_model.answer([request])[0], requests)), resolved)


def test_errors_carry_tensorflows_code(session, tmp_path):
    (tmp_path / "saved_model.pb").touch()
    with pytest.raises(TensorFlowError) as missing:
        Session(tmp_path)
    with pytest.raises(TensorFlowError) as unparsed:
        session.run("examples", {"examples": [b"\xff"]})
    assert (missing.value.code, unparsed.value.code) == (5, 3)


def test_the_check_needs_no_tensorflow_import_and_survives_a_later_one(trained_run):
    script = """
import pathlib, sys
from misheard.serving.runtime.load_check import checked_session
session = checked_session(pathlib.Path(sys.argv[1]))
assert "tensorflow" not in sys.modules
from misheard.serving import Client
print(len(session.run("serving_default", {"text": [b"stop"]})["intent"]))
"""
    command = [sys.executable, "-P", "-c", script, trained_run / "serving" / "1"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stdout) == (0, "1\n"), done.stderr
