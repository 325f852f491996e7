"""Fits what stands between the trained network and an answer: its parts on train, their weights and limit on dev."""

from collections.abc import Iterable, Sequence

import numpy as np
import tensorflow as tf

from ...models.decoding.decision import NOVEL_SHARE, Decision, Novelty, fit_weights
from ...models.decoding.ngrams import NgramModel, ngrams_of
from ...models.inputs.nbest import MergedList
from ...models.task_model import TaskModel
from ..trainer.batches import Batcher, inference
from ..trainer.paired_batches import Batch

_NGRAM_TEXTS = 150_000
_NOVELTY_TEXTS = 4_000


def fit_decision(
    task: TaskModel, batcher: Batcher, train_files: Sequence[str], dev_files: Sequence[str], with_ngrams: bool
) -> Decision:
    views = batcher.dev(dev_files)
    infer, dev = inference(task, views), list(views)

    def through_network(batches: Iterable[Batch]) -> tuple[np.ndarray, np.ndarray]:
        outputs = [(output["pairs"], output["sentence"]) for output in map(infer, batches)]
        return np.concatenate([pairs for pairs, _ in outputs]), np.concatenate([vectors for _, vectors in outputs])

    train = list(batcher.paired_views(train_files, _NOVELTY_TEXTS))
    novelty = Novelty(through_network(train)[1], _labels(train))

    (network_scores, vectors), labels = through_network(dev), _labels(dev)
    ngram_model, ngram_scores, known = None, np.zeros_like(network_scores), labels >= 0
    if with_ngrams:
        train = list(batcher.paired_views(train_files, _NGRAM_TEXTS))
        ngram_model = NgramModel(ngrams_of(_heard(train)), _labels(train), classes=len(task.pair_intents))
        ngram_scores = ngram_model(ngrams_of(_heard(dev)), len(labels)).numpy()
    weights = fit_weights(network_scores[known], ngram_scores[known], labels[known])
    right = np.argmax(weights[0] * network_scores + weights[1] * ngram_scores, axis=1) == labels
    limit = np.quantile(novelty(vectors).numpy()[right], 1 - NOVEL_SHARE) if right.any() else np.inf
    return Decision(ngram_model, novelty, float(weights[0]), float(weights[1]), float(limit))


def _labels(batches: list[Batch]) -> np.ndarray:
    return np.concatenate([batch["pair"] for batch in batches])


def _heard(batches: list[Batch]) -> MergedList:
    """The batches' words as one batch's."""
    firsts = np.cumsum([0, *(len(batch["pair"]) for batch in batches)], dtype=np.int32)
    parts = [
        batch["heard"]._replace(row=batch["heard"].row + first) for batch, first in zip(batches, firsts, strict=False)
    ]
    return MergedList(*(tf.concat(column, axis=0) for column in zip(*parts, strict=True)))
