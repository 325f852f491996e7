"""A whole training of any model: its schedule, its checks on dev, and carrying on after a kill."""

import hashlib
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
from .cluster import checkpoints_of
from .distribution import is_chief, wait_for_workers
from .early_stopping import DevChecks, Standing
from .progress import StepReporter
from .training_loop import fit


class Lesson(NamedTuple):
    """What a model is to learn from."""

    rows: int
    batches: Callable[[int], tf.data.Dataset]  # endless, from a batch size
    dev_errors: Callable[[], np.ndarray]  # one for each of dev's texts, or batches


@contextmanager
def fitted(
    model: keras.Model, quick_learners: Sequence[keras.Variable], lesson: Lesson, schedule: Schedule, args: FnArgs
) -> Iterator[Standing]:
    """Leaves the best epoch's weights in the chief's model. The checkpoints last until the block has stored them."""
    strategy = model.distribute_strategy
    # Replicas take equal shares of a batch. On a small corpus an epoch is several passes, to reach min_steps.
    batch_size = schedule.batch_size + -schedule.batch_size % strategy.num_replicas_in_sync
    epoch_steps = math.ceil(max(lesson.rows / batch_size, schedule.min_steps / schedule.epochs))
    steps = epoch_steps * schedule.epochs
    with strategy.scope():
        model.compile(FineTuningAdam(schedule.learning_rate, steps, quick_learners), jit_compile=False)
        model.optimizer.build(model.trainable_variables)

    # A new TFX run gives a stage new folders, so checkpoints are kept under a name made from the stage's inputs.
    inputs = repr([args.train_files, args.base_model, sorted(args.custom_config.items())])
    checkpoints = checkpoints_of(args) / hashlib.sha256(inputs.encode()).hexdigest()[:16]
    checks = DevChecks(lesson.dev_errors, checkpoints, schedule.patience)
    if epochs_run := checks.standing.epochs_run:
        model.load_weights(checks.weights_file(epochs_run))
    if not checks.out_of_patience:
        done = epochs_run * epoch_steps
        callbacks = [StepReporter(done, steps)]
        if is_chief(strategy):
            callbacks = [checks, *callbacks, keras.callbacks.TensorBoard(args.model_run_dir, write_graph=False)]
        fit(model, lesson.batches(batch_size).skip(done), range(epochs_run, schedule.epochs), epoch_steps, callbacks)
    if is_chief(strategy):
        model.load_weights(checks.weights_file(checks.standing.best_epoch))
    yield checks.standing
    wait_for_workers(strategy)
    if is_chief(strategy):
        shutil.rmtree(checkpoints)
