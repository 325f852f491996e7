"""A process of a cluster's training, on the chief or on a worker. It follows the order that `cluster.lead` leaves."""

import json
import logging
import sys
import time
from pathlib import Path

import tensorflow as tf
from tfx.components.trainer.fn_args_utils import FnArgs

from .cluster import ORDER_FILE
from .distribution import wait_for_workers
from .run import train


def join(checkpoints: Path) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", force=True)
    logging.info("waiting for the chief to reach the Trainer")
    while not (checkpoints / ORDER_FILE).exists():
        time.sleep(1)
    strategy = tf.distribute.MultiWorkerMirroredStrategy()  # before the process's first operation
    # A killed chief leaves its order behind. One that has joined has written the present one.
    wait_for_workers(strategy)
    train(FnArgs(**json.loads((checkpoints / ORDER_FILE).read_bytes())), strategy)


if __name__ == "__main__":
    join(Path(sys.argv[1]))
