"""A study's results, as the paper gives them: relative changes against a baseline, and a verdict."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..schema.corpus.rows import TRANSCRIPT
from .bootstrap import Answers, Change, change, resampled
from .measures import INTENT_ERROR, SEMER
from .outcomes import Outcome, read_outcomes

_ALL_RELEASES = "\n"  # no release has this name

Figures = dict[str, np.ndarray]
Part = tuple[str | None, str]  # a domain or all, and a view


@dataclass(frozen=True)
class Row:
    variant: str
    domain: str | None
    view: str
    changes: dict[str, Change]


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    baselines: dict[str, str]
    verdicts: dict[str, str]
    test_rows: int

    @classmethod
    def of(cls, evaluations: Mapping[str, Sequence[Path]], baselines: dict[str, str], by_domain: bool) -> "Table":
        """`evaluations` has each variant's, one a seed. All are of the same test rows."""
        first = list(read_outcomes(next(iter(evaluations.values()))[0]))
        lines = {line: place for place, line in enumerate(sorted({outcome.view.line for outcome in first}))}
        domains = sorted({outcome.view.utterance.domain or "" for outcome in first} - {""})
        figures = {name: _figures(seeds, lines, domains, by_domain) for name, seeds in evaluations.items()}

        rows: list[Row] = []
        verdicts = {}
        for name, own in figures.items():
            base = figures[baselines[name]]
            changes = {
                part: {figure: change(x, base[part][figure]) for figure, x in own[part].items() if not np.isnan(x[0])}
                for part in own
                if part in base
            }
            rows += (Row(name, *part, each) for part, each in changes.items() if part[1] != _ALL_RELEASES)
            if baselines[name] != name:
                verdicts[name] = verdict(changes.get((None, TRANSCRIPT), {}), changes.get((None, _ALL_RELEASES)))
        rows.sort(
            key=lambda row: (row.domain or "", list(figures).index(row.variant), row.view != TRANSCRIPT, row.view)
        )
        return cls(rows, baselines, verdicts, len(lines))


def verdict(on_transcripts: Mapping[str, Change], on_asr: Mapping[str, Change] | None) -> str:
    """The paper's test. Better is by SemER over all releases; worse is by SemER or by intent error."""
    worse = any(each.low > 0 for figure, each in on_transcripts.items() if figure in (SEMER, INTENT_ERROR))
    better = on_asr is not None and on_asr[SEMER].high < 0
    asr = "significantly better on ASR" if better else "not significantly better on ASR"
    return (
        f"{'met' if better and not worse else 'not met'}: {asr}, and {'worse' if worse else 'no worse'} on transcripts"
    )


def _figures(seeds: Sequence[Path], lines: dict[int, int], domains: list[str], by_domain: bool) -> dict[Part, Figures]:
    answers: dict[Part, list[Answers]] = defaultdict(list)
    for evaluation in seeds:
        parts: dict[Part, list[Outcome]] = defaultdict(list)
        for outcome in read_outcomes(evaluation):
            view = outcome.view.name
            parts[None, view].append(outcome)
            if view != TRANSCRIPT:
                parts[None, _ALL_RELEASES].append(outcome)
            if by_domain and (domain := outcome.view.utterance.domain):
                parts[domain, view].append(outcome)
        for domain, view in list(parts):
            # A domain's F1 counts the other domains' rows that were taken for it.
            answers[domain, view].append(Answers(parts[None, view], lines, domains, domain))
    return {part: resampled(each, len(lines)) for part, each in answers.items()}
