"""A whole training of any model, on any strategy: its schedule, its loop, and carrying on after a kill."""

import hashlib
import logging
import math
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import keras
import numpy as np
import tensorflow as tf
from tfx.components.trainer.fn_args_utils import FnArgs

from ...models.training.optimiser import FineTuningAdam
from ...schema.settings import Schedule
from .distribution import checkpoints_of, is_chief, on_any_worker, wait_for_workers
from .early_stopping import EarlyStoppingState, ResumableEarlyStopping

_log, _progress = logging.getLogger(__name__), logging.getLogger("misheard.steps")


class TrainingData(NamedTuple):
    rows: int
    batches: Callable[[int], tf.data.Dataset]  # endless, from a batch size
    dev_errors: Callable[[], np.ndarray]  # one for each of dev's texts, or batches


@contextmanager
def fitted(
    model: keras.Model,
    data: TrainingData,
    schedule: Schedule,
    section: str,
    args: FnArgs,
    high_rate_variables: Sequence[keras.Variable] = (),
) -> Iterator[EarlyStoppingState]:
    """Leaves the best epoch's weights in the chief's model. The checkpoints last until the block has stored them.

    `section` is the part of the config that `schedule` comes from.
    """
    strategy = model.distribute_strategy
    # Replicas take equal shares of a batch. On a small corpus an epoch is several passes, to reach min_steps.
    batch_size = schedule.batch_size + -schedule.batch_size % strategy.num_replicas_in_sync
    epoch_steps = math.ceil(max(data.rows / batch_size, schedule.min_steps / schedule.epochs))
    with strategy.scope():
        optimiser = FineTuningAdam(schedule.learning_rate, epoch_steps * schedule.epochs, high_rate_variables)
        model.compile(optimiser, jit_compile=False)
        optimiser.build(model.trainable_variables)

    # A new TFX run gives a stage new folders, so checkpoints are kept under a name made from the stage's inputs.
    inputs = repr([args.train_files, args.base_model, sorted(args.custom_config.items())])
    checkpoints = checkpoints_of(args) / hashlib.sha256(inputs.encode()).hexdigest()[:16]
    stopping = ResumableEarlyStopping(data.dev_errors, checkpoints, schedule.patience)
    if epochs_run := stopping.state.epochs_run:
        model.load_weights(stopping.weights_file(epochs_run))
    if not stopping.out_of_patience:
        callbacks = [stopping, keras.callbacks.TensorBoard(args.model_run_dir, write_graph=False)]
        batches, epochs = data.batches(batch_size).skip(epochs_run * epoch_steps), range(epochs_run, schedule.epochs)
        try:
            _fit(model, batches, epochs, epoch_steps, callbacks if is_chief(strategy) else [])
        except FloatingPointError as error:
            advice = f"Lower {section}.learning_rate, now {schedule.learning_rate:g}, or check the pretrained weights."
            raise FloatingPointError(f"training diverged: {error}. {advice}") from None
    if is_chief(strategy):
        model.load_weights(stopping.weights_file(stopping.state.best_epoch))
    yield stopping.state
    wait_for_workers(strategy)
    if is_chief(strategy):
        shutil.rmtree(checkpoints)


def _fit(model: keras.Model, batches: tf.data.Dataset, epochs: range, epoch_steps: int, callbacks: list) -> None:
    """Keras 3's `Model.fit` fails on several workers, where it averages inputs and scalar metrics.

    Every worker is given the same batches, and each replica takes its share of one, as if it were one device.
    """
    strategy = model.distribute_strategy
    replicas = strategy.num_replicas_in_sync
    _log.info("replicas in step: %d", replicas)

    def on_replica(batch: dict[str, tf.Tensor]) -> tf.Tensor:
        replica = tf.distribute.get_replica_context().replica_id_in_sync_group
        share = {name: column[replica::replicas] for name, column in batch.items()} if replicas > 1 else batch
        return model.train_step(share)["loss"]

    @tf.function(autograph=False)
    def train_step(iterator: Iterator[dict[str, tf.Tensor]]) -> tf.Tensor:
        return strategy.reduce("MEAN", strategy.run(on_replica, args=(next(iterator),)), axis=None)

    log = keras.callbacks.LambdaCallback(on_epoch_end=lambda epoch, logs: _log.info("epoch %d: %s", epoch + 1, logs))
    events, iterator = keras.callbacks.CallbackList([*callbacks, log], model=model), iter(batches)
    model.stop_training = False
    events.on_train_begin()
    for epoch in epochs:
        model.reset_metrics()
        events.on_epoch_begin(epoch)
        for step in range(epoch * epoch_steps + 1, (epoch + 1) * epoch_steps + 1):
            if not math.isfinite(loss := float(train_step(iterator))):
                raise FloatingPointError(f"the loss is {loss} at step {step}")
            _progress.debug("step %d of %d", step, epochs.stop * epoch_steps)
        events.on_epoch_end(epoch, model.get_metrics_result())
        if on_any_worker(strategy, model.stop_training):
            break
    events.on_train_end()
