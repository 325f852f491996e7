"""From the network's outputs to a probability for each (domain, intent) pair, and whether to abstain."""

from dataclasses import dataclass

import numpy as np
import tensorflow as tf
from scipy import optimize, special

from ..inputs.nbest import MergedList
from .ngrams import NgramModel, ngrams_of
from .novelty import Novelty

ABSTAIN_UNDER = 0.5  # where the answer is likelier wrong than right
# The share of dev's right answers that are given up to catch sentences that are out of scope.
NOVEL_SHARE = 0.04
# Dev can be too small to hold one error, so the weights are drawn towards what suits most corpora.
_PRIOR_WEIGHTS, _PRIOR_STRENGTH = np.array([0.5, 1.5]), 5.0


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
