"""The `run_fn` of the LanguageModel and Pretrainer stages: L_LM + beta L_conf, on the encoder alone."""

import logging
from collections.abc import Sequence

import keras
import numpy as np
import tensorflow as tf
from tfx.components.trainer.fn_args_utils import FnArgs

from ...models.encoders import prepare
from ...models.inputs.normaliser import split_joined
from ...models.inputs.piece_inputs import PieceInputs
from ...models.precision import training_precision
from ...models.training.confusion_pretraining import ConfusionPretraining
from ...models.training.losses import cosine
from ...schema import features as f
from ...schema.settings import Architecture, Pretraining
from ..example_files import records
from ..trainer.distribution import local_strategy
from ..trainer.fitting import TrainingData, fitted
from ..trainer.network import load_trained, save_trained
from ..trainer.paired_batches import Batch, as_pairs, endless_batches, no_autograph, per_word

_DEV_ROWS, _DEV_BATCH_ROWS = 1_024, 64
_SPEC = {name: tf.io.FixedLenFeature([], tf.string) for name in (f.WORDS, f.ASR_WORDS, f.ASR_ALIGNMENT)}


def run_fn(args: FnArgs) -> None:
    settings = args.custom_config
    pretraining, seed = Pretraining(**settings["pretraining"]), settings["seed"]
    keras.utils.set_random_seed(seed)
    inputs, new_encoder = prepare(Architecture(**settings["model"]), settings["language"])
    with local_strategy().scope():
        encoder = new_encoder(training_precision())
        if args.base_model:
            load_trained(encoder.pretrainable(), args.base_model)
        model = ConfusionPretraining(encoder.language_model(inputs), pretraining.beta)

    rows, dev_rows = (
        int(records(files).reduce(0, lambda n, _: n + 1)) for files in (args.train_files, args.eval_files)
    )
    if not rows:
        raise ValueError("no training row has a hypothesis of the chosen releases to pretrain on")
    sample = records(args.eval_files).shard(1 + dev_rows // _DEV_ROWS, 0)  # evenly spaced: dev may be sorted by label
    dev = sample.batch(_DEV_BATCH_ROWS).map(no_autograph(lambda rows: _pairs(rows, inputs)))
    loss, vectors = (
        tf.function(function, input_signature=[dev.element_spec], autograph=False)
        for function in (lambda batch: model(batch), model.confused_vectors)
    )
    held_out = list(dev)
    data = TrainingData(
        rows,
        lambda size: endless_batches(args.train_files, rows, size, seed, lambda rows, _: _pairs(rows, inputs)),
        lambda: np.array([float(loss(batch)) for batch in held_out] or [0.0]),
    )
    before = _closeness(list(map(vectors, held_out)))
    with fitted(model, data, pretraining, "pretraining", args):
        after = _closeness(list(map(vectors, held_out)))
        closeness = {name: [before[name], after[name]] for name in after}
        logging.getLogger(__name__).info("cosines of dev's word pairs, before and after: %s", closeness)
        save_trained(encoder.pretrainable(), {"closeness": closeness}, args.serving_model_dir)


def _pairs(serialised: tf.Tensor, inputs: PieceInputs) -> Batch:
    examples = tf.io.parse_example(serialised, _SPEC)

    def in_turn(first: tf.Tensor, second: tf.Tensor) -> tf.Tensor:
        return tf.reshape(tf.stack([first, second], axis=1), [-1])

    texts = in_turn(examples[f.WORDS], examples[f.ASR_WORDS])
    views = inputs(
        inputs.hear(*split_joined(texts), tf.fill([tf.size(texts), 1], f.UNKNOWN_CONFIDENCE)), tf.size(texts)
    )
    views["piece_mask"] &= ((texts != "") | (tf.range(tf.size(texts)) % 2 == 0))[:, None]
    alignment = per_word(in_turn(examples[f.ASR_ALIGNMENT], examples[f.ASR_ALIGNMENT]), views["word_starts"] > 0)
    first_lengths = tf.repeat(tf.math.count_nonzero(views["word_starts"][0::2], axis=1, dtype=tf.int32), 2)
    return as_pairs(views | {"alignment": tf.where(alignment < first_lengths[:, None], alignment, f.UNKNOWN)})


def _closeness(batches: Sequence[tuple[list[tf.Tensor], list[tf.Tensor]]]) -> dict[str, float]:
    """The mean cosine, over both layers, of words that were confused, and of the same words paired at random."""
    if not sum(len(first[0]) for first, _ in batches):
        return {}
    first, second = (np.concatenate(side, axis=1) for side in zip(*batches, strict=True))
    pairings = {"confused": second, "random": np.random.default_rng(0).permutation(second, axis=1)}
    return {name: round(float(np.mean(cosine(first, other))), 3) for name, other in pairings.items()}
