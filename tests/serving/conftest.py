"""Servers on loopback, and requests with the answers that the model gives in this process."""

import json
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import grpc
import pytest

from misheard.schema.answer import Answer
from misheard.schema.request import Request
from misheard.schema.signatures import answers_from, inputs_for
from misheard.schema.storage.run_folder import RunFolder
from misheard.serving.runtime.c_api import Session
from misheard.serving.runtime.local_model import LocalModel


@dataclass
class Server:
    process: subprocess.Popen
    run: RunFolder
    address: str
    url: str
    log: Path

    def channel(self):
        return grpc.insecure_channel(self.address, [("grpc.use_local_subchannel_pool", 1)])

    def push(self):
        """Publishes the served model again, as the next version."""
        return self.run.publish(Path(shutil.copytree(self.run.served(), self.run.path / "staged")))


@pytest.fixture(scope="session", autouse=True)
def no_proxy():
    with pytest.MonkeyPatch.context() as patch:
        for name in ("no_proxy", "no_grpc_proxy"):
            patch.setenv(name, "127.0.0.1")
        yield


@pytest.fixture(scope="session")
def start_server(trained_run, tmp_path_factory):
    @contextmanager
    def start(versions):
        run = RunFolder(tmp_path_factory.mktemp("served"))
        for version in versions:
            shutil.copytree(RunFolder(trained_run).served(), run.serving / str(version))
        command = [sys.executable, "-P", "-m", "misheard", "serve", run.path, "--grpc-port=0", "--rest-port=0"]
        log = run.path / "server.log"
        with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
            try:
                _eventually(lambda: "REST" in log.read_text() or process.poll() is not None, seconds=120)
                addresses = re.search(r"gRPC +(127\.0\.0\.1:\d+)\nREST +(http://127\.0\.0\.1:\S+)", log.read_text())
                assert addresses, log.read_text()
                yield Server(process, run, *addresses.groups(), log)
            finally:
                process.kill()

    return start


@pytest.fixture(scope="session")
def server(start_server):
    """`misheard serve` with version 1. It is shared, so tests leave its folder as it is."""
    with start_server([1]) as server:
        yield server
        assert "Traceback" not in server.log.read_text()


def _eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


@pytest.fixture(scope="session")
def eventually():
    return _eventually


@pytest.fixture(scope="session")
def local_model(trained_run):
    return LocalModel(RunFolder(trained_run).served())


@pytest.fixture(scope="session")
def lines(demo_rows):
    """Requests as `predict` reads them: transcripts, recognisers' lists and awkward texts."""
    rows = demo_rows[::25]
    texts = [*(row["transcript"] for row in rows), "", "¿Qué? 明日 6:30 😀", "wake me up at 7 " * 400]
    return [*({"text": text} for text in texts), *({"asr": row["asr"]} for row in rows), {"asr": []}]


@pytest.fixture(scope="session")
def requests(lines):
    return [Request.from_json(line) for line in lines]


@pytest.fixture(scope="session")
def predicted(trained_run, requests):
    """What the model itself answers to `lines`, each sent alone."""
    session = Session(RunFolder(trained_run).served())
    return [answers_from(session.run(*inputs_for([request])))[0] for request in requests]


@pytest.fixture(scope="session")
def resolved(misheard, trained_run, lines):
    """What `misheard predict` answers to `lines`."""
    done = misheard("predict", trained_run, stdin="".join(json.dumps(line) + "\n" for line in lines))
    assert done.returncode == 0, done.stderr
    return [Answer.from_json(json.loads(line)) for line in done.stdout.splitlines()]


@pytest.fixture(scope="session")
def assert_same():
    """Compares answers. The order of a float sum depends on the batch's shape, so a last digit may differ."""

    def split(answer):
        slots = tuple(replace(slot, confidence=0, alternatives=()) for slot in answer.slots)
        intents = tuple(each.intent for each in answer.next_intents)
        alternatives = [each for slot in answer.slots for each in slot.alternatives]
        doubted = [answer, *answer.next_intents, *answer.slots, *alternatives]
        return replace(answer, confidence=0, slots=slots, next_intents=intents), [each.confidence for each in doubted]

    def compare(answers, expected):
        for (labels, confidences), wanted in zip(map(split, answers), map(split, expected), strict=True):
            assert labels == wanted[0]
            assert confidences == pytest.approx(wanted[1], abs=2e-4)

    return compare
