"""Fits what stands between the trained network and an answer: its parts on train, their weights and limit on dev."""

from collections.abc import Iterable, Sequence

import numpy as np
import tensorflow as tf

from ..models.decision import NOVEL_SHARE, Decision, fit_weights
from ..models.ngrams import NgramModel, Ngrams
from ..models.novelty import Novelty
from ..models.task_model import TaskModel
from .batches import Batch, Batcher, inference

_NGRAM_ROWS = 50_000
_NOVELTY_ROWS = 3_000


def fit_decision(task: TaskModel, batcher: Batcher, train_files: Sequence[str], dev_files: Sequence[str]) -> Decision:
    dev = batcher.dev(dev_files)
    infer = inference(task, dev)

    def through_network(batches: Iterable[Batch]) -> tuple[np.ndarray, np.ndarray]:
        outputs = [(output["pairs"], output["sentence"]) for output in map(infer, batches)]
        return np.concatenate([pairs for pairs, _ in outputs]), np.concatenate([vectors for _, vectors in outputs])

    train = list(batcher.paired_views(train_files, _NGRAM_ROWS))
    ngram_model = NgramModel(*_joined_ngrams(train), classes=len(task.pair_intents))
    sample = train[: np.searchsorted(np.cumsum([len(batch["pair"]) for batch in train]), 2 * _NOVELTY_ROWS) + 1]
    novelty = Novelty(through_network(sample)[1], _joined_ngrams(sample)[1])

    network_scores, vectors = through_network(dev)
    ngrams, labels = _joined_ngrams(list(dev))
    ngram_scores, known = ngram_model(ngrams, len(labels)).numpy(), labels >= 0
    weights = fit_weights(network_scores[known], ngram_scores[known], labels[known])
    right = np.argmax(weights[0] * network_scores + weights[1] * ngram_scores, axis=1) == labels
    limit = np.quantile(novelty(vectors).numpy()[right], 1 - NOVEL_SHARE) if right.any() else np.inf
    return Decision(ngram_model, novelty, float(weights[0]), float(weights[1]), float(limit))


def _joined_ngrams(batches: list[Batch]) -> tuple[Ngrams, np.ndarray]:
    """The batches' n-grams and labels as one batch's."""
    firsts = np.cumsum([0, *(len(batch["pair"]) for batch in batches)], dtype=np.int32)
    parts = [
        batch["ngrams"]._replace(row=batch["ngrams"].row + first) for batch, first in zip(batches, firsts, strict=False)
    ]
    labels = np.concatenate([batch["pair"] for batch in batches])
    return Ngrams(*(tf.concat(column, axis=0) for column in zip(*parts, strict=True))), labels
