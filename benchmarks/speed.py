"""Times misheard and its peers side by side, and prints the ratios. Nothing else should be running.

    ./run python -m misheard.benchmarks.speed CORPUS_FOLDER WORK_FOLDER PEER_PYTHON FINETUNE_PEER ONNX_PEER RUN...

It times the serving of each RUN, the preset `quick` from nothing in WORK_FOLDER, and `stages`. A peer is a script that
PEER_PYTHON runs on the corpus, and that prints JSON: FINETUNE_PEER `train_seconds`, `texts_per_second`,
`answers_per_second`, `latency_ms` and its `test` figures; ONNX_PEER `float32_ms` and `int8_ms`.
"""

import argparse
import json
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from misheard.pipeline.report.remarks import view_rows
from misheard.schema.corpus.jsonl import read_file
from misheard.schema.corpus.loading import open_corpus
from misheard.schema.corpus.splits import TRAIN
from misheard.schema.request import Request
from misheard.schema.storage.run_folder import RunFolder
from misheard.serving import Client, ServingError
from misheard.serving.runtime.local_model import LocalModel

from . import stages
from .accuracy import MISHEARD

_TEXTS, _TIMED = 3_000, 300  # as the peers
_STAGE_ROWS = (13_000, 130_000)
_REPEATS = 10  # so that the noise in starting up is small beside the rest


def timed(command: Sequence[Any], **options: Any) -> tuple[float, subprocess.CompletedProcess[str]]:
    started = time.perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True, **options)
    return time.perf_counter() - started, done


def latencies(ask: Callable[[str], object], texts: Sequence[str], clients: int = 1) -> tuple[float, float, float]:
    """The median and the 99th percentile in milliseconds, and requests a second."""

    def one(text: str) -> float:
        started = time.perf_counter()
        ask(text)
        return 1000 * (time.perf_counter() - started)

    with ThreadPoolExecutor(clients) as threads:
        list(threads.map(one, texts[-50:]))
        started = time.perf_counter()
        times = list(threads.map(one, texts[: _TIMED * min(clients, 5)]))
        return float(np.median(times)), float(np.quantile(times, 0.99)), len(times) / (time.perf_counter() - started)


def time_training(corpus: Path, run: Path, peer: dict[str, Any]) -> None:
    command = [*MISHEARD, "train", corpus, "--out", run, "--preset", "quick"]
    seconds, done = timed(command)
    taken = {stage: int(each) for stage, each in re.findall(r"(\w+) +done in (\d+) s", done.stderr)}
    result = json.loads(RunFolder(run).result.read_bytes())
    texts = 2 * result["model"]["training_rows"] * result["model"]["epochs_run"]  # every row has a hypothesis
    print(
        f"quick, corpus to pushed model: {seconds:.0f} s, {seconds / peer['train_seconds']:.2f} of the peer's training"
    )
    print(f"  stages: {taken}; unchanged rerun: {timed(command)[0]:.1f} s")
    rate = texts / taken["Trainer"]
    print(f"  Trainer: {rate:.0f} texts a second, {rate / peer['texts_per_second']:.2f} times the peer's")
    for view, row in view_rows(result["slices"]).items():
        ours, theirs = row["candidate"], peer["test"][view]
        print(
            f"  {view}:",
            *(
                f"{name} {ours[name]:.1f} (peer {theirs[name]:.1f})"
                for name in ("intent_error", "semer")
                if name in theirs
            ),
        )


def time_serving(run: Path, texts: list[str], peer: dict[str, Any]) -> None:
    model = LocalModel(RunFolder(run).require_served())
    median, *_ = latencies(lambda text: model.answer([Request.of_text(text)]), texts)
    ratios = (f"{median / peer[name]:.2f} of {name}" for name in ("latency_ms", "float32_ms", "int8_ms"))
    print(f"{run.name}, one request: {median:.2f} ms; {', '.join(ratios)}")

    lines = "".join(json.dumps({"text": text}) + "\n" for text in texts)
    start_up, bulk = (
        timed([*MISHEARD, "predict", run], input=sent)[0] for sent in (lines.partition("\n")[0], lines * _REPEATS)
    )
    rate = _REPEATS * len(texts) / (bulk - start_up)
    ratio = rate / peer["answers_per_second"]
    print(f"  predict: first in {start_up:.1f} s, then {rate:.0f} a second, {ratio:.2f} times the peer's")
    with served(run) as client:
        for clients in (1, 16):
            print(
                "  gRPC, {} clients: p50 {:.1f} ms, p99 {:.1f} ms, {:.0f} a second".format(
                    clients, *latencies(client.predict, texts, clients)
                )
            )


@contextmanager
def served(run: Path) -> Iterator[Client]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [*MISHEARD, "serve", str(run), "--host", "127.0.0.1", "--grpc-port", str(port), "--rest-port", "0"]
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server,
        Client(f"127.0.0.1:{port}") as client,
    ):
        try:
            while server.poll() is None:
                with suppress(ServingError):
                    if client.versions():
                        break
                time.sleep(0.2)
            yield client
        finally:
            server.terminate()


def main(options: argparse.Namespace) -> None:
    peer: dict[str, Any] = {}
    for script in ([options.finetune_peer, options.corpus, "--augment"], [options.onnx_peer, options.corpus]):
        peer |= json.loads(timed([options.peer_python, *script])[1].stdout)
    print("peers:", {name: figure for name, figure in peer.items() if not isinstance(figure, dict)}, flush=True)
    # Serving comes first, while the machine is as it was for the peers' last figures.
    texts = [row.transcript for _, row in islice(read_file(Path(open_corpus(options.corpus).files[TRAIN])), _TEXTS)]
    for run in options.runs:
        time_serving(Path(run), texts, peer)
    options.work.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=options.work) as run:
        time_training(options.corpus, Path(run), peer)
    for rows in _STAGE_ROWS:
        with tempfile.TemporaryDirectory(dir=options.work) as work:
            stages.compare(options.corpus, rows, Path(work))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    for argument in ("corpus", "work", "peer_python", "finetune_peer", "onnx_peer"):
        parser.add_argument(argument, type=Path)
    parser.add_argument("runs", nargs="+")
    main(parser.parse_args())
