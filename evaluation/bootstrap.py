"""Relative changes between models, with intervals from resampling the same test rows for both."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from .measures import FDCER, INTENT_ERROR, SEMER
from .outcomes import CANDIDATE, Outcome

_RESAMPLES, _AT_A_TIME = 1_000, 50


@dataclass(frozen=True)
class Change:
    """In percent: the figure itself, and how far it is from the baseline's, as a share of that. Lower is better."""

    figure: float
    relative: float
    low: float
    high: float


class Answers:
    """One model's answers on some views, as sums that any weighting of the rows can be applied to."""

    def __init__(
        self, outcomes: Iterable[Outcome], rows: dict[int, int], domains: Sequence[str], only: str | None = None
    ) -> None:
        """`rows` numbers the test split's lines. With `only`, the figures are that domain's."""
        domains = [only] if only else domains
        places, count = {domain: place for place, domain in enumerate(domains)}, len(domains)
        cells: list[tuple[int, int, int]] = []
        for outcome in outcomes:
            utterance, score = outcome.view.utterance, outcome.scores[CANDIDATE]
            said, answered, amounts = utterance.domain, outcome.answers[CANDIDATE].domain, {}
            if only in (None, said):
                amounts = dict(enumerate([1, score.wrong_intent, 1 + len(utterance.slots), score.semantic_errors]))
            for block, domain in enumerate([said, answered, said if said == answered else None] if said else []):
                if domain in places:
                    amounts[4 + block * count + places[domain]] = 1
            cells += ((rows[outcome.view.line], column, amount) for column, amount in amounts.items())
        row, column, amount = np.array(cells, int).reshape(-1, 3).T
        self._sums = sparse.csr_array((amount, (row, column)), (len(rows), 4 + 3 * count))

    def figures(self, weights: np.ndarray) -> dict[str, np.ndarray]:
        """For each row of `weights`. NaN where there is nothing to measure."""
        sums = weights @ self._sums
        said, answered, right = np.split(sums[:, 4:], 3, axis=1)
        f1 = 2 * right / np.maximum(said + answered, 1)
        with np.errstate(invalid="ignore"):
            fdcer = 1 - f1.sum(axis=1) / (said > 0).sum(axis=1)
            return {SEMER: sums[:, 3] / sums[:, 2], FDCER: fdcer, INTENT_ERROR: sums[:, 1] / sums[:, 0]}


def resampled(seeds: Sequence[Answers], rows: int) -> dict[str, np.ndarray]:
    """Each figure's mean over the seeds: on the test split, then on each resample. Every model gets the same ones."""
    parts = [[answers.figures(weights) for answers in seeds] for weights in _weights(rows)]
    return {
        name: np.concatenate([np.mean([figures[name] for figures in part], axis=0) for part in parts])
        for name in (SEMER, FDCER, INTENT_ERROR)
    }


def change(figures: np.ndarray, baseline: np.ndarray) -> Change:
    """From two of `resampled`. The 95% interval is the difference's, over the baseline's figure on the test split."""
    differences = figures - baseline
    measured = differences[~np.isnan(differences)]
    ends = [differences[0], *np.percentile(measured[1:], [2.5, 97.5])]
    with np.errstate(divide="ignore"):
        relative, low, high = (float(100 * end / baseline[0]) if end else 0.0 for end in ends)
    return Change(float(100 * figures[0]), relative, low, high)


def _weights(rows: int) -> Iterator[np.ndarray]:
    yield np.ones((1, rows))
    random = np.random.default_rng(0)
    for _ in range(_RESAMPLES // _AT_A_TIME):
        yield np.array(
            [np.bincount(random.integers(rows, size=rows), minlength=rows) for _ in range(_AT_A_TIME)], float
        )
