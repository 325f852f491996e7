"""`Model.fit` for any strategy. Keras 3's own fails on several workers, where it averages inputs and scalar metrics."""

import logging
from collections.abc import Iterator, Sequence

import keras
import tensorflow as tf

from .distribution import on_any_worker


def fit(
    model: keras.Model,
    batches: tf.data.Dataset,
    epochs: range,
    epoch_steps: int,
    callbacks: Sequence[keras.callbacks.Callback],
) -> None:
    """Every worker is given the same batches, and each replica takes its share of one, as if it were one device."""
    strategy = model.distribute_strategy
    replicas = strategy.num_replicas_in_sync
    logging.getLogger(__name__).info("replicas in step: %d", replicas)

    def on_replica(batch: dict[str, tf.Tensor]) -> None:
        replica = tf.distribute.get_replica_context().replica_id_in_sync_group
        model.train_step({name: column[replica::replicas] for name, column in batch.items()} if replicas > 1 else batch)

    @tf.function(autograph=False)
    def step(iterator: Iterator[dict[str, tf.Tensor]]) -> None:
        strategy.run(on_replica, args=(next(iterator),))

    events, iterator = keras.callbacks.CallbackList(list(callbacks), model=model), iter(batches)
    model.stop_training = False
    events.on_train_begin()
    for epoch in epochs:
        model.reset_metrics()
        events.on_epoch_begin(epoch)
        for index in range(epoch_steps):
            events.on_train_batch_begin(index)
            step(iterator)
            events.on_train_batch_end(index)
        events.on_epoch_end(epoch, model.get_metrics_result())
        if on_any_worker(strategy, model.stop_training):
            break
    events.on_train_end()
