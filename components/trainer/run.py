"""The Trainer's `run_fn`, and the Distiller's: trains the task model, and leaves its weights for the Exporter."""

from collections.abc import Callable

import keras
import numpy as np
import tensorflow as tf
from tfx.components.trainer.fn_args_utils import FnArgs

from ...models.precision import training_precision
from ...models.task_model import TaskModel
from ...models.training.task import PairedTraining
from ...models.training.teacher_table import teach_pieces
from ...schema.settings import Training
from . import cluster
from .batches import inference
from .distribution import in_cluster, is_chief, local_strategy
from .fitting import TrainingData, fitted
from .network import Network, load_trained, save_trained


def run_fn(args: FnArgs) -> None:
    """A cluster's workers join one training, the Trainer's. A student is small enough for one machine."""
    if in_cluster() and "teacher" not in args.custom_config:
        cluster.train_as_chief(args)
    else:
        train(args, local_strategy())


def train(args: FnArgs, strategy: tf.distribute.Strategy) -> None:
    """Every worker runs this. Only the chief checks on dev, and only the chief writes.

    The base model is the teacher if the settings describe one, and otherwise a pretrained encoder.
    """
    settings = args.custom_config
    training, teacher, record = Training(**settings["training"]), None, {}
    # First: setting the seed clears TensorFlow's kernels, and a loaded SentencePiece model with them.
    keras.utils.set_random_seed(training.seed)
    network = Network(settings["model"], settings["language"], args.transform_graph_path)
    with strategy.scope():
        task = network.task_model(training_precision())
        if "teacher" in settings:
            teacher = Network(settings["teacher"], settings["language"], args.transform_graph_path).task_model(
                training_precision()
            )
        if args.base_model:
            record = load_trained(teacher or task.encoder.pretrainable(), args.base_model)
        if teacher:
            teach_pieces(task.encoder, teacher.encoder, network.inputs.tokeniser)
        model = PairedTraining(task, training, network.architecture.domain_head == "one_vs_all", teacher)

    batcher, rows = network.batcher, network.counts.rows
    data = TrainingData(
        rows,
        lambda batch_size: batcher.training(args.train_files, rows, batch_size, training.seed),
        _dev_errors(task, batcher.dev(args.eval_files)),
    )
    section = "distillation" if teacher else "training"
    with fitted(model, data, training, section, args, task.high_rate_variables()) as state:
        if is_chief(strategy):
            record |= {"epochs_run": state.epochs_run, "best_epoch": state.best_epoch}
            save_trained(task, record, args.serving_model_dir)


def _dev_errors(task: TaskModel, dev: tf.data.Dataset) -> Callable[[], np.ndarray]:
    """Counts a wrong intent and a wrongly tagged text alike."""
    infer = inference(task, dev)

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
