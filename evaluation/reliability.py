"""How far the model's confidence can be trusted, and what abstaining buys."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .cases import Case
from .measures import INTENT_ERROR

_BINS = 10


@dataclass(frozen=True)
class Reliability:
    """Of the intent, all in percent."""

    bins: list[tuple[float, float, int]]  # mean confidence, right answers, and how many answers
    calibration_error: float
    abstained: float
    error_when_answering: float | None  # None if it never answers
    # The error among the rest, after abstaining on more and more of the least confident answers.
    trade_off: list[tuple[float, float]]

    @classmethod
    def of(cls, cases: Sequence[Case]) -> "Reliability":
        confidence = np.array([case.answer.confidence for case in cases])
        wrong = 100 * np.array([case.errors(INTENT_ERROR) for case in cases])
        answered = ~np.array([case.answer.abstain for case in cases])

        bin_of = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
        members = (bin_of == index for index in np.unique(bin_of))
        bins = [(100 * float(confidence[m].mean()), 100 - float(wrong[m].mean()), int(m.sum())) for m in members]
        by_confidence = wrong[np.argsort(confidence, kind="stable")]
        dropped = sorted({len(cases) * percent // 100 for percent in range(100)})
        return cls(
            bins=bins,
            calibration_error=sum(abs(mean - right) * count for mean, right, count in bins) / len(cases),
            abstained=100 * float((~answered).mean()),
            error_when_answering=float(wrong[answered].mean()) if answered.any() else None,
            trade_off=[(100 * count / len(cases), float(by_confidence[count:].mean())) for count in dropped],
        )
