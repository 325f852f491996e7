"""Whether a difference in errors is more than chance."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import signal, stats


def chance_of_excess(differences: Iterable[int]) -> float:
    """One-sided p-value that paired differences sum to at least what they do, were each sign a coin toss.

    Exact. On differences of 0 and ±1 it is McNemar's test.
    """
    counts = Counter(differences)
    positive_total = sum(size * count for size, count in counts.items() if size > 0)
    distribution = np.ones(1)  # of the total of the differences that come up positive
    for size in sorted({abs(difference) for difference in counts} - {0}):
        count = counts[size] + counts[-size]
        of_this_size = np.zeros(size * count + 1)
        of_this_size[::size] = stats.binom.pmf(np.arange(count + 1), count, 0.5)
        distribution = signal.convolve(distribution, of_this_size)
    return float(np.clip(distribution[positive_total:].sum(), 0, 1))


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, corrected for how many there are."""
    corrected, highest = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(np.argsort(p_values)):
        corrected[index] = highest = min(1.0, max(highest, (len(p_values) - rank) * p_values[index]))
    return corrected


def chance_of_guessing(labels: Sequence[str], answers: Sequence[str]) -> float:
    """One-sided p-value of getting as many right with the same answers, given out without reading the text."""
    given = Counter(answers)
    by_luck = sum(given[label] for label in labels) / len(labels) ** 2
    right = sum(label == answer for label, answer in zip(labels, answers, strict=True))
    return float(stats.binom.sf(right - 1, len(labels), by_luck))
