"""`misheard evaluate` on unlabelled logs."""

from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from ...evaluation.headline import listed
from ...evaluation.outcomes import read_outcomes
from ...evaluation.releases.advice import Adviser, learnt_releases
from ...evaluation.releases.comparison import SIGNIFICANCE
from ...evaluation.releases.drift import CONFIDENCE, Drift, Profile, one_view_per_row, without_copies
from ...evaluation.releases.drift_headline import drift_headline
from ...evaluation.slicing import CONFIDENCE_BANDS
from ...schema.answer import Answer
from ...schema.corpus.rows import TRANSCRIPT
from ...schema.corpus.splits import TRAIN
from ...schema.errors import InputError
from ...schema.request import Request
from ...schema.text.words import words
from ...serving.runtime.local_model import LocalModel
from ..last_training import LastTraining
from ..report import charts
from ..report.canvas import GREY, PALETTE
from ..report.page import render
from .folder import EvaluationFolder
from .job import Conclusion, EvaluationJob


def conclude(job: EvaluationJob, turns: list[dict[str, Request]], folder: EvaluationFolder) -> Conclusion:
    counts = Counter(release for turn in turns for release in turn)
    remarks = [f"Requests read: {listed([f'{count:,} of {name}' for name, count in sorted(counts.items())])}."]
    # Against the test split, how often a thing is said is the very question, so copies stay.
    if job.releases and len(distinct := without_copies(turns)) < len(turns):
        remarks.append(f"Lines that repeat another, and so are not counted again: {len(turns) - len(distinct):,}.")
        turns = distinct
    logs = {name: [turn[name] for turn in turns if name in turn] for name in job.releases or sorted(counts)}
    drifts = _drifts(job, logs)
    headline = drift_headline(drifts, Adviser(job.card))
    facts = [*remarks, "A new word is one that the last training's transcripts lack."]
    render(folder.path, "drift.html", headline, job.subject, facts, {"sections": list(map(_section, drifts))})
    worse = bool(job.releases) and drifts[0].abstains_more
    return Conclusion(folder, headline, remarks, {"drift": list(map(_figures, drifts))}, worse)


def _drifts(job: EvaluationJob, logs: dict[str, list[Request]]) -> list[Drift]:
    model, language = LocalModel(job.model_dir), job.card.language
    known: set[str] = set()
    tested: dict[str, dict[int, tuple[Request, Answer]]] = {}  # by view and line
    # The stages are safe to delete, and the logs are then only described.
    with suppress(InputError):
        training = LastTraining.of(job.run)
        known = {word for text in training.transcripts().get(TRAIN, []) for word in words(text, language)}
        if not job.releases and (role := job.role_in(training.result)):
            for outcome in read_outcomes(training.evaluation):
                view = outcome.view
                tested.setdefault(view.name, {})[view.line] = view.request, outcome.answers[role]

    now = [
        Profile.of(name, list(zip(sent, model.answer(sent), strict=True)), known, language)
        for name, sent in logs.items()
    ]
    if job.releases:
        return [Drift.between(now[0], now[1], SIGNIFICANCE)]
    drifts, learnt = [], [release for release in learnt_releases(job.card) if release in tested]
    for each in now:
        views = [each.name] if each.name in learnt else learnt or [TRANSCRIPT]
        answered = one_view_per_row([tested.get(view, {}) for view in views])
        before = Profile.of(f"the test split ({', '.join(views)})", answered, known, language) if answered else None
        drifts.append(Drift.between(each, before, SIGNIFICANCE / len(now)))
    return drifts


def _section(drift: Drift) -> tuple[Drift, list[Any], dict[str, str]]:
    colours = {profile.name: GREY for profile in drift.profiles} | {drift.now.name: PALETTE[0]}
    bands = {
        profile.name: {band: profile.share(CONFIDENCE, band) for band in CONFIDENCE_BANDS}
        for profile in drift.profiles
        if CONFIDENCE in profile.counts
    }
    return drift, [charts.shares("Requests by the recogniser's confidence", bands, colours)] if bands else [], colours


def _figures(drift: Drift) -> dict[str, Any]:
    def counted(profile: Profile) -> dict[str, Any]:
        return {name: value for name, value in vars(profile).items() if name != "unknown_words"}

    return {
        "now": counted(drift.now),
        "before": drift.before and counted(drift.before),
        "signals": [asdict(signal) for signal in drift.signals],
        "new_words": drift.new_words,
    }
