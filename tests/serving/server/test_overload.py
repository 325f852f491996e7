"""`misheard serve` under heavy requests and slow clients: others are still answered, and its memory is bounded."""

import json
import resource
import socket
import threading
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit
from urllib.request import urlopen

import grpc
import numpy as np
import pytest
from tensorflow_serving.apis.predict_pb2 import PredictRequest, PredictResponse

from misheard.schema import limits
from misheard.schema.request import Request
from misheard.schema.serving_contract import REQUEST_BYTES
from misheard.serving import Client
from misheard.serving.server.admission import HELD_BYTES
from misheard.serving.server.grpc_reading import MOST_READING
from misheard.serving.server.http_connection import MOST_CONNECTIONS
from misheard.serving.tensors import to_proto

PREDICT, STATUS = "/tensorflow.serving.PredictionService/Predict", "/tensorflow.serving.ModelService/GetModelStatus"
BODY = b'{"instances": ["stop"]}'


def post(length=None, headers=""):
    length = length or len(BODY)
    return f"POST /v1/models/misheard:predict HTTP/1.1\r\nHost: x\r\nContent-Length: {length}\r\n{headers}\r\n".encode()


def predict_message(*texts):
    inputs = {"text": to_proto(np.array(texts, object))}
    return PredictRequest(model_spec={"name": "misheard"}, inputs=inputs).SerializeToString()


def connected(server):
    return socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=30)


def until_closed(connection):
    with connection.makefile("rb") as stream:
        return stream.read()


def assert_answers_others(server):
    """The deadlines are loose for a busy machine. A stalled server would not answer at all."""
    with Client(server.address, timeout=20, retries=0) as client:
        assert client.versions() == [1]
        assert client.predict("stop").intent
    for path, body in (("", None), (":predict", BODY)):
        with urlopen(server.url + path, body, timeout=20) as response:
            assert response.status == 200


@contextmanager
def stalled_calls(server, method, count):
    """They send their message only when the event is set."""
    go_on = threading.Event()

    def message():
        go_on.wait()
        yield predict_message(b"stop")

    with server.channel() as channel:
        try:
            calls = [channel.stream_unary(method).future(message(), timeout=60) for _ in range(count)]
            # A connection's calls arrive in order, so the server has the others once it has refused this one.
            assert channel.unary_unary("/no/method").future(b"").code() == grpc.StatusCode.UNIMPLEMENTED
            yield calls, go_on
        finally:
            go_on.set()


def test_slow_grpc_senders_stall_no_one_and_are_answered_in_the_end(server):
    with stalled_calls(server, PREDICT, MOST_READING - 1) as (calls, go_on):
        assert_answers_others(server)
        go_on.set()
        assert all(PredictResponse.FromString(call.result()).outputs["intent"] for call in calls)


@pytest.mark.parametrize("method", [PREDICT, STATUS])
def test_many_stalled_grpc_calls_make_way(server, method):
    with stalled_calls(server, method, 5 * MOST_READING) as (calls, _):
        assert_answers_others(server)
        assert calls[0].code() == grpc.StatusCode.RESOURCE_EXHAUSTED
        assert "slow to send" in calls[0].details()


def test_a_burst_of_prompt_grpc_calls_is_answered_whole(server):
    with server.channel() as channel:
        calls = [channel.unary_unary(PREDICT).future(predict_message(b"stop"), timeout=60) for _ in range(200)]
        assert {call.code() for call in calls} == {grpc.StatusCode.OK}


def test_grpc_clients_that_never_read_stall_no_one(server):
    tiny_window = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1)]
    with grpc.insecure_channel(server.address, tiny_window) as channel:
        calls = [channel.unary_stream(PREDICT)(predict_message(b"stop"), timeout=60) for _ in range(3 * MOST_READING)]
        for call in calls:
            call.initial_metadata()
        assert_answers_others(server)
        assert PredictResponse.FromString(next(calls[0])).outputs["intent"]


@pytest.mark.parametrize("count", [1, 3])
def test_a_client_that_half_closes_gets_its_answers(server, count):
    with connected(server) as connection:
        connection.sendall((post() + BODY) * count)
        connection.shutdown(socket.SHUT_WR)
        assert until_closed(connection).count(b'{"predictions"') == count


def test_a_client_that_half_closes_too_early_is_told(server):
    with connected(server) as connection:
        connection.sendall(post() + BODY[:5])
        connection.shutdown(socket.SHUT_WR)
        assert b"the body is cut short" in until_closed(connection)


def test_a_client_that_asks_before_sending_its_body(server):
    with connected(server) as connection:
        connection.sendall(post(headers="Expect: 100-continue\r\nConnection: close\r\n"))
        assert connection.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        connection.sendall(BODY)
        assert until_closed(connection).startswith(b"HTTP/1.1 200")


def test_the_oldest_of_too_many_stalled_connections_makes_way(server):
    with ExitStack() as stack:
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
        stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, (soft, hard))
        connections = [stack.enter_context(connected(server)) for _ in range(MOST_CONNECTIONS)]
        for number, connection in enumerate(connections[1:]):
            connection.sendall(post()[: 20 if number % 2 else None])
        assert_answers_others(server)
        assert connections[0].recv(1) == b""


def test_stalled_bodies_are_held_up_to_a_limit_and_leave_room_for_small_ones(server, eventually):
    def status_of_a_large_body():
        with connected(server) as connection:
            connection.sendall(post(REQUEST_BYTES) + BODY.ljust(REQUEST_BYTES))
            return connection.recv(12)[-3:]

    with ExitStack() as stack:
        for _ in range(HELD_BYTES // REQUEST_BYTES + 4):
            stack.enter_context(connected(server)).sendall(post(REQUEST_BYTES) + b" " * (REQUEST_BYTES - 1))
        assert status_of_a_large_body() == b"429"
        assert_answers_others(server)
    eventually(lambda: status_of_a_large_body() == b"200")


def test_a_client_that_never_reads_stalls_no_one(server):
    with connected(server) as connection:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
        connection.sendall(b"GET /v1/models/misheard/metadata HTTP/1.1\r\nHost: x\r\n\r\n" * 500)
        assert_answers_others(server)


def test_heavy_rows_are_answered_in_place_among_light_ones(server, requests, predicted):
    """One call has them all, as from a stock stub."""
    long, overlong = "turn on the kitchen lights " * 40, "turn on the kitchen lights " * 180
    rows = [Request(((text, None),) * 10).padded() for text in (long, overlong)] * 3
    rows += [request.padded() for request in requests]
    inputs = dict(zip(("hypotheses", "confidences"), zip(*rows, strict=True), strict=True))
    body = json.dumps({"signature_name": "asr", "inputs": inputs}, default=bytes.decode).encode()
    with urlopen(f"{server.url}:predict", body, timeout=120) as response:
        outputs = json.load(response)["outputs"]
    assert outputs["intent"][6:] == [answer.intent for answer in predicted]
    assert [list(filter(None, row)) for row in outputs["slot_values"][6:]] == [
        [slot.value for slot in answer.slots] for answer in predicted
    ]
    assert len({len(row) for row in outputs["slot_starts"]}) == 1
    assert outputs["truncated"][1] and outputs["slot_heard"][1][0] == "kitchen"


def test_the_client_takes_more_heavy_rows_than_one_call_holds(server):
    row = [(("😀" * limits.TEXT_CHARACTERS), None)] * 10
    with Client(server.address, timeout=120) as client:
        assert [answer.truncated for answer in client.predict_batch([row] * 90)] == [True] * 90
