"""From the network's outputs to a probability for each (domain, intent) pair, and whether to abstain."""

from dataclasses import dataclass

import numpy as np
import tensorflow as tf
from scipy import optimize, special
from sklearn.covariance import oas

from ..inputs.nbest import MergedList
from .ngrams import NgramModel, ngrams_of

ABSTAIN_UNDER = 0.5  # where the answer is likelier wrong than right
# The share of dev's right answers that are given up to catch sentences that are out of scope.
NOVEL_SHARE = 0.04
# Dev can be too small to hold one error, so the weights are drawn towards what suits most corpora.
_PRIOR_WEIGHTS, _PRIOR_STRENGTH = np.array([0.5, 1.5]), 5.0


class Novelty(tf.Module):
    """The squared Mahalanobis distance from a sentence's vector to the nearest class's mean."""

    def __init__(self, vectors: np.ndarray, labels: np.ndarray) -> None:
        super().__init__()
        classes, position = np.unique(labels, return_inverse=True)
        means = np.stack([vectors[position == index].mean(axis=0) for index in range(len(classes))])
        covariance, _ = oas(np.asarray(vectors - means[position], np.float64), assume_centered=True)
        variances, axes = np.linalg.eigh(covariance)
        whitening = axes / np.sqrt(variances + 1e-6)
        centres = means @ whitening
        # |x - c|^2 = |x|^2 + |c|^2 - 2 x.c, so that all the centres take one matmul.
        self._whitening = tf.Variable(whitening, dtype=tf.float32)
        self._kernel = tf.Variable(2 * centres.T, dtype=tf.float32)
        self._bias = tf.Variable(np.sum(centres**2, axis=1), dtype=tf.float32)

    def __call__(self, vectors: tf.Tensor) -> tf.Tensor:
        whitened = vectors @ self._whitening
        return tf.reduce_sum(whitened * whitened, 1) + tf.reduce_min(self._bias - whitened @ self._kernel, 1)


@dataclass(frozen=True)
class Decision:
    ngram_model: NgramModel | None
    novelty: Novelty
    network_weight: float
    ngram_weight: float
    novelty_limit: float

    def __call__(
        self, network: dict[str, tf.Tensor], heard: MergedList, requests: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor]:
        logits = self.network_weight * network["pairs"]
        if self.ngram_model:
            logits += self.ngram_weight * self.ngram_model(ngrams_of(heard), requests)
        probabilities = tf.nn.softmax(logits)
        wordless = tf.math.unsorted_segment_max(heard.row, heard.row, requests) < 0
        novel = self.novelty(network["sentence"]) > self.novelty_limit
        return probabilities, wordless | novel | (tf.reduce_max(probabilities, axis=1) < ABSTAIN_UNDER)


def fit_weights(network_scores: np.ndarray, ngram_scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The weights of the two scores that make the labels likeliest, which also calibrates the confidence."""
    scores = np.stack([network_scores, ngram_scores], axis=-1)

    def loss(log_weights: np.ndarray) -> float:
        likelihood = special.log_softmax(scores @ np.exp(log_weights), axis=1)[np.arange(len(labels)), labels].sum()
        return _PRIOR_STRENGTH * np.sum((log_weights - np.log(_PRIOR_WEIGHTS)) ** 2) - likelihood

    return np.exp(optimize.minimize(loss, np.log(_PRIOR_WEIGHTS), method="L-BFGS-B", bounds=[(-6, 4)] * 2).x)
