"""The client against `misheard serve`, and against `tensorflow_model_server` when one is on PATH."""

import json
import shutil
import socket
import subprocess

import pytest
from grpc import StatusCode

from misheard.schema.answer import Answer
from misheard.schema.errors import InputError
from misheard.schema.request import Request
from misheard.schema.serving_contract import REQUEST_ROWS
from misheard.schema.storage.run_folder import RunFolder
from misheard.serving import Client, ServingError


@pytest.fixture(scope="module")
def tf_serving(trained_run, tmp_path_factory, eventually):
    if not (program := shutil.which("tensorflow_model_server")):
        pytest.skip("tensorflow_model_server is not on PATH")
    run, models = RunFolder(trained_run), tmp_path_factory.mktemp("tf-serving") / "models.config"
    models.write_text(run.model_config.read_text().replace("/misheard/run/serving", str(run.serving)))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = [f"--port={port}", f"--model_config_file={models}", f"--batching_parameters_file={run.batching_config}"]
    with (
        subprocess.Popen([program, "--enable_batching=true", *flags]) as process,
        Client(f"127.0.0.1:{port}") as client,
    ):

        def ready():
            assert process.poll() is None
            try:
                return client.versions()
            except ServingError:
                return False

        try:
            eventually(ready, seconds=120)
            yield f"127.0.0.1:{port}"
        finally:
            process.kill()


@pytest.fixture(scope="module", params=["misheard serve", "tensorflow_model_server"])
def address(request):
    if request.param == "misheard serve":
        return request.getfixturevalue("server").address
    return request.getfixturevalue("tf_serving")


@pytest.fixture
def client(address):
    with Client(address, timeout=60) as client:
        yield client


def test_answers_are_those_of_predict(client, lines, resolved, assert_same):
    assert_same(client.predict_batch(lines), resolved)
    assert_same([client.predict(lines[0]["text"])], resolved[:1])


def test_more_rows_than_a_request_holds_come_back_in_order(client, lines, resolved, assert_same):
    repeats = REQUEST_ROWS // 10 + 1
    assert_same(client.predict_batch(iter(lines[:10] * repeats)), resolved[:10] * repeats)
    assert client.predict_batch([]) == []


def test_a_vendors_response(client, local_model, assert_same):
    response = {"results": [{"alternatives": [{"transcript": "set an alarm for six", "confidence": 0.75}]}]}
    assert_same([client.predict(response)], local_model.answer([Request((("set an alarm for six", 0.75),))]))


def test_a_text_larger_than_a_request_is_cut(client):
    assert client.predict("a" * 20_000_000).truncated


def test_one_utterance_is_not_a_batch(client):
    with pytest.raises(InputError, match="use predict"):
        client.predict_batch("stop")


def test_a_version_pin(address):
    with Client(address, version=1, timeout=60) as client:
        assert client.versions() == [1]
        assert client.predict("stop").intent
    with Client(address, version=2) as client, pytest.raises(ServingError, match=r"Specific\(misheard, 2\)") as failure:
        client.predict("stop")
    assert failure.value.code == StatusCode.NOT_FOUND


def test_predict_with_a_server(misheard, address, lines, resolved, assert_same):
    done = misheard("predict", "--server", address, stdin="{\n" + "".join(json.dumps(line) + "\n" for line in lines))
    fault, *replies = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, done.stderr) == (2, f"misheard: {fault['error']}\n")
    assert_same(list(map(Answer.from_json, replies)), resolved)
