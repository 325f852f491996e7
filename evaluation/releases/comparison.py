"""Whether the model does worse on one ASR release than on another."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from scipy import stats

from ..cases import Case, error_figures
from ..measures import SEMER, chances
from ..samples import Rate, Sample
from ..significance import holm, sign_flip_p_value

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class FigureDifference:
    """In points of the figure; positive is worse on the new release."""

    figure: str
    points: float
    low: float
    high: float
    p_worse: float  # corrected for the number of figures


@dataclass(frozen=True)
class ReleaseComparison:
    new: str
    old: str
    paired: bool
    new_rows: int
    old_rows: int
    unpaired_rows: int  # heard by only one of the two, and so not in a paired comparison
    differences: list[FigureDifference]
    worse: bool
    # The new release's extra errors by domain, or by intent where there are no domains. Most first.
    behind_it: dict[str, int]


def compare_releases(new: Sample, old: Sample) -> ReleaseComparison:
    """Paired when both heard most of the rows of either; otherwise by each one's gap to its own transcripts."""
    shared = {case.line for case in new.cases} & {case.line for case in old.cases}
    paired = 2 * len(shared) > min(len(new.cases), len(old.cases))
    unpaired = len(new.cases) + len(old.cases) - 2 * len(shared) if paired else 0
    if paired:
        new, old = (sample.where(lambda case: case.line in shared) for sample in (new, old))
    figures = error_figures([*new.cases, *old.cases])
    tests = [(_paired if paired else _by_gaps)(new, old, figure) for figure in figures]
    p_values = holm([p_value for _, p_value in tests])
    return ReleaseComparison(
        new=new.name,
        old=old.name,
        paired=paired,
        new_rows=len(new.cases),
        old_rows=len(old.cases),
        unpaired_rows=unpaired,
        differences=[
            FigureDifference(figure, *rate.estimate, p_value)
            for figure, (rate, _), p_value in zip(figures, tests, p_values, strict=True)
        ],
        worse=min(p_values) < SIGNIFICANCE,
        behind_it=_extra_errors(new.cases, old.cases),
    )


def worse_than_transcripts(releases: Sequence[Sample]) -> list[str]:
    p_values = holm([sign_flip_p_value(release.sums(Case.gap)) for release in releases])
    return [release.name for release, p_value in zip(releases, p_values, strict=True) if p_value < SIGNIFICANCE]


def _paired(new: Sample, old: Sample, figure: str) -> tuple[Rate, float]:
    old_errors = {case.line: case.errors(figure) for case in old.cases}

    def difference(case: Case) -> int:
        return case.errors(figure) - old_errors[case.line]

    return new.rate(difference, figure), sign_flip_p_value(new.sums(difference))


def _by_gaps(new: Sample, old: Sample, figure: str) -> tuple[Rate, float]:
    new_gap, old_gap = new.gap(figure), old.gap(figure)
    new_size, old_size = (len(sample.sums(Case.gap)) for sample in (new, old))
    # A small sample that happens to have few errors also seems to vary little. The pooled variance is not misled.
    pooled = (new_gap.standard_error * new_size) ** 2 + (old_gap.standard_error * old_size) ** 2
    standard_error = max(
        math.hypot(new_gap.standard_error, old_gap.standard_error), math.sqrt(pooled / (new_size * old_size))
    )
    points = new_gap.points - old_gap.points
    return Rate(points, standard_error), float(stats.norm.sf(points / standard_error))


def _extra_errors(new: Sequence[Case], old: Sequence[Case]) -> dict[str, int]:
    """The new gap, less what the old gap would have been on as many rows. On the same rows, that is new less old."""
    (new_gaps, new_chances), (old_gaps, old_chances) = _totals(new), _totals(old)
    extra = {}
    for name, out_of in new_chances.items():
        usual = old_gaps[name] / old_chances[name] if old_chances[name] else old_gaps.total() / old_chances.total()
        extra[name] = round(new_gaps[name] - usual * out_of)
    return {name: count for name, count in sorted(extra.items(), key=lambda item: (-item[1], item[0])) if count > 0}


def _totals(cases: Sequence[Case]) -> tuple[Counter[str], Counter[str]]:
    gaps, out_of = Counter[str](), Counter[str]()
    for case in cases:
        name = case.utterance.domain or case.utterance.intent
        gaps[name] += case.gap()
        out_of[name] += chances(case.utterance, SEMER)
    return gaps, out_of
