"""Training on the workers that TF_CONFIG names. The chief runs the pipeline, and leaves the others an order."""

import json
import logging
import subprocess
import sys
import time
from pathlib import Path

import tensorflow as tf
from tfx.components.trainer.fn_args_utils import FnArgs

from ..schema.run_folder import CHECKPOINTS, write_json
from .distribution import wait_for_workers

_ORDER_FILE = "order.json"
_ORDER = (
    "train_files",
    "eval_files",
    "transform_graph_path",
    "base_model",
    "serving_model_dir",
    "model_run_dir",
    "custom_config",
)


def checkpoints_of(args: FnArgs) -> Path:
    """TFX gives a stage the folder STAGES/STAGE/model_run/EXECUTION. As a setting, this would be in its cache's key."""
    return Path(args.model_run_dir).parents[2] / CHECKPOINTS


def lead(args: FnArgs) -> None:
    """Trains in a new process, since one that has run Transform is too late to join a cluster."""
    checkpoints = checkpoints_of(args)
    checkpoints.mkdir(parents=True, exist_ok=True)
    write_json(checkpoints / _ORDER_FILE, {name: getattr(args, name) for name in _ORDER})
    try:
        subprocess.run([sys.executable, "-P", "-m", __name__, str(checkpoints)], check=True)
    finally:
        (checkpoints / _ORDER_FILE).unlink()


def join(checkpoints: Path) -> None:
    from .trainer import train

    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", force=True)
    logging.info("waiting for the chief to reach the Trainer")
    while not (checkpoints / _ORDER_FILE).exists():
        time.sleep(1)
    strategy = tf.distribute.MultiWorkerMirroredStrategy()  # before the process's first operation
    # A killed chief leaves its order behind. One that has joined has written the present one.
    wait_for_workers(strategy)
    train(FnArgs(**json.loads((checkpoints / _ORDER_FILE).read_bytes())), strategy)


if __name__ == "__main__":
    join(Path(sys.argv[1]))
