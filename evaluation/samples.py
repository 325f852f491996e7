"""A view's figures with their uncertainty, which goes by clusters of rows and never by the rows themselves."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import stats

from .cases import Case
from .clusters import cluster_sums, clusters_of
from .measures import INTENT_ERROR, chances
from .outcomes import CANDIDATE
from .significance import share_interval


class Estimate(NamedTuple):
    """A figure in percent, and its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Rate:
    """Errors for each hundred chances of one."""

    points: float
    standard_error: float

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.points, *map(float, stats.norm.interval(0.95, self.points, self.standard_error)))


@dataclass(frozen=True)
class Sample:
    """Cases of one view. `clusters` gives the cluster of each one's line."""

    cases: Sequence[Case]
    clusters: Mapping[int, int]

    @property
    def name(self) -> str:
        return self.cases[0].outcome.view.name

    def where(self, wanted: Callable[[Case], bool]) -> "Sample":
        return Sample([case for case in self.cases if wanted(case)], self.clusters)

    def sums(self, value: Callable[[Case], int]) -> list[int]:
        return cluster_sums(((case.line, value(case)) for case in self.cases), self.clusters)

    def rate(self, errors: Callable[[Case], int], figure: str) -> Rate:
        sums, out_of = np.array(self.sums(errors)), np.array(self.sums(lambda case: chances(case.utterance, figure)))
        rate = sums.sum() / out_of.sum()
        # As if two more clusters had an error a row, so that a few that happen to agree don't pass for certainty.
        squares = np.square(sums - rate * out_of).sum() + 2 * (len(self.cases) / len(sums)) ** 2
        return Rate(float(100 * rate), float(100 * squares**0.5 / out_of.sum()))

    def gap(self, figure: str) -> Rate:
        """How much higher the figure is than on the transcripts of the same rows."""
        return self.rate(lambda case: case.gap(figure), figure)

    def error(self, figure: str, model: str = CANDIDATE) -> Estimate:
        value, low, high = self.rate(lambda case: case.errors(figure, model), figure).estimate
        if figure == INTENT_ERROR:
            # Wilson's interval, on Kish's effective sample size.
            effective = len(self.cases) ** 2 / sum(rows**2 for rows in self.sums(lambda _: 1))
            low, high = share_interval(value, round(effective))
        return Estimate(value, max(low, 0.0), high)


def samples_of(cases: Mapping[str, Sequence[Case]], language: str) -> dict[str, Sample]:
    """From `cases_by_view`."""
    clusters = clusters_of((case.outcome.view for view in cases.values() for case in view), language)
    return {name: Sample(view, clusters) for name, view in cases.items()}
