"""One TFMA evaluation, opened for reading. The page, the terminal and notebooks all go through it."""

from collections import defaultdict
from collections.abc import Iterable
from copy import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from ...evaluation.cases import Case, cases_by_view, error_figures
from ...evaluation.harm import Harm, harm_by_label, harm_by_slot, slot_errors
from ...evaluation.measures import COUNT, INTENT_ERROR, labelled_slots
from ...evaluation.outcomes import CANDIDATE, SERVED, read_outcomes
from ...evaluation.releases.mishearings import Mishearing, costliest_mishearings
from ...evaluation.reliability import Reliability
from ...evaluation.samples import Estimate, samples_of
from ...evaluation.slicing import CONFIDENCE_BAND, DOMAIN, INTENT, RELEASE, SLOT, WORD_ERROR_BAND, slice_features
from ...schema.answer import FoundSlot
from ...schema.corpus.rows import TRANSCRIPT
from ...schema.corpus.utterance import ImpliedSlot, Slot
from . import charts
from .canvas import Chart, colours_of
from .remarks import view_rows

MISHEARINGS_SHOWN = 8
_LEAST_IN_A_BAND = 5


class Evaluation:
    def __init__(self, folder: Path, slices: list[dict[str, Any]], language: str) -> None:
        """`slices` are the metrics in `folder`, as `components.evaluator.tfma_job.read_slices` gives them."""
        self.folder, self.language, self._slices = folder, language, slices
        self.cases = cases_by_view(read_outcomes(folder), language)
        self.samples = samples_of(self.cases, language)
        self.views = view_rows(slices)
        self.releases = [view for view in self.cases if view != TRANSCRIPT]
        self.models = [CANDIDATE, SERVED] if any(SERVED in row for row in slices) else [CANDIDATE]
        self.figures = error_figures(case for cases in self.cases.values() for case in cases)

    def __repr__(self) -> str:
        counts = ", ".join(f"{len(cases):,} {view}" for view, cases in self.cases.items())
        return f"<Evaluation of {counts or 'no rows'}>"

    @cached_property
    def eval_result(self) -> Any:
        """TFMA's own `EvalResult`, for the candidate."""
        import tensorflow_model_analysis as tfma

        # Without this file, TFMA would look for an older one and unpickle it.
        (self.folder / "eval_config.json").stat()
        return tfma.load_eval_result(str(self.folder), model_name=CANDIDATE if SERVED in self.models else None)

    def slices(self, by: str | None = None, model: str = CANDIDATE) -> pd.DataFrame:
        """TFMA's figures in percent, by release and `by`: domain, intent, confidence_band or word_error_band."""
        if by not in (choices := (None, DOMAIN, INTENT, CONFIDENCE_BAND, WORD_ERROR_BAND)):
            raise ValueError(f"by must be one of {choices}, not {by!r}")
        if model not in self.models:
            raise ValueError(f"model must be one of {self.models}, not {model!r}")
        keys = [RELEASE, by] if by else [RELEASE]
        rows = [row["slice"] | row[model] for row in self._slices if set(row["slice"]) == set(keys)]
        table = pd.DataFrame(rows, columns=None if rows else [*keys, COUNT])
        return table.astype({COUNT: int}).set_index(keys).sort_index()

    def failures(self, **where: str) -> pd.DataFrame:
        """The answers with a wrong intent or slot, in a slice such as `release="new", domain="alarm"`."""
        failed = (case for cases in self.cases.values() for case in cases if case.errors())
        table = pd.DataFrame(map(_row, failed), columns=_COLUMNS)
        for column, value in where.items():
            table = table[table[column] == value]
        return table

    def hurt_most(self, release: str, by: str = DOMAIN) -> pd.DataFrame:
        """Errors by domain, intent or slot, on the release and on the transcripts of the same rows."""
        rows = [vars(harm) | {"extra": harm.extra} for harm in self.harms(release, by)]
        return pd.DataFrame(rows, columns=[*Harm.__annotations__, "extra"]).set_index("name").rename_axis(by)

    def mishearings(self, release: str, limit: int = MISHEARINGS_SHOWN) -> pd.DataFrame:
        """How many utterances each broke, and how many it happened in."""
        rows = [(each.said, each.heard, each.broke, each.times) for each in self.costliest(release, limit)]
        return pd.DataFrame(rows, columns=["said", "heard", "broke", "times"])

    @cached_property
    def charts(self) -> dict[str, Chart]:
        """Those that there is data for, by name. Each shows itself in a notebook."""
        if not self.cases:
            return {}
        colours = colours_of(self.cases)
        drawn = {figure: charts.by_view(self.estimates(figure), figure, colours) for figure in self.figures}
        for band in (WORD_ERROR_BAND, CONFIDENCE_BAND):
            if chart := charts.by_band(self._by_band(band), band, colours):
                drawn[band] = chart
        drawn["calibration"] = charts.calibration(self.reliability, colours)
        drawn["abstention"] = charts.abstention(self.reliability, colours)
        split = {view: slot_errors(cases, self.language) for view, cases in self.cases.items()}
        if any(errors.misheard + errors.wrong_tags for errors in split.values()):
            drawn["slot_errors"] = charts.slot_errors(split)
        return drawn

    @cached_property
    def reliability(self) -> dict[str, Reliability]:
        return {view: Reliability.of(cases) for view, cases in self.cases.items()}

    def estimates(self, figure: str) -> dict[str, dict[str, Estimate]]:
        """Of intent error or SemER, by view and model."""
        return {
            view: {model: sample.error(figure, model) for model in self.models} for view, sample in self.samples.items()
        }

    def _by_band(self, band: str) -> dict[tuple[str, str], Estimate]:
        """Intent error by release and band, where there are enough rows."""
        members: dict[tuple[str, str], list[Case]] = defaultdict(list)
        for release in self.releases:
            for case in self.cases[release]:
                members[release, str(slice_features(case.outcome.view, case.said, case.heard)[band])].append(case)
        return {
            (release, name): replace(self.samples[release], cases=cases).error(INTENT_ERROR)
            for (release, name), cases in members.items()
            if len(cases) >= _LEAST_IN_A_BAND
        }

    def harms(self, release: str, by: str) -> list[Harm]:
        cases = self.cases[release]
        return harm_by_slot(cases, self.language) if by == SLOT else harm_by_label(cases, by)

    def costliest(self, release: str, limit: int = MISHEARINGS_SHOWN) -> list[Mishearing]:
        return costliest_mishearings(self.cases[release], self.language, limit)


_COLUMNS = [
    *("line", "id", RELEASE, "said", "heard", DOMAIN, INTENT, "answered_intent", "slots", "answered_slots"),
    *("errors", "errors_on_transcript", "confidence", "abstain", "asr_confidence", CONFIDENCE_BAND, WORD_ERROR_BAND),
]


def _row(case: Case) -> dict[str, Any]:
    utterance, answer = case.utterance, case.answer
    return slice_features(case.outcome.view, case.said, case.heard) | {
        "line": case.line,
        "id": utterance.id,
        "said": utterance.transcript,
        "heard": case.outcome.view.text,
        "answered_intent": answer.intent,
        "slots": slots_text(labelled_slots(utterance)),
        "answered_slots": slots_text(answer.slots),
        "errors": case.errors(),
        "errors_on_transcript": case.errors() - case.gap(),
        "confidence": answer.confidence,
        "abstain": answer.abstain,
        "asr_confidence": utterance.asr[0].confidence if utterance.asr else None,
    }


def slots_text(slots: Iterable[Slot | ImpliedSlot | FoundSlot]) -> str:
    """The words, and the resolved value where that is another."""

    def shown(slot: Any) -> str:
        texts = (getattr(slot, "value", None), slot.resolved)
        return " = ".join(dict.fromkeys(str(text) for text in texts if text is not None))

    return ", ".join(f"{slot.name}: {shown(slot)}" for slot in slots)
