"""Our measures as a TFMA metric, and the extractor that feeds it.

Labels are compared as strings, so two models need not share a label set, and a label that a model lacks is an error.
"""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import apache_beam as beam
import numpy as np
import tensorflow_model_analysis as tfma

from ...evaluation.measures import FIGURES, Score, Tally
from ...evaluation.outcomes import CANDIDATE, SERVED, Outcome, View
from ...schema.answer import Answer

VIEW_FEATURE = "view"  # the View, as JSON
MODELS_FEATURE = "models"  # those that are judged on it
OUTCOME_KEY = "outcome"


def outcome_extractor(models: list[str], language: str) -> tfma.extractors.Extractor:
    return tfma.extractors.Extractor("ExtractOutcomes", beam.Map(_add_outcome, models, language))


def _add_outcome(extracts: dict[str, Any], models: list[str], language: str) -> dict[str, Any]:
    features, outputs = extracts[tfma.FEATURES_KEY], extracts[tfma.PREDICTIONS_KEY]
    view = View.from_json(json.loads(features[VIEW_FEATURE][0]))
    # TFMA keys outputs by model only when there are several.
    by_model = outputs if len(models) > 1 else {models[0]: outputs}
    answers = {model: _answer(by_model[model]) for model in json.loads(features[MODELS_FEATURE][0])}
    scores = {model: Score.of(view.utterance, answer, language) for model, answer in answers.items()}
    return {**extracts, OUTCOME_KEY: Outcome(view, answers, scores)}


def _answer(outputs: dict[str, np.ndarray]) -> Answer:
    """What is judged, from one model's outputs for one view. TFMA gives a single value as an array."""
    return Answer.from_outputs(
        {
            name: value.ravel() if name.startswith(("slot_", "next_")) else value.item()
            for name, value in outputs.items()
        }
    )


class UnderstandingMetrics(tfma.metrics.Metric):
    """Intent error, fDCER, SemER, slot F1 and the count, for each model."""

    def __init__(self, name: str = "understanding") -> None:
        super().__init__(_computations, name=name)


def _computations(name: str, model_names: list[str] | None = None) -> list[tfma.metrics.MetricComputation]:
    return [
        tfma.metrics.MetricComputation(
            keys=[tfma.metrics.MetricKey(name=figure, model_name=model) for figure in FIGURES],
            preprocessors=[_OutcomeOnly()],
            combiner=_Tallying(model),
        )
        for model in model_names or [""]
        if model in ("", CANDIDATE, SERVED)  # an earlier version is not judged on every row
    ]


class _OutcomeOnly(tfma.metrics.Preprocessor):
    def process(self, extracts: dict[str, Any]) -> Iterator[Outcome]:
        yield extracts[OUTCOME_KEY]


class _Tallying(beam.CombineFn):
    def __init__(self, model_name: str) -> None:
        self._model_name = model_name

    def create_accumulator(self) -> Tally:
        return Tally()

    def add_input(self, tally: Tally, outcome: Outcome) -> Tally:
        model = self._model_name or CANDIDATE
        tally.add(outcome.view.utterance, outcome.answers[model], outcome.scores[model])
        return tally

    def merge_accumulators(self, tallies: Iterable[Tally]) -> Tally:
        merged = Tally()
        for tally in tallies:
            merged.merge(tally)
        return merged

    def extract_output(self, tally: Tally) -> dict[tfma.metrics.MetricKey, float]:
        figures = tally.figures().items()
        return {tfma.metrics.MetricKey(name=name, model_name=self._model_name): float(value) for name, value in figures}
