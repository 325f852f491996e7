"""A linear model over word and character n-grams, whose scores are added to the network's.

A misheard word often keeps most of its letters, while its word pieces change altogether.
"""

from typing import NamedTuple

import numpy as np
import tensorflow as tf
from scipy import sparse
from sklearn.svm import LinearSVC

from .nbest import Heard

# Words and word pairs hash into the first half of the buckets, and character n-grams into the second.
_HALF = 1 << 19
_MOST_WEIGHTS = 6_000_000


class Ngrams(NamedTuple):
    """Flat lists over a batch of requests."""

    bucket: tf.Tensor
    row: tf.Tensor
    weight: tf.Tensor


def ngrams_of(heard: Heard) -> Ngrams:
    """A word of a lower hypothesis counts for less, by its support."""
    weight = tf.where(heard.extra, tf.sqrt(heard.support), 1.0)
    words = tf.range(tf.size(heard.word))
    pairs = tf.cast(tf.where((heard.row[1:] == heard.row[:-1]) & ~heard.extra[1:])[:, 0], tf.int32)
    of_words = tf.concat([heard.word, tf.gather(heard.word, pairs) + " " + tf.gather(heard.word, pairs + 1)], axis=0)
    of_letters = tf.strings.ngrams(tf.strings.unicode_split("<" + heard.word + ">", "UTF-8"), [2, 3, 4, 5], "")
    hashed = [tf.strings.to_hash_bucket_fast(ngrams, _HALF) for ngrams in (of_words, of_letters.values)]
    origin = tf.concat([words, pairs, tf.cast(of_letters.value_rowids(), tf.int32)], axis=0)
    return Ngrams(tf.concat([hashed[0], _HALF + hashed[1]], 0), tf.gather(heard.row, origin), tf.gather(weight, origin))


class NgramModel(tf.Module):
    """TF-IDF and a linear support vector machine, fitted when it is made."""

    def __init__(self, ngrams: Ngrams, labels: np.ndarray, classes: int) -> None:
        super().__init__()
        bucket, row = np.asarray(ngrams.bucket), np.asarray(ngrams.row)
        present = sparse.csr_array((np.ones(len(row), bool), (row, bucket)), (len(labels), 2 * _HALF))
        texts_with = np.bincount(present.indices, minlength=2 * _HALF)
        kept = np.argsort(-texts_with, kind="stable")[: min((texts_with > 1).sum(), _MOST_WEIGHTS // classes)]
        # Column 0 takes every other bucket, and weighs nothing.
        columns = np.zeros(2 * _HALF, np.int32)
        columns[kept] = 1 + np.arange(len(kept))
        rarity = np.concatenate([[0], 1 + np.log((1 + len(labels)) / (1 + texts_with[kept]))])
        self._columns, self._rarity = tf.Variable(columns), tf.Variable(rarity, dtype=tf.float32)

        column, values = self._tf_idf(ngrams, len(labels))
        features = sparse.csr_matrix((values.numpy(), (row, column.numpy())), (len(labels), len(rarity)))
        kernel, bias = np.zeros((len(rarity), classes), np.float32), np.full(classes, -1, np.float32)
        if len(seen := np.unique(labels)) > 1:
            machine = LinearSVC(C=0.3, tol=0.01, dual=True, random_state=0).fit(features, labels)
            signs = np.array([-1, 1]) if len(seen) == 2 else 1  # two classes get one set of weights
            kernel[:, seen], bias[seen] = machine.coef_.T * signs, machine.intercept_ * signs
        self._kernel, self._bias = tf.Variable(kernel), tf.Variable(bias)

    def __call__(self, ngrams: Ngrams, requests: tf.Tensor | int) -> tf.Tensor:
        column, values = self._tf_idf(ngrams, requests)
        terms = tf.gather(self._kernel, column) * values[:, None]
        return tf.math.unsorted_segment_sum(terms, ngrams.row, requests) + self._bias

    def _tf_idf(self, ngrams: Ngrams, requests: tf.Tensor | int) -> tuple[tf.Tensor, tf.Tensor]:
        """A request's word n-grams are scaled to length 1, and so are its character n-grams."""
        column = tf.gather(self._columns, ngrams.bucket)
        values = ngrams.weight * tf.gather(self._rarity, column)
        block = 2 * ngrams.row + tf.cast(ngrams.bucket >= _HALF, tf.int32)
        lengths = tf.sqrt(tf.math.unsorted_segment_sum(values**2, block, 2 * requests))
        return column, tf.math.divide_no_nan(values, tf.gather(lengths, block))
