"""A study's results, as the paper gives them: relative changes against a baseline, and a verdict."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...schema.corpus.rows import TRANSCRIPT
from ..clusters import clusters_of
from ..measures import Score
from ..outcomes import CANDIDATE, View, read_outcomes
from ..success import Success
from .bootstrap import Change, ClusterTotals, changes

type _Slice = tuple[str | None, str]  # a domain or all, and a view


@dataclass(frozen=True)
class VariantFigures:
    variant: str
    domain: str | None
    view: str
    changes: dict[str, Change]


@dataclass(frozen=True)
class StudyResults:
    rows: list[VariantFigures]
    baselines: dict[str, str]
    verdicts: dict[str, Success]
    test_rows: int

    @classmethod
    def of(
        cls, evaluations: Mapping[str, Sequence[Path]], baselines: dict[str, str], by_domain: bool, language: str
    ) -> "StudyResults":
        """`evaluations` has each variant's, one a seed. All are of the same test rows."""
        clusters = clusters_of((each.view for each in read_outcomes(next(iter(evaluations.values()))[0])), language)
        totals = {name: _totals(seeds, clusters, by_domain) for name, seeds in evaluations.items()}
        rows = [
            VariantFigures(name, *part, changes(seeds, totals[baselines[name]][part]))
            for name, own in totals.items()
            for part, seeds in own.items()
            if part in totals[baselines[name]]
        ]
        rows.sort(key=lambda row: (row.domain or "", list(totals).index(row.variant), row.view != TRANSCRIPT, row.view))
        verdicts = {
            name: Success.of(_paired_scores(seeds, evaluations[baselines[name]]), clusters)
            for name, seeds in evaluations.items()
            if baselines[name] != name
        }
        return cls(rows, baselines, verdicts, len(clusters))


def _totals(seeds: Sequence[Path], clusters: Mapping[int, int], by_domain: bool) -> dict[_Slice, list[ClusterTotals]]:
    totals: dict[_Slice, list[ClusterTotals]] = {}
    for evaluation in seeds:
        outcomes = list(read_outcomes(evaluation))
        for view in {outcome.view.name for outcome in outcomes}:
            of_view = [outcome for outcome in outcomes if outcome.view.name == view]
            domains = sorted({outcome.view.utterance.domain or "" for outcome in of_view} - {""})
            for domain in [None, *domains] if by_domain else [None]:
                totals.setdefault((domain, view), []).append(ClusterTotals(of_view, clusters, domains, domain))
    return totals


def _paired_scores(seeds: Sequence[Path], baseline: Sequence[Path]) -> Iterator[tuple[View, Score, Score]]:
    for own, other in zip(seeds, baseline, strict=True):
        scores = {(each.view.line, each.view.name): each.scores[CANDIDATE] for each in read_outcomes(other)}
        for outcome in read_outcomes(own):
            if score := scores.get((outcome.view.line, outcome.view.name)):
                yield outcome.view, outcome.scores[CANDIDATE], score
