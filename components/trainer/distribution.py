"""Which devices and workers train together."""

import json
import os

import tensorflow as tf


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
