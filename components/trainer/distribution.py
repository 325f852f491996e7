"""Which devices and workers train together. In a cluster, the chief runs the pipeline and shares its arguments."""

import json
import os
import subprocess
import sys
from pathlib import Path

import tensorflow as tf
from tfx.components.trainer.fn_args_utils import FnArgs

from ...schema.storage.atomic_writes import write_json
from ...schema.storage.run_folder import CHECKPOINTS

ARGS_FILE = "args.json"


def in_cluster() -> bool:
    """Whether TF_CONFIG names other workers."""
    cluster = json.loads(os.environ.get("TF_CONFIG") or "{}").get("cluster", {})
    return sum(len(cluster.get(role, ())) for role in ("chief", "worker")) > 1


def local_strategy() -> tf.distribute.Strategy:
    devices = tf.config.list_logical_devices("GPU") or tf.config.list_logical_devices("CPU")
    return tf.distribute.MirroredStrategy(devices) if len(devices) > 1 else tf.distribute.get_strategy()


def is_chief(strategy: tf.distribute.Strategy) -> bool:
    return strategy.cluster_resolver is None or strategy.extended.should_checkpoint


def on_any_worker(strategy: tf.distribute.Strategy, condition: bool) -> bool:
    """Returns once every worker has asked."""
    votes = strategy.experimental_distribute_values_from_function(lambda _: tf.constant(float(condition)))
    return bool(strategy.reduce("SUM", votes, axis=None))


def wait_for_workers(strategy: tf.distribute.Strategy) -> None:
    on_any_worker(strategy, False)


def checkpoints_of(args: FnArgs) -> Path:
    """TFX gives a stage the folder STAGES/STAGE/model_run/EXECUTION. As a setting, this would be in its cache's key."""
    return Path(args.model_run_dir).parents[2] / CHECKPOINTS


def train_as_chief(args: FnArgs) -> None:
    """Trains in a new process, since one that has run Transform is too late to join a cluster."""
    checkpoints = checkpoints_of(args)
    checkpoints.mkdir(parents=True, exist_ok=True)
    write_json(checkpoints / ARGS_FILE, vars(args) | {"data_accessor": None})
    try:
        subprocess.run([sys.executable, "-P", "-m", f"{__package__}.worker", str(checkpoints)], check=True)
    finally:
        (checkpoints / ARGS_FILE).unlink()
