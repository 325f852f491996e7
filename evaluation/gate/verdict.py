"""Puts the rules together."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ...schema.corpus.rows import TRANSCRIPT
from ...schema.settings import GateLimits
from ..clusters import clusters_of
from ..outcomes import CANDIDATE, SERVED, Outcome
from ..significance import ENOUGH_ROWS
from ..success import Success
from .floors import floor_faults, floor_name
from .label_changes import LabelChanges
from .lost_labels import LabelRecall
from .regressions import PairedErrors, PairedTest


@dataclass(frozen=True)
class Verdict:
    passed: bool
    reason: str
    comparisons: list[PairedTest] = field(default_factory=list)  # with the served model
    too_small: list[str] = field(default_factory=list)  # views
    # `Success.met`, under the name that stored results have. None with nothing to compare.
    meets_papers_test: bool | None = None
    # The baselines that the candidate has not matched. If it is pushed, the next one is held to these too.
    still_ahead: list[str] = field(default_factory=list)


def judge(
    outcomes: Iterable[Outcome], limits: GateLimits, changes: LabelChanges | None = None, language: str = "en"
) -> Verdict:
    """Each model in `outcomes` but the candidate is a baseline: the served model, or an earlier version."""
    changes = changes or LabelChanges({}, {})
    judged = sorted(changes.applied_to(outcomes, language), key=lambda outcome: outcome.view.line)
    if not judged:
        return Verdict(False, "no test row is left to judge by: a model was trained on every one")
    clusters = clusters_of((outcome.view for outcome in judged), language)
    earlier = sorted({model for outcome in judged for model in outcome.answers} - {CANDIDATE, SERVED})
    baselines = [SERVED, *earlier] if SERVED in judged[0].answers else []
    errors = {baseline: PairedErrors(judged, clusters, baseline, limits) for baseline in baselines}
    recall = {baseline: LabelRecall(judged, clusters, baseline, language) for baseline in baselines}

    losses = ([*recall[baseline].faults(limits), *errors[baseline].faults()] for baseline in baselines)
    # What is worse than the served model is mostly worse than earlier ones too, and is said once.
    faults = [*changes.faults(), *floor_faults(judged, language), *next(filter(None, losses), [])]
    rows = Counter(outcome.view.name for outcome in judged)
    success = None
    if baselines and set(rows) != {TRANSCRIPT}:
        success = Success.of(((it.view, it.scores[CANDIDATE], it.scores[SERVED]) for it in judged), clusters).met
    return Verdict(
        passed=not faults,
        reason="; ".join([*(faults or [_reason_for_passing(judged, baselines)]), *changes.remarks()]),
        comparisons=errors[SERVED].comparisons if baselines else [],
        too_small=sorted(view for view, count in rows.items() if count < ENOUGH_ROWS),
        meets_papers_test=success,
        still_ahead=sorted({*_leader(errors), *_leader(recall)}),
    )


def _reason_for_passing(judged: Sequence[Outcome], baselines: list[str]) -> str:
    if not baselines:
        return f"it is the first model, and it beats {floor_name(judged)}"
    return f"it is no worse than {' or '.join(['the served model', *baselines[1:]])}, on transcripts or on any release"


def _leader(by_baseline: dict[str, PairedErrors] | dict[str, LabelRecall]) -> list[str]:
    """The one furthest ahead of the candidate, if any is ahead. Even a small lead counts, as small ones add up."""
    leads = {baseline: lead for baseline, each in by_baseline.items() if (lead := each.lead()) > 0}
    return [max(leads, key=leads.__getitem__)] if leads else []
