"""The Trainer's `run_fn`: fine-tunes the task model, then exports it with its card."""

import hashlib
import math
import shutil
import uuid
from importlib import metadata
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
import tensorflow_transform as tft
from tfx.components.trainer.fn_args_utils import FnArgs

from ..models.encoder_files import encoder_folder
from ..models.export import ServedModel
from ..models.optimiser import FineTuningAdam, training_precision
from ..models.paired_training import PairedTraining
from ..models.pretrained import encoder_from, load_backbone, tokeniser_for
from ..models.task_model import TaskModel
from ..schema.model_card import CARD_FILE, TRAINED_ROWS_FILE, ModelCard
from ..schema.settings import Architecture, Training
from . import cluster
from .batches import Batcher, row_keys
from .calibration import fit_decision
from .dev_checks import DevChecks, Standing
from .distribution import choose_strategy, in_cluster, is_chief, wait_for_workers
from .preprocessing import TrainCounts
from .progress import StepReporter
from .training_loop import fit

_LIBRARIES = ("misheard", "tfx", "tensorflow", "tensorflow-text", "keras", "keras-hub")


def run_fn(args: FnArgs) -> None:
    if in_cluster():
        cluster.lead(args)
    else:
        train(args, choose_strategy())


def train(args: FnArgs, strategy: tf.distribute.Strategy) -> None:
    """Every worker runs this. Only the chief checks on dev, and only the chief writes."""
    settings = args.custom_config["settings"]
    architecture, training = Architecture(**settings["model"]), Training(**settings["training"])
    transform = tft.TFTransformOutput(args.transform_graph_path)
    counts = TrainCounts.read(transform)
    folder = encoder_folder(settings["model"]["encoder"])
    backbone = load_backbone(folder)

    def task_model(precision: str) -> TaskModel:
        encoder = encoder_from(backbone, architecture.dropout, precision)
        return TaskModel(encoder, counts.labels, architecture.confidence_buckets)

    # TFX gives a retried stage new folders, so checkpoints are kept under a name made from the stage's inputs.
    inputs = repr([args.transform_graph_path, sorted(args.custom_config.items())])
    checkpoints = Path(args.custom_config["checkpoints"]) / hashlib.sha256(inputs.encode()).hexdigest()[:16]
    keras.utils.set_random_seed(training.seed)
    # After the seed: setting it clears TensorFlow's kernels, and a loaded SentencePiece model with them.
    tokeniser = tokeniser_for(folder, backbone)
    batcher = Batcher(transform.transformed_feature_spec(), tokeniser, counts.labels)
    with strategy.scope():
        trained = task_model(training_precision())
    standing = _fit(trained, batcher, args, training, counts.rows, checkpoints)

    if is_chief(strategy):
        exported = task_model("float32")
        exported.set_weights(trained.get_weights())
        decision = fit_decision(exported, batcher, args.train_files, args.eval_files)
        ServedModel(exported, tokeniser, counts.labels, settings["language"], decision).save(args.serving_model_dir)
        _write_extras(args, counts, standing)
    wait_for_workers(strategy)
    if is_chief(strategy):
        shutil.rmtree(checkpoints)


def _fit(task: TaskModel, batcher: Batcher, args: FnArgs, training: Training, rows: int, checkpoints: Path) -> Standing:
    """Leaves the best epoch's weights in `task`. On a small corpus an epoch is several passes, to reach min_steps."""
    strategy = task.distribute_strategy
    # Replicas take equal shares of a batch.
    batch_size = training.batch_size + -training.batch_size % strategy.num_replicas_in_sync
    epoch_steps = math.ceil(max(rows / batch_size, training.min_steps / training.epochs))
    steps = epoch_steps * training.epochs
    with strategy.scope():
        model = PairedTraining(task, training.alpha)
        model.compile(FineTuningAdam(training.learning_rate, steps, task.fresh_variables()), jit_compile=False)
        model.optimizer.build(model.trainable_variables)

    checks = DevChecks(task, batcher.dev(args.eval_files), checkpoints, training.patience)
    if epochs_run := checks.standing.epochs_run:
        model.load_weights(checks.weights_file(epochs_run))
    if not checks.out_of_patience:
        done = epochs_run * epoch_steps
        batches = batcher.training(args.train_files, rows, batch_size, training.seed).skip(done)
        callbacks = [StepReporter(done, steps)]
        if is_chief(strategy):
            callbacks = [checks, *callbacks, keras.callbacks.TensorBoard(args.model_run_dir, write_graph=False)]
        fit(model, batches, range(epochs_run, training.epochs), epoch_steps, callbacks)
    if is_chief(strategy):
        model.load_weights(checks.weights_file(checks.standing.best_epoch))
    return checks.standing


def _write_extras(args: FnArgs, counts: TrainCounts, standing: Standing) -> None:
    settings, labels = args.custom_config["settings"], counts.labels
    card = ModelCard(
        model_id=uuid.uuid4().hex,
        language=settings["language"],
        settings=settings,
        corpus_fingerprint=args.custom_config["corpus_fingerprint"],
        libraries={name: metadata.version(name) for name in _LIBRARIES},
        intents=labels.intents,
        domains=[domain for domain in labels.domains if domain],
        slots=list(labels.slots),
        training_rows=counts.rows,
        hypothesis_lists=counts.hypothesis_lists,
        simulated_lists=counts.simulated_lists,
        epochs_run=standing.epochs_run,
        best_epoch=standing.best_epoch,
    )
    model_dir = Path(args.serving_model_dir)
    (model_dir / CARD_FILE).parent.mkdir(exist_ok=True)
    (model_dir / CARD_FILE).write_text(card.to_json(), encoding="utf-8")
    np.save(model_dir / TRAINED_ROWS_FILE, np.unique(np.concatenate(list(row_keys(args.train_files)))))
