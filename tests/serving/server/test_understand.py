"""The server's promises on memory and turns, for what goes beyond the model: resolving, and the resolver's data."""

import asyncio
import json
import threading
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from misheard.serving.server.admission import HELD_BYTES, Admission, Ticket
from misheard.serving.server.model_service import PredictCall
from misheard.serving.server.understand import understand
from misheard.serving.status import ServingError


def model(resolve=lambda request, prediction: prediction.answer):
    """Its intent is the first hypothesis."""

    def run(signature, rows):
        texts = rows["text"] if "text" in rows else rows["hypotheses"][:, 0]
        flags = dict.fromkeys(("abstain", "truncated"), np.zeros(len(texts), bool))
        return {"domain": texts, "intent": texts, "confidence": np.ones(len(texts)), **flags}

    return SimpleNamespace(
        session=SimpleNamespace(run=run),
        card=SimpleNamespace(intents=["x"], slots=["a"]),
        resolver=SimpleNamespace(check=lambda request: None, resolve=resolve),
    )


@pytest.fixture
def admission():
    with closing(Admission()) as admission:
        yield admission


def test_nothing_is_resolved_on_the_thread_that_answers_probes(admission):
    threads = []

    def resolve(request, prediction):
        threads.append(threading.current_thread())
        return prediction.answer

    reply = asyncio.run(understand(Ticket(admission), model(resolve), b'{"text": "1 2 3"}'))
    assert json.loads(reply)["intent"] == "1 2 3"
    assert len(threads) == 1 and threading.current_thread() not in threads


def test_a_heavy_list_gives_other_work_a_turn_after_each_request(admission):
    texts, resolved, others = [f"{number} " + "word " * 400 for number in range(5)], [], []

    def resolve(request, prediction):
        resolved.append(threading.current_thread())
        others.append(admission.large.submit(lambda: (len(resolved), threading.current_thread())))
        return prediction.answer

    reply = asyncio.run(understand(Ticket(admission), model(resolve), json.dumps(texts).encode()))
    assert [answer["intent"] for answer in json.loads(reply)] == texts
    assert [other.result() for other in others] == list(enumerate(resolved, 1))


def test_parsed_requests_count_towards_the_bytes_held(admission):
    body = json.dumps([{"text": "hi", "values": {"a": ["ab"] * 2000}}] * 5).encode()
    Ticket(admission).hold(HELD_BYTES - 10 * len(body))
    with pytest.raises(ServingError, match="busy"):
        asyncio.run(understand(Ticket(admission), model(), body))


def test_the_resolvers_data_is_counted_once_and_before_it_waits_to_be_written(admission):
    stored = {"resolver": np.array([b"x" * (HELD_BYTES * 3 // 4)], object)}
    call = PredictCall(SimpleNamespace(session=SimpleNamespace(run=lambda *_: stored)), "resolver", {}, ["resolver"])
    with Ticket(admission) as first:
        first.hold_reply(len(asyncio.run(call.outputs(first))["resolver"][0]) + 100)
        with pytest.raises(ServingError, match="busy"):
            asyncio.run(call.outputs(Ticket(admission)))
    assert admission.held_bytes == 0
