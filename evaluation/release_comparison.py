"""Whether the model does worse on one ASR release than on another."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from .cases import Case, error_figures
from .significance import Rate, holm, sign_flip_p_value


@dataclass(frozen=True)
class Difference:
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
    differences: list[Difference]
    worse: bool
    # The new release's extra errors by domain, or by intent where there are no domains. Most first.
    behind_it: dict[str, int]


def compare_releases(new: Sequence[Case], old: Sequence[Case], significance: float) -> ReleaseComparison:
    """Paired when both heard most of the rows of either; otherwise by each one's gap to its own transcripts."""
    shared = {case.line for case in new} & {case.line for case in old}
    paired, unpaired = 2 * len(shared) > min(len(new), len(old)), len(new) + len(old) - 2 * len(shared)
    if paired:
        new, old = ([case for case in cases if case.line in shared] for cases in (new, old))
    figures = error_figures([*new, *old])
    tests = [(_paired if paired else _by_gaps)(new, old, figure) for figure in figures]
    p_values = holm([p_value for _, p_value in tests])
    return ReleaseComparison(
        new=new[0].outcome.view.name,
        old=old[0].outcome.view.name,
        paired=paired,
        new_rows=len(new),
        old_rows=len(old),
        unpaired_rows=unpaired if paired else 0,
        differences=[
            Difference(figure, rate.points, *rate.interval, p_value)
            for figure, (rate, _), p_value in zip(figures, tests, p_values, strict=True)
        ],
        worse=min(p_values) < significance,
        behind_it=_extra_errors(new, old),
    )


def worse_than_transcripts(releases: dict[str, list[Case]], significance: float) -> list[str]:
    p_values = holm([sign_flip_p_value(case.gap() for case in cases) for cases in releases.values()])
    return [release for release, p_value in zip(releases, p_values, strict=True) if p_value < significance]


def gap_rate(cases: Sequence[Case], figure: str) -> Rate:
    return Rate.of([case.gap(figure) for case in cases], [case.chances(figure) for case in cases])


def _paired(new: Sequence[Case], old: Sequence[Case], figure: str) -> tuple[Rate, float]:
    old_errors = {case.line: case.errors(figure) for case in old}
    differences = [case.errors(figure) - old_errors[case.line] for case in new]
    return Rate.of(differences, [case.chances(figure) for case in new]), sign_flip_p_value(differences)


def _by_gaps(new: Sequence[Case], old: Sequence[Case], figure: str) -> tuple[Rate, float]:
    new_gap, old_gap, pooled = (gap_rate(cases, figure) for cases in (new, old, [*new, *old]))
    new_chances, old_chances = (sum(case.chances(figure) for case in cases) for cases in (new, old))
    # A small sample that happens to have few errors also seems to vary little. The pooled spread is not misled.
    if_equal = pooled.spread * (new_chances + old_chances) / math.sqrt(new_chances * old_chances)
    difference = Rate(new_gap.points - old_gap.points, max(math.hypot(new_gap.spread, old_gap.spread), if_equal))
    return difference, difference.p_value


def _extra_errors(new: Sequence[Case], old: Sequence[Case]) -> dict[str, int]:
    """The new gap, less what the old gap would have been on as many rows. On the same rows, that is new less old."""
    (new_gaps, new_chances), (old_gaps, old_chances) = _totals(new), _totals(old)
    extra = {}
    for name, chances in new_chances.items():
        usual = old_gaps[name] / old_chances[name] if old_chances[name] else old_gaps.total() / old_chances.total()
        extra[name] = round(new_gaps[name] - usual * chances)
    return {name: count for name, count in sorted(extra.items(), key=lambda item: (-item[1], item[0])) if count > 0}


def _totals(cases: Sequence[Case]) -> tuple[Counter[str], Counter[str]]:
    gaps: Counter[str] = Counter()
    chances: Counter[str] = Counter()
    for case in cases:
        name = case.utterance.domain or case.utterance.intent
        gaps[name] += case.gap()
        chances[name] += case.chances()
    return gaps, chances
