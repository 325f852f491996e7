"""The Trainer's `run_fn`, and the Distiller's: trains the task model, and leaves its weights for the Exporter."""

from collections.abc import Callable
from functools import partial

import keras
import numpy as np
import tensorflow as tf
from tfx.components.trainer.fn_args_utils import FnArgs

from ...models.precision import training_precision
from ...models.task_model import TaskModel
from ...models.training.distillation import distil_embeddings
from ...models.training.task import PairedTraining, Task
from ...schema.settings import Training
from .batches import inference
from .distribution import in_cluster, is_chief, local_strategy, train_as_chief
from .fitting import TrainingData, fitted
from .network import Network, load_trained, save_trained


def run_fn(args: FnArgs) -> None:
    """A cluster's workers join one training, the Trainer's. A student is small enough for one machine."""
    if in_cluster() and "teacher" not in args.custom_config:
        train_as_chief(args)
    else:
        train(args, local_strategy())


def train(args: FnArgs, strategy: tf.distribute.Strategy) -> None:
    """Every worker runs this. Only the chief checks on dev, and only the chief writes.

    The base model is the teacher if the settings describe one, and otherwise a pretrained encoder.
    """
    settings, precision = args.custom_config, training_precision()
    training, teacher, record = Training(**settings["training"]), None, {}
    # First: setting the seed clears TensorFlow's kernels, and a loaded SentencePiece model with them.
    keras.utils.set_random_seed(training.seed)
    network_of = partial(Network, language=settings["language"], transform_graph=args.transform_graph_path)
    network = network_of(settings["model"])
    task = Task(training, network.architecture.domain_head == "one_vs_all", distillation="teacher" in settings)
    with strategy.scope():
        model = network.task_model(precision)
        if "teacher" in settings:
            teacher = network_of(settings["teacher"]).task_model(precision)
            record = load_trained(teacher, args.base_model)
            distil_embeddings(model.encoder, teacher.encoder, network.inputs.tokeniser)
        elif args.base_model:
            record = load_trained(model.encoder.pretrainable(), args.base_model)
        paired = PairedTraining(model, task, teacher)

    batcher, rows = network.batcher, network.counts.rows
    batches = partial(batcher.training, args.train_files, rows, seed=training.seed)
    data = TrainingData(rows, batches, _dev_errors(model, batcher.dev(args.eval_files)))
    section = "distillation" if teacher else "training"
    with fitted(paired, data, training, section, args, model.high_rate_variables()) as state:
        if is_chief(strategy):
            record |= {"epochs_run": state.epochs_run, "best_epoch": state.best_epoch}
            save_trained(model, record, args.serving_model_dir)


def _dev_errors(model: TaskModel, dev: tf.data.Dataset) -> Callable[[], np.ndarray]:
    """Counts a wrong intent and a wrongly tagged text alike."""
    infer = inference(model, dev)

    def each_error() -> np.ndarray:
        errors = []
        for batch in dev:
            logits, tags = infer(batch), batch["tags"].numpy()
            if not np.isfinite(logits["pairs"]).all():
                return np.array([np.nan])
            wrong_tags = ((np.argmax(logits["tags"], axis=2) != tags) & (tags >= 0)).any(axis=1)
            errors += [np.argmax(logits["intent"], axis=1) != batch["intent"].numpy(), wrong_tags]
        return np.concatenate(errors)

    return each_error
