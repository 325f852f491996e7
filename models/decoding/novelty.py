"""How far a sentence lies from everything that the model was trained on."""

import numpy as np
import tensorflow as tf
from sklearn.covariance import oas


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
