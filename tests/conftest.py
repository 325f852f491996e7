"""A tiny encoder, and one real pipeline run on the demo corpus that tests of a pushed model share."""

import json
import os
import re
import shlex
import shutil
import signal
import string
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from filelock import FileLock
from hypothesis import settings
from safetensors.numpy import save_file

from misheard.cli.commands.demo import DEMO_CORPUS
from misheard.schema.text.words import words

# No library may look for cloud credentials or a metadata server.
os.environ.update(NO_GCE_CHECK="true", GCE_METADATA_HOST="127.0.0.1:9", GCE_METADATA_IP="127.0.0.1:9")
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The longest files go first, so that no core idles at the end. Only the first needs the shared training."""
    longest = ["test_train.py", "test_demo.py", "test_compare.py", "test_other_languages.py", "test_distribution.py"]
    items.sort(key=lambda item: longest.index(item.path.name) if item.path.name in longest else len(longest))


def shared_folder(tmp_path_factory):
    """The same for all of xdist's workers, so that only one of them trains."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


def run_misheard(*arguments, stdin=None):
    command = [sys.executable, "-P", "-m", "misheard", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=900)


@pytest.fixture(scope="session")
def misheard():
    """Runs the command line in a process of its own, as a user does."""
    return run_misheard


@pytest.fixture(scope="session")
def shown_commands():
    """Runs a page's shell blocks in a folder, as one script that stops at a failure. Gives both outputs."""

    def shown_commands(page, folder, replacements):
        checkout = Path(__file__).parents[1]
        script = "".join(re.findall(r"```sh\n(.*?)```", (checkout / page).read_text(), re.DOTALL))
        for shown, instead in replacements.items():
            script = script.replace(shown, instead)
        shutil.copytree(checkout / "examples", folder / "examples")
        (folder / "run").write_text(
            '#!/bin/sh\nif [ "$1" = python ]; then shift; else set -- -m misheard "$@"; fi\n'
            f'exec {shlex.quote(sys.executable)} -P "$@"\n'
        )
        (folder / "run").chmod(0o755)
        out, err, variables = folder / "out", folder / "err", os.environ | {"no_proxy": "127.0.0.1"}
        with out.open("w") as stdout, err.open("w") as stderr:
            shell = subprocess.Popen(
                ["bash", "-ec", script], cwd=folder, env=variables, stdout=stdout, stderr=stderr, start_new_session=True
            )
        try:
            assert shell.wait(timeout=1200) == 0, out.read_text() + err.read_text()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)  # a server that a failure left running
        return out.read_text(), err.read_text()

    return shown_commands


@pytest.fixture(scope="session")
def demo_rows():
    return [json.loads(line) for line in DEMO_CORPUS.read_text(encoding="utf-8").splitlines()]


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory, demo_rows):
    """A one-layer BERT checkpoint with random weights, which learns the demo corpus in seconds."""
    folder = shared_folder(tmp_path_factory) / "encoder"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            write_tiny_encoder(folder, demo_rows)
    return folder


def write_tiny_encoder(folder, demo_rows, width=64):
    folder.mkdir()
    letters = [prefix + letter for letter in string.ascii_lowercase for prefix in ("", "##")]
    said = sorted({word for row in demo_rows for word in words(row["transcript"])} - set(letters))
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *letters, *said]
    (folder / "vocab.txt").write_text("\n".join(vocabulary) + "\n", encoding="utf-8")
    config = {"model_type": "bert", "vocab_size": len(vocabulary), "hidden_size": width, "num_hidden_layers": 1}
    config |= {"num_attention_heads": 2, "intermediate_size": 2 * width, "max_position_embeddings": 128}
    (folder / "config.json").write_text(json.dumps(config))

    random, layer = np.random.default_rng(0), "encoder.layer.0."
    tables = {"word": (len(vocabulary), 1.0), "position": (128, 0.3), "token_type": (2, 0.1)}
    weights = {
        f"embeddings.{name}_embeddings.weight": random.normal(0, spread, (rows, width))
        for name, (rows, spread) in tables.items()
    }
    square = ("attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense")
    dense = {layer + name: (width, width) for name in square} | {"pooler.dense": (width, width)}
    dense |= {layer + "intermediate.dense": (2 * width, width), layer + "output.dense": (width, 2 * width)}
    for name, shape in dense.items():
        weights |= {f"{name}.weight": random.normal(0, 0.05, shape), f"{name}.bias": random.normal(0, 0.05, shape[0])}
    for name in ("embeddings.", layer + "attention.output.", layer + "output."):
        weights |= {f"{name}LayerNorm.weight": np.ones(width), f"{name}LayerNorm.bias": np.zeros(width)}
    save_file({name: value.astype(np.float32) for name, value in weights.items()}, folder / "model.safetensors")


@pytest.fixture(scope="session")
def tiny_config(tmp_path_factory, tiny_encoder):
    file = tmp_path_factory.mktemp("config") / "tiny.yaml"
    training = {"epochs": 3, "min_steps": 450, "learning_rate": 0.003}
    file.write_text(
        json.dumps({"model": {"encoder": str(tiny_encoder)}, "training": training, "types": {"amount": "money"}})
    )
    return file


@pytest.fixture(scope="session")
def first_training(tmp_path_factory, tiny_config):
    shared = shared_folder(tmp_path_factory)
    run, printed = shared / "a run", shared / "first-training.json"
    with FileLock(shared / "training.lock"):
        if not printed.exists():
            printed.write_text(
                json.dumps(vars(run_misheard("train", DEMO_CORPUS, "--out", run, "--config", tiny_config)))
            )
    done = subprocess.CompletedProcess(**json.loads(printed.read_text()))
    assert done.returncode == 0, done.stdout + done.stderr
    return run, done


@pytest.fixture(scope="session")
def trained_run(first_training):
    """A run folder that serves version 1. It is shared, so tests leave it as it is."""
    return first_training[0]


@pytest.fixture
def run_copy(trained_run, tmp_path):
    """A copy of `trained_run` to change."""
    return Path(shutil.copytree(trained_run, tmp_path / "copied run"))
