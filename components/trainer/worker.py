"""A process of a cluster's training, on the chief or on a worker. Its arguments are from `train_as_chief`."""

import json
import logging
import sys
import time
from pathlib import Path

import tensorflow as tf
from tfx.components.trainer.fn_args_utils import FnArgs

from .distribution import ARGS_FILE, wait_for_workers
from .run import train


def join(checkpoints: Path) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", force=True)
    logging.info("waiting for the chief to reach the Trainer")
    while not (checkpoints / ARGS_FILE).exists():
        time.sleep(1)
    strategy = tf.distribute.MultiWorkerMirroredStrategy()  # before the process's first operation
    # A killed chief leaves its arguments behind. One that has joined has written the present ones.
    wait_for_workers(strategy)
    train(FnArgs(**json.loads((checkpoints / ARGS_FILE).read_bytes())), strategy)


if __name__ == "__main__":
    join(Path(sys.argv[1]))
