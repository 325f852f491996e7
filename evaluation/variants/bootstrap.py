"""Relative changes between models, with intervals from resampling the same clusters of test rows for both."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse, stats

from ..measures import FDCER, INTENT_ERROR, SEMER, chances, fdcer
from ..outcomes import CANDIDATE, Outcome

COMPARED_FIGURES = (SEMER, FDCER, INTENT_ERROR)


@dataclass(frozen=True)
class Change:
    """In percent: the figure itself, and how far it is from the baseline's, as a share of that. Lower is better."""

    figure: float
    relative: float
    low: float
    high: float


class ClusterTotals:
    """One model's errors on one view, summed by cluster, so that any weighting of the clusters can be applied."""

    def __init__(
        self, outcomes: Iterable[Outcome], clusters: Mapping[int, int], domains: Sequence[str], only: str | None = None
    ) -> None:
        """With `only`, the figures are that domain's. Its F1 still counts the other rows that were taken for it."""
        places = {domain: place for place, domain in enumerate([only] if only else domains)}
        cells: list[tuple[int, int, int]] = []
        for outcome in outcomes:
            utterance, score = outcome.view.utterance, outcome.scores[CANDIDATE]
            true, answered, amounts = utterance.domain, outcome.answers[CANDIDATE].domain, {}
            if only in (None, true):
                pairs = ((score.errors(figure), chances(utterance, figure)) for figure in (SEMER, INTENT_ERROR))
                amounts = dict(enumerate(amount for pair in pairs for amount in pair))
            for block, domain in enumerate([true, answered, true if true == answered else None] if true else []):
                if domain in places:
                    amounts[4 + block * len(places) + places[domain]] = 1
            cells += ((clusters[outcome.view.line], column, amount) for column, amount in amounts.items())
        cluster, column, amount = np.array(cells, int).reshape(-1, 3).T
        self.clusters = max(clusters.values()) + 1
        self._sums = sparse.csr_array((amount, (cluster, column)), (self.clusters, 4 + 3 * len(places)))

    def figures(self, weights: np.ndarray) -> np.ndarray:
        """COMPARED_FIGURES in percent, for one weighting of the clusters. NaN where there is nothing to measure."""
        sums = weights @ self._sums
        with np.errstate(invalid="ignore"):
            return 100 * np.array([sums[0] / sums[1], fdcer(*np.split(sums[4:], 3)), sums[2] / sums[3]])


def changes(seeds: Sequence[ClusterTotals], baseline: Sequence[ClusterTotals]) -> dict[str, Change]:
    """Of each figure's mean over the seeds. The 95% interval is the difference's, over the baseline's figure."""
    every_cluster = np.arange(seeds[0].clusters)

    def means(drawn: np.ndarray) -> list[np.ndarray]:
        weights = np.bincount(drawn, minlength=len(every_cluster))
        return [np.mean([totals.figures(weights) for totals in side], axis=0) for side in (seeds, baseline)]

    def difference(drawn: np.ndarray) -> np.ndarray:
        return np.nan_to_num(np.subtract(*means(drawn)))  # a resample may have no row of a domain

    own, base = means(every_cluster)
    low = high = own - base
    if seeds is not baseline and len(every_cluster) > 1:
        resampled = stats.bootstrap(
            (every_cluster,), difference, n_resamples=1000, batch=50, method="percentile", rng=0
        )
        low, high = resampled.confidence_interval
    ends = np.array([own - base, low, high])
    with np.errstate(divide="ignore", invalid="ignore"):
        relative = np.where(ends == 0, 0, 100 * ends / base)
    return {
        name: Change(float(value), *map(float, interval))
        for name, value, interval in zip(COMPARED_FIGURES, own, relative.T, strict=True)
        if not np.isnan(value)
    }
