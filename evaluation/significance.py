"""Whether a difference in errors is more than chance."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy import signal, stats

# Under this many rows, the 95% interval of an error rate near 15% is wider than 5 points either way.
ENOUGH_ROWS = 200
_LEAST_IN_A_CLASS = 10  # under which the chi-squared test is unreliable


def sign_flip_p_value(differences: Iterable[int], allowance: float = 0) -> float:
    """One-sided p-value that paired differences sum to at least what they do, were each sign a coin toss.

    Exact. On differences of 0 and ±1 it is McNemar's test. `allowance` is first taken off their sum.
    """
    counts = Counter(differences)
    positive_total = sum(size * count for size, count in counts.items() if size > 0)
    least = max(0, positive_total - int(allowance / 2))  # turning a sign moves the sum by twice its size
    distribution = np.ones(1)  # of the total of the differences that come up positive
    for size in sorted({abs(difference) for difference in counts} - {0}):
        count = counts[size] + counts[-size]
        of_this_size = np.zeros(size * count + 1)
        of_this_size[::size] = stats.binom.pmf(np.arange(count + 1), count, 0.5)
        distribution = signal.convolve(distribution, of_this_size)
    return float(np.clip(distribution[least:].sum(), 0, 1))


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, corrected for how many there are."""
    corrected, highest = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(np.argsort(p_values)):
        corrected[index] = highest = min(1.0, max(highest, (len(p_values) - rank) * p_values[index]))
    return corrected


def guessing_p_value(labels: Sequence[str], answers: Sequence[str]) -> float:
    """One-sided p-value of getting as many right by drawing from the same answers, without reading the text."""
    # SciPy's `poisson_binom` is this distribution, but takes time in the square of the number of rows.
    given, distribution = Counter(answers), np.ones(1)  # of the number right
    for label, count in Counter(labels).items():
        by_luck = stats.binom.pmf(np.arange(count + 1), count, given[label] / len(labels))
        distribution = signal.convolve(distribution, by_luck)
    right = sum(label == answer for label, answer in zip(labels, answers, strict=True))
    return float(np.clip(distribution[right:].sum(), 0, 1))


def shift_p_value(first: Mapping[str, int], second: Mapping[str, int]) -> float:
    """P-value that two samples, counted by class, have one distribution. Rare classes are pooled."""
    table = np.array([[sample.get(name, 0) for name in {*first, *second}] for sample in (first, second)])
    rare = table.sum(axis=0) < _LEAST_IN_A_CLASS
    table = np.column_stack([table[:, ~rare], table[:, rare].sum(axis=1)])
    table = table[:, table.any(axis=0)]
    if table.shape[1] < 2 or not table.any(axis=1).all():
        return 1.0
    return float((stats.fisher_exact if table.shape[1] == 2 else stats.chi2_contingency)(table).pvalue)


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def share_interval(percent: float, count: int) -> tuple[float, float]:
    """Wilson's 95% interval of a percentage of `count`."""
    low, high = stats.binomtest(round(percent * count / 100), count).proportion_ci(method="wilson")
    return 100 * float(low), 100 * float(high)
