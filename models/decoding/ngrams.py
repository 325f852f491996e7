"""A linear model over word and character n-grams, whose scores are added to the network's.

A misheard word often keeps most of its letters, while its word pieces change altogether.
"""

from typing import NamedTuple

import numpy as np
import tensorflow as tf
from scipy import sparse
from sklearn.svm import LinearSVC

from ..flat import code_points, hashed_runs
from ..inputs.nbest import MergedList

# Words and letters each hash into a block of buckets of their own.
_BLOCKS, _BUCKETS = 2, 524_287
_MAX_WEIGHTS = 6_000_000


class Ngrams(NamedTuple):
    """Flat lists over a batch of requests."""

    bucket: tf.Tensor
    row: tf.Tensor
    weight: tf.Tensor


def ngrams_of(heard: MergedList) -> Ngrams:
    """A word of a lower hypothesis counts for less, by its support."""
    weight = tf.where(heard.extra, tf.sqrt(heard.support), 1.0)
    words = tf.range(tf.size(heard.word))
    # The best hypothesis is one stretch, and each word from further down is one of its own.
    stretch = tf.where(heard.extra, 2 * words + 1, 2 * heard.row)
    word_codes = tf.cast(tf.strings.to_hash_bucket_fast(heard.word, 1 << 22), tf.int32)
    letters, letter_word = code_points("<" + heard.word + ">")
    blocks = [
        (word_codes, words, stretch, (1, 2)),
        (letters, letter_word, letter_word, (2, 3, 4, 5)),
    ]
    buckets, origins = [], []
    for block, (codes, word, within, sizes) in enumerate(blocks):
        hashes, first = hashed_runs(codes, within, sizes)
        buckets.append(hashes % _BUCKETS + block * _BUCKETS)
        origins.append(tf.gather(word, first))
    origin = tf.concat(origins, 0)
    return Ngrams(tf.cast(tf.concat(buckets, 0), tf.int32), tf.gather(heard.row, origin), tf.gather(weight, origin))


class NgramModel(tf.Module):
    """TF-IDF and a linear support vector machine, fitted when it is made."""

    def __init__(self, ngrams: Ngrams, labels: np.ndarray, classes: int) -> None:
        super().__init__()
        bucket, row = np.asarray(ngrams.bucket), np.asarray(ngrams.row)
        present = sparse.csr_array((np.ones(len(row), bool), (row, bucket)), (len(labels), _BLOCKS * _BUCKETS))
        idf = 1 + np.log((1 + len(labels)) / (1 + present.sum(axis=0)))
        kept = _most_telling(present, idf, labels)[: _MAX_WEIGHTS // classes]
        # Column 0 takes every other bucket, and weighs nothing.
        columns = np.zeros(_BLOCKS * _BUCKETS, np.int32)
        columns[kept] = 1 + np.arange(len(kept))
        self._columns, self._idf = tf.Variable(columns), tf.Variable(np.append(0, idf[kept]), dtype=tf.float32)

        column, values = self._tf_idf(ngrams, len(labels))
        features = sparse.csr_matrix((values.numpy(), (row, column.numpy())), (len(labels), 1 + len(kept)))
        kernel, bias = np.zeros((1 + len(kept), classes), np.float32), np.full(classes, -1, np.float32)
        if len(seen := np.unique(labels)) > 1:
            svm = LinearSVC(C=0.3, tol=0.01, dual=True, random_state=0).fit(features, labels)
            signs = np.array([-1, 1]) if len(seen) == 2 else 1  # two classes get one set of weights
            kernel[:, seen], bias[seen] = svm.coef_.T * signs, svm.intercept_ * signs
        self._kernel, self._bias = tf.Variable(kernel), tf.Variable(bias)

    def __call__(self, ngrams: Ngrams, requests: tf.Tensor | int) -> tf.Tensor:
        column, values = self._tf_idf(ngrams, requests)
        cells = tf.cast(tf.stack([ngrams.row, column], axis=1), tf.int64)
        features = tf.SparseTensor(cells, values, tf.cast([requests, self._kernel.shape[0]], tf.int64))
        return tf.sparse.sparse_dense_matmul(features, self._kernel) + self._bias

    def _tf_idf(self, ngrams: Ngrams, requests: tf.Tensor | int) -> tuple[tf.Tensor, tf.Tensor]:
        """A request's n-grams of each block are scaled to length 1."""
        column = tf.gather(self._columns, ngrams.bucket)
        values = ngrams.weight * tf.gather(self._idf, column)
        block = _BLOCKS * ngrams.row + ngrams.bucket // _BUCKETS
        lengths = tf.sqrt(tf.math.unsorted_segment_sum(values**2, block, _BLOCKS * requests))
        return column, tf.math.divide_no_nan(values, tf.gather(lengths, block))


def _most_telling(present: sparse.csr_array, idf: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Buckets in order. The classes take turns to name their next by TF-IDF, so a cap costs a rare one no more."""
    repeated, best_rank = present.sum(axis=0) > 1, np.full(len(idf), np.inf)
    for label in np.unique(labels):
        texts = present[labels == label]
        buckets, counts = np.unique(texts.indices, return_counts=True)
        ranked = buckets[np.argsort(-counts * idf[buckets], kind="stable")]
        ranked = ranked[repeated[ranked] | (texts.shape[0] == 1)]
        best_rank[ranked] = np.minimum(best_rank[ranked], np.arange(len(ranked)))
    return np.argsort(best_rank, kind="stable")[: np.isfinite(best_rank).sum()]
