"""16 clients across a push and a rollback. SOAK_SECONDS=60 gives the full length, and -s shows the figures."""

import itertools
import json
import os
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from urllib.request import urlopen

import psutil
import tensorflow as tf
from tensorflow_serving.apis.predict_pb2 import PredictRequest
from tensorflow_serving.apis.prediction_service_pb2_grpc import PredictionServiceStub

SECONDS = float(os.environ.get("SOAK_SECONDS", 3))
MOST_REQUESTS = 100_000  # of one client
PAUSE = 0 if SECONDS >= 60 else 0.25  # a small machine under full load is slow to load a model


def test_no_request_fails_and_memory_stays_level(start_server, eventually, lines, predicted):
    cases = [(line["text"], answer.intent) for line, answer in zip(lines[:20], predicted, strict=False)]
    stopping, latest = threading.Event(), {}

    def over_grpc(channel, text):
        request = PredictRequest(model_spec={"name": "misheard"}, inputs={"text": tf.make_tensor_proto([text])})
        response = PredictionServiceStub(channel).Predict(request, timeout=60)
        latest[threading.get_ident()] = version = response.model_spec.version.value
        return response.outputs["intent"].string_val[0].decode(), f"gRPC, version {version}"

    def over_rest(_channel, text):
        with urlopen(f"{server.url}:predict", json.dumps({"instances": [text]}).encode(), timeout=60) as response:
            return json.load(response)["predictions"][0]["intent"], "REST"

    def client(ask):
        """Has a connection of its own, and never retries."""
        answered = Counter()
        with server.channel() as channel:
            for text, expected in itertools.islice(itertools.cycle(cases), MOST_REQUESTS):
                if stopping.wait(PAUSE):
                    break
                intent, source = ask(channel, text)
                assert intent == expected
                answered[source] += 1
        return answered

    def hold(version):
        """The server's memory in MB, before and after a third of the time on this version."""
        eventually(lambda: list(latest.values()) == [version] * 12 or any(each.done() for each in clients))
        before = memory().rss >> 20
        time.sleep(SECONDS / 3)
        return before, memory().rss >> 20

    with start_server([1, 2]) as server, ThreadPoolExecutor(16) as threads:
        memory = psutil.Process(server.process.pid).memory_info
        clients = [threads.submit(client, ask) for ask in [over_grpc] * 12 + [over_rest] * 4]
        try:
            at_first = hold(2)
            pushed = hold(server.push())
            server.run.withdraw()
            rolled_back = hold(2)
        finally:
            stopping.set()
        answered = sum((each.result() for each in clients), Counter())
        server.process.terminate()
        assert server.process.wait(60) == 0

    print(f"\nanswers: {dict(answered)}\nMB at first {at_first}, after the push {pushed}, after rollback {rolled_back}")
    assert set(answered) == {"gRPC, version 2", "gRPC, version 3", "REST"}
    assert rolled_back[1] < 1.2 * at_first[1]
    events = [line for line in server.log.read_text().splitlines() if not line.startswith(("gRPC", "REST"))]
    assert events == [f"misheard: serving version {version}" for version in (2, 3, 2)]
