"""Our measures as a TFMA metric, and the extractor that feeds it.

Labels are compared as strings, so two models need not share a label set, and a label that a model lacks is an error.
"""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import apache_beam as beam
import numpy as np
import tensorflow_model_analysis as tfma

from ...evaluation.measures import FIGURES, Score, Tally
from ...evaluation.outcomes import CANDIDATE, SERVED, Outcome, View
from ...resolution.resolver import Resolver
from ...schema.answer import Answer, Prediction
from ...schema.outputs import read_record
from ...schema.signatures import LIST_OUTPUTS

VIEW_FEATURE = "view"  # the View, as JSON
MODELS_FEATURE = "models"  # those that are judged on it
OUTCOME_KEY = "outcome"


class AddOutcome(beam.DoFn):
    """`folders` has each model's, by its name."""

    def __init__(self, folders: dict[str, str], language: str) -> None:
        self._folders, self._language = folders, language

    def setup(self) -> None:
        self._resolvers = {model: Resolver.read(Path(folder)) for model, folder in self._folders.items()}

    def process(self, extracts: dict[str, Any]) -> Iterator[dict[str, Any]]:
        features, outputs = extracts[tfma.FEATURES_KEY], extracts[tfma.PREDICTIONS_KEY]
        view = View.from_json(json.loads(features[VIEW_FEATURE][0]))
        # TFMA keys outputs by model only when there are several.
        by_model = outputs if len(self._folders) > 1 else dict.fromkeys(self._folders, outputs)
        models = json.loads(features[MODELS_FEATURE][0])
        answers = {model: _answer(self._resolvers[model], view, by_model[model]) for model in models}
        scores = {model: Score.of(view.utterance, answer, self._language) for model, answer in answers.items()}
        yield {**extracts, OUTCOME_KEY: Outcome(view, answers, scores)}


def _answer(resolver: Resolver, view: View, outputs: dict[str, np.ndarray]) -> Answer:
    """What users would get. TFMA gives a single value as an array."""
    row = {name: it.ravel().tolist() if name.startswith(LIST_OUTPUTS) else it.item() for name, it in outputs.items()}
    return resolver.judged(resolver.resolve(view.request, read_record(Prediction, row)))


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
