"""The Trainer on two devices, on two workers and after a kill, each held against one undisturbed device."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.util.tensor_util import make_ndarray

from misheard import Config
from misheard.schema.storage.run_folder import RunFolder

EPOCHS = 3
LOGS = "stages/Trainer/model_run/1"
# Sums in bfloat16 depend on their order.
TOLERANCE = 0.005

TRAINER = """
import json, logging, os, signal, sys
import tensorflow as tf
from tfx.components.trainer.fn_args_utils import FnArgs
from misheard.components.trainer.run import run_fn

arguments, devices, killed_at_step = json.loads(sys.argv[1])
if devices > 1:
    (cpu,) = tf.config.list_physical_devices("CPU")
    tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * devices)

def on_step(record):
    print("step", record.args[0], flush=True)
    if record.args[0] == killed_at_step:
        os.kill(os.getpid(), signal.SIGKILL)

logging.basicConfig(level=logging.INFO, force=True)
logging.getLogger("misheard.steps").setLevel(logging.DEBUG)
logging.getLogger("misheard.steps").addFilter(on_step)
run_fn(FnArgs(**arguments))
"""
ENVIRONMENT = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}


@pytest.fixture(scope="module")
def trainer(trained_run, tiny_config):
    """The command that runs the Trainer alone into a folder, on what the shared run's Transform wrote."""
    transform = RunFolder(trained_run).stages / "Transform"
    examples, graph = (max((transform / name).iterdir()) for name in ("transformed_examples", "transform_graph"))
    settings = Config.load(tiny_config).model_settings()
    # Replicas draw their dropout masks for a share of the batch, not for the whole.
    settings["model"]["dropout"] = 0
    settings["training"] |= {"epochs": EPOCHS, "min_steps": 0, "batch_size": 128}

    def command(out, devices=1, killed_at_step=None):
        arguments = {
            "train_files": [f"{examples}/Split-train/*"],
            "eval_files": [f"{examples}/Split-dev/*"],
            "transform_graph_path": str(graph),
            "serving_model_dir": str(out / "model"),
            "model_run_dir": str(out / LOGS),
            "custom_config": settings,
        }
        return [sys.executable, "-P", "-c", TRAINER, json.dumps([arguments, devices, killed_at_step])]

    return command


def run(command, replicas, status=0):
    """Gives the numbers of the steps that ran."""
    done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, timeout=600)
    assert done.returncode == status, done.stderr
    assert f"replicas in step: {replicas}" in done.stderr
    return [int(line.split()[1]) for line in done.stdout.splitlines() if line.startswith("step ")]


def epochs_run(out):
    return json.loads((out / "model/record.json").read_text())["epochs_run"]


def losses(out):
    events = EventAccumulator(str(out / LOGS / "train")).Reload().Tensors("epoch_loss")
    return [float(make_ndarray(event.tensor_proto)) for event in events]


@pytest.fixture(scope="module")
def one_device(trainer, tmp_path_factory):
    out = tmp_path_factory.mktemp("one device")
    steps = run(trainer(out), 1)
    assert len(losses(out)) == EPOCHS and losses(out)[-1] < 0.9 * losses(out)[0]
    return steps, losses(out)


def test_two_devices_match_one_and_carry_on_after_a_kill(trainer, one_device, tmp_path):
    steps, expected = one_device
    epoch_steps = len(steps) // EPOCHS
    run(trainer(tmp_path, devices=2, killed_at_step=epoch_steps + 2), 2, -signal.SIGKILL)
    assert not (tmp_path / "model").exists()

    assert run(trainer(tmp_path, devices=2), 2) == steps[epoch_steps:]
    assert losses(tmp_path) == pytest.approx(expected, rel=TOLERANCE)
    assert epochs_run(tmp_path) == EPOCHS
    assert not list(RunFolder(tmp_path).checkpoints.iterdir())


def test_two_workers_match_one_device_and_only_the_chief_writes(trainer, one_device, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        cluster = {role: [f"127.0.0.1:{s.getsockname()[1]}"] for role, s in (("chief", first), ("worker", second))}
    # What a killed chief would have left.
    RunFolder(tmp_path).checkpoints.mkdir(parents=True)
    (RunFolder(tmp_path).checkpoints / "args.json").write_text("{}")
    join = [sys.executable, "-P", "-m", "misheard.components.trainer.worker", str(RunFolder(tmp_path).checkpoints)]

    with ExitStack() as stack:
        processes = {}
        for role, command in (("worker", join), ("chief", trainer(tmp_path))):
            config = json.dumps({"cluster": cluster, "task": {"type": role, "index": 0}})
            log = stack.enter_context((tmp_path / f"{role}.log").open("w"))
            processes[role] = subprocess.Popen(command, env=ENVIRONMENT | {"TF_CONFIG": config}, stdout=log, stderr=log)
            stack.callback(processes[role].kill)
        for role in ("chief", "worker"):
            assert processes[role].wait(600) == 0, (tmp_path / f"{role}.log").read_text()

    assert losses(tmp_path) == pytest.approx(one_device[1], rel=TOLERANCE)
    assert epochs_run(tmp_path) == EPOCHS
    chief, worker = ((tmp_path / f"{role}.log").read_text() for role in ("chief", "worker"))
    assert "replicas in step: 2" in worker and f"epoch {EPOCHS}:" in worker
    assert "dev_error" in chief and "dev_error" not in worker
    assert len(list((tmp_path / LOGS / "train").iterdir())) == 1
