"""Logistic regression over named features, one label against the rest. Only fitting needs scikit-learn."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from .privacy import hashed

type Features = Mapping[str, float]

_LEAST_WEIGHT = 0.05  # smaller ones are not stored


@dataclass(frozen=True)
class Linear:
    """`weights` gives the weights for the hash of each feature, each after the index of its label."""

    labels: list[str]
    biases: list[float]
    weights: dict[str, list[tuple[int, float]]]

    @classmethod
    def fit(cls, examples: Iterable[tuple[Features, Collection[str]]], penalty: Literal["l1", "l2"], c: float) -> Self:
        """Each example is its features and the labels that hold for it. A greater `c` is a weaker penalty."""
        from sklearn.feature_extraction import DictVectorizer
        from sklearn.linear_model import LogisticRegression

        counts = Counter((tuple(features.items()), frozenset(labels)) for features, labels in examples)
        vectoriser = DictVectorizer()
        matrix = vectoriser.fit_transform(dict(features) for features, _ in counts)
        matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
        model = cls(sorted(set[str]().union(*(labels for _, labels in counts))), [], {})
        for index, label in enumerate(model.labels):
            holds = [label in labels for _, labels in counts]
            if all(holds):  # Laplace's rule of succession
                model.biases.append(round(math.log(counts.total() + 1), 2))
                continue
            regression = LogisticRegression(penalty, C=c, solver="liblinear", random_state=0)
            [weights] = regression.fit(matrix, holds, sample_weight=list(counts.values())).coef_
            model.biases.append(round(float(regression.intercept_[0]), 2))
            for at in np.flatnonzero(abs(weights) >= _LEAST_WEIGHT):
                feature, weight = hashed(vectoriser.feature_names_[at]), round(float(weights[at]), 2)
                model.weights.setdefault(feature, []).append((index, weight))
        return model

    def probabilities(self, features: Features) -> dict[str, float]:
        scores = list(self.biases)
        for feature, amount in features.items():
            for index, weight in self.weights.get(hashed(feature), ()):
                scores[index] += amount * weight
        # The logistic function, in a form that cannot overflow.
        return {label: (1 + math.tanh(score / 2)) / 2 for label, score in zip(self.labels, scores, strict=True)}
