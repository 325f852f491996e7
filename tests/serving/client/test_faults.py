"""Deadlines, retries and TLS, against a server that fails on cue."""

import ipaddress
import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import grpc
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from grpc import StatusCode
from tensorflow_serving.apis import prediction_service_pb2_grpc as services

from misheard.cli.main import main
from misheard.schema.errors import InputError
from misheard.serving import Client, ServingError

HANG = None


class Relay(services.PredictionServiceServicer):
    """Plays its faults, then passes requests to the real server."""

    def __init__(self, stub):
        self.stub, self.faults, self.calls, self.released = stub, [], 0, threading.Event()

    def Predict(self, request, context):
        self.calls += request.model_spec.signature_name != "resolver"  # fetched once, after the first answer
        if self.faults:
            if (fault := self.faults.pop(0)) is HANG:
                self.released.wait(30)
            context.abort(fault or StatusCode.ABORTED, "on cue")
        return self.stub.Predict(request, timeout=60)


@pytest.fixture(scope="module")
def key_and_certificate():
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=test")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    certificate, pem = builder.add_extension(loopback, False).sign(key, hashes.SHA256()), serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private, certificate.public_bytes(pem)


@pytest.fixture
def relay(server, key_and_certificate):
    with server.channel() as channel, ThreadPoolExecutor(2) as workers:
        relay, listener = Relay(services.PredictionServiceStub(channel)), grpc.server(workers)
        services.add_PredictionServiceServicer_to_server(relay, listener)
        credentials = grpc.ssl_server_credentials([key_and_certificate])
        relay.address = f"127.0.0.1:{listener.add_insecure_port('127.0.0.1:0')}"
        relay.tls_address = f"127.0.0.1:{listener.add_secure_port('127.0.0.1:0', credentials)}"
        listener.start()
        yield relay
        relay.released.set()
        listener.stop(0).wait(30)


def failure_of(address, **options):
    with Client(address, **options) as client, pytest.raises(ServingError) as failure:
        client.predict("stop")
    return failure.value.code


def test_unavailable_is_retried_even_for_a_large_request(relay):
    relay.faults = [StatusCode.UNAVAILABLE] * 2
    with Client(relay.address, timeout=60) as client:
        assert len(client.predict_batch([["stop", *[" " * 5000] * 9]] * 8)) == 8
    assert relay.calls == 3


@pytest.mark.parametrize("retries", [0, 2])
def test_retries_are_bounded(relay, retries):
    relay.faults = [StatusCode.UNAVAILABLE] * 9
    assert (failure_of(relay.address, retries=retries), relay.calls) == (StatusCode.UNAVAILABLE, retries + 1)


def test_a_refusal_is_not_retried(relay):
    relay.faults = [StatusCode.INVALID_ARGUMENT]
    assert (failure_of(relay.address), relay.calls) == (StatusCode.INVALID_ARGUMENT, 1)


def test_the_deadline_ends_a_call(relay):
    relay.faults = [HANG]
    assert failure_of(relay.address, timeout=0.3) == StatusCode.DEADLINE_EXCEEDED


def test_nothing_is_sent_when_one_utterance_is_bad(relay):
    with Client(relay.address) as client, pytest.raises(InputError, match="outside 0 to 1"):
        client.predict_batch([*["stop"] * 100, [("stop", 2)]])
    assert relay.calls == 0


def test_tls_needs_a_trusted_certificate(relay, key_and_certificate):
    with Client(relay.tls_address, tls=grpc.ssl_channel_credentials(key_and_certificate[1]), timeout=60) as client:
        assert client.predict("stop").intent
    assert failure_of(relay.tls_address, tls=True, retries=0) == StatusCode.UNAVAILABLE
    assert failure_of(relay.address, tls=True, retries=0) == StatusCode.UNAVAILABLE
    assert relay.calls == 1


def test_predict_over_tls_with_a_pin(relay, key_and_certificate, tmp_path, capsys):
    (authority := tmp_path / "ca.pem").write_bytes(key_and_certificate[1])
    command = ["predict", "--server", relay.tls_address, "--tls-ca", str(authority), "stop", "--model-version"]
    assert main([*command, "1"]) == 0
    assert json.loads(capsys.readouterr().out)["intent"]
    assert main([*command, "2"]) == 1


def test_predict_says_when_no_server_listens(capsys):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        assert main(["predict", "--server", address, "stop"]) == 1
    assert capsys.readouterr().err.startswith(f"misheard: UNAVAILABLE: {address}: ")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"address": "127.0.0.1"}, "HOST:PORT"),
        ({"address": "http://127.0.0.1:8500"}, "HOST:PORT"),
        ({"address": "127.0.0.1:85000"}, "HOST:PORT"),
        ({"timeout": 0}, "timeout"),
        ({"timeout": float("nan")}, "timeout"),
        ({"retries": 5}, "retries"),
        ({"version": -1}, "version"),
    ],
)
def test_bad_options(relay, options, cause):
    with pytest.raises(InputError, match=cause):
        Client(**{"address": relay.address} | options)
