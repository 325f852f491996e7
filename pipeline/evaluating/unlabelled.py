"""`misheard evaluate` on unlabelled logs."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from ...evaluation.advice import Advice, advise, learnt_releases, listed
from ...evaluation.drift import CONFIDENCE, INTENTS, NEW_WORDS, Drift, Profile
from ...evaluation.outcomes import CANDIDATE, SERVED, read_outcomes
from ...evaluation.slicing import CONFIDENCE_BANDS
from ...schema.answer import Answer
from ...schema.corpus.logs import UNNAMED_RELEASE
from ...schema.corpus.rows import TRANSCRIPT
from ...schema.corpus.splits import TRAIN
from ...schema.errors import InputError
from ...schema.request import Request
from ...schema.text.words import words
from ...serving.runtime.local_model import LocalModel
from ..last_training import LastTraining
from ..report import charts
from ..report.canvas import GREY, PALETTE
from ..report.headline import Headline
from ..report.page import render
from .folder import EvaluationFolder
from .job import SIGNIFICANCE, Conclusion, EvaluationJob

_Answered = list[tuple[Request, Answer]]
_ByLine = dict[int, tuple[Request, Answer]]
_NO_LABELS = "Without labels, a change in what people say looks the same as a change in the recogniser."


def conclude(job: EvaluationJob, logs: dict[str, list[Request]], folder: EvaluationFolder) -> Conclusion:
    drifts = _drifts(job, {name: logs[name] for name in job.releases or logs})
    headline = _headline(job, drifts)
    read = f"Requests read: {listed([f'{len(requests):,} of {name}' for name, requests in logs.items()])}."
    facts = [read, "A new word is one that the last training's transcripts lack."]
    render(folder.path, "drift.html", headline, job.subject, facts, {"sections": list(map(_section, drifts))})
    worse = bool(job.releases) and drifts[0].abstains_more
    return Conclusion(folder, headline, [read], {"drift": list(map(_figures, drifts))}, worse)


def _drifts(job: EvaluationJob, logs: dict[str, list[Request]]) -> list[Drift]:
    model, language = LocalModel(job.model_dir), job.card.language
    known: set[str] = set()
    tested: dict[str, _ByLine] = {}
    # The stages are safe to delete, and the logs are then only described.
    with suppress(InputError):
        training = LastTraining.of(job.run)
        known = {word for text in training.transcripts().get(TRAIN, []) for word in words(text, language)}
        tested = {} if job.releases else _test_answers(training, job.card.model_id)

    def profile(name: str, answered: _Answered) -> Profile:
        return Profile.of(name, answered, known, language)

    now = [profile(name, list(zip(sent, model.answer(sent), strict=True))) for name, sent in logs.items()]
    if job.releases:
        return [Drift.between(now[0], now[1], SIGNIFICANCE)]
    drifts, learnt = [], [release for release in learnt_releases(job.card) if release in tested]
    for each in now:
        views = [each.name] if each.name in learnt else learnt or [TRANSCRIPT]
        answered = once_a_row([tested.get(view, {}) for view in views])
        before = profile(f"the test split ({', '.join(views)})", answered) if answered else None
        drifts.append(Drift.between(each, before, SIGNIFICANCE / len(now)))
    return drifts


def _test_answers(training: LastTraining, model_id: str) -> dict[str, _ByLine]:
    """By view, if the model that is served took part in the last training's evaluation."""
    roles = {training.result["served_model_id"]: SERVED, training.result["model"]["model_id"]: CANDIDATE}
    tested: dict[str, _ByLine] = {}
    for outcome in read_outcomes(training.evaluation) if model_id in roles else ():
        view = outcome.view
        tested.setdefault(view.name, {})[view.line] = view.request, outcome.answers[roles[model_id]]
    return tested


def once_a_row(views: list[_ByLine]) -> _Answered:
    """The views take turns. A row's several hearings would pass for independent evidence of what people say."""
    lines = sorted({line for view in views for line in view})
    hearings = ([view[line] for view in views if line in view] for line in lines)
    return [heard[turn % len(heard)] for turn, heard in enumerate(hearings)]


def _headline(job: EvaluationJob, drifts: list[Drift]) -> Headline:
    if not any(drift.before for drift in drifts):
        reason = "The run folder no longer holds the served model's answers on its test split."
        advice = Advice(False, "Name two releases of the logs with --release and --against.")
        return Headline("mixed", "Nothing to compare with", reason, [], advice)
    if not (moved := [drift for drift in drifts if drift.drifted]):
        pairs = [f"{drift.now.name} and {drift.before.name}" for drift in drifts if drift.before]
        reason = f"Nothing measured differs by a sizeable and significant amount between {', or between '.join(pairs)}."
        details = ["That is not a measure of accuracy, which needs labelled rows."]
        return Headline("good", "No drift found", reason, details, advise(job.card, [], []))
    reason = " ".join(
        f"{drift.now.name} differs from {drift.before.name} in {listed(drift.drifted)}."
        for drift in moved
        if drift.before
    )
    names, worse = [drift.now.name for drift in moved], [drift.now.name for drift in moved if drift.abstains_more]
    text = f"Transcribe and label a few hundred requests of {listed(names)}, and evaluate those to see what it costs."
    advice = Advice(False, text)
    # Lines that name no release cannot be named in a config either.
    if (retraining := advise(job.card, [name for name in worse if name != UNNAMED_RELEASE], [])).retrain:
        advice = Advice(True, f"{text} {retraining.text}", retraining.config)
    title = f"The model abstains more on {listed(worse)}" if worse else f"Drift in {listed(names)}"
    details = [sentence for drift in moved for sentence in _movements(drift)]
    return Headline("bad" if worse else "mixed", title, reason, [*details, _NO_LABELS], advice)


def _movements(drift: Drift) -> Iterator[str]:
    if INTENTS in drift.drifted:
        intent = drift.intents[0]
        shares = " to ".join(f"{profile.share(INTENTS, intent):.1f}%" for profile in drift.profiles)
        yield f"In {drift.now.name}, the intent that moved most is {intent}, from {shares}."
    if NEW_WORDS in drift.drifted and (new_words := [f'"{word}"' for word in drift.new_words]):
        yield f"The commonest new words in {drift.now.name}: {listed(new_words[:5])}."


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
