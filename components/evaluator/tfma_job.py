"""Runs TFMA on exported models over every view of some rows, and reads back what it wrote."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import apache_beam as beam
import numpy as np
import tensorflow_model_analysis as tfma
import tensorflow_text  # noqa: F401  (registers the ops that the models use)
from tensorflow_model_analysis.proto import config_pb2
from tfx_bsl.tfxio.tf_example_record import TFExampleBeamRecord

from ...evaluation.outcomes import CANDIDATE, OUTCOMES_PREFIX, OUTCOMES_SUFFIX, SERVED, views_of
from ...evaluation.slicing import SLICES, slice_features
from ...schema import signatures
from ...schema.corpus.utterance import Utterance
from ...schema.storage.model_card import TRAINED_ROWS_FILE
from ...schema.storage.model_graph import require_self_contained
from ...schema.storage.trained_content import TRAINED_CONTENT_FILE, is_trained
from ...schema.storage.trained_rows import TrainedRows
from ...schema.text.words import words
from ..examples import example_of
from .tfma_metrics import MODELS_FEATURE, OUTCOME_KEY, VIEW_FEATURE, AddOutcome, UnderstandingMetrics

_BATCH_SIZE = 128
_LEFT_OUT_FILE = "left_out.txt"


def evaluate(rows: beam.PCollection, models: dict[str, tuple[str, str]], output_dir: str) -> None:
    """`rows` holds (line, utterance). `models` maps CANDIDATE, and each baseline, to its folder and language."""
    folders, language = {model: path for model, (path, _) in models.items()}, models[CANDIDATE][1]
    for path in folders.values():
        require_self_contained(Path(path))
    config = _eval_config(list(models))
    shared = [
        tfma.default_eval_shared_model(path, model_name=spec.name, eval_config=config)
        for spec, (path, _) in zip(config.model_specs, models.values(), strict=True)
    ]
    shared_model = shared if len(shared) > 1 else shared[0]
    split = rows | "LeaveOutTrainedRows" >> beam.ParDo(_LeaveOutTrained(models)).with_outputs("trained", main="unseen")
    _ = (
        split.trained
        | beam.combiners.Count.Globally()
        | "WriteLeftOut" >> beam.io.WriteToText(f"{output_dir}/{_LEFT_OUT_FILE}", shard_name_template="")
    )

    *extractors, slice_keys = tfma.default_extractors(shared_model, config)  # metrics run straight after the last
    add_outcomes = tfma.extractors.Extractor("ExtractOutcomes", beam.ParDo(AddOutcome(folders, language)))
    outcomes = tfma.evaluators.AnalysisTableEvaluator(key=OUTCOME_KEY, include=[OUTCOME_KEY])
    writer = beam.io.WriteToText(f"{output_dir}/{OUTCOMES_PREFIX}", OUTCOMES_SUFFIX)
    write_outcomes = beam.Map(lambda extracts: extracts[OUTCOME_KEY].to_line()) | writer
    _ = (
        split.unseen
        | "ViewExamples" >> beam.FlatMap(_view_examples, language)
        | "Decode" >> TFExampleBeamRecord("inmem", ["misheard"], None, tfma.ARROW_INPUT_COLUMN).BeamSource(_BATCH_SIZE)
        | "TFMA"
        >> tfma.ExtractEvaluateAndWriteResults(
            eval_shared_model=shared_model,
            eval_config=config,
            extractors=[*extractors, add_outcomes, slice_keys],
            evaluators=[*tfma.default_evaluators(shared_model, config), outcomes],
            writers=[
                *tfma.default_writers(output_dir, shared_model, config),
                tfma.writers.Writer("WriteOutcomes", tfma.writers.Write(key=OUTCOME_KEY, ptransform=write_outcomes)),
            ],
        )
    )


def evaluate_here(rows: list[tuple[int, Utterance]], model_dir: Path, language: str, output_dir: Path) -> None:
    """One model, outside any TFX pipeline."""
    # Beam's default local runner downloads a program.
    with beam.Pipeline(argv=["--runner=FnApiRunner"]) as pipeline:
        evaluate(pipeline | beam.Create(rows), {CANDIDATE: (str(model_dir), language)}, str(output_dir))


def read_left_out(evaluation_dir: Path) -> int:
    return int((evaluation_dir / _LEFT_OUT_FILE).read_text())


def read_slices(evaluation_dir: Path) -> list[dict[str, Any]]:
    """TFMA's metrics, a dict for each slice: {"slice": {feature: value}, model: {figure: value}}."""
    slices = []
    for metrics in tfma.load_metrics(str(evaluation_dir)):
        values = {part.column: part.bytes_value.decode() for part in metrics.slice_key.single_slice_keys}
        row: dict[str, Any] = {"slice": values}
        for metric in metrics.metric_keys_and_values:
            if not metric.key.is_diff:
                figures = row.setdefault(metric.key.model_name or CANDIDATE, {})
                figures[metric.key.name] = metric.value.double_value.value
        slices.append(row)
    return sorted(slices, key=lambda row: (len(row["slice"]), sorted(row["slice"].items())))


def _eval_config(models: list[str]) -> config_pb2.EvalConfig:
    metric = config_pb2.MetricConfig(class_name=UnderstandingMetrics.__name__, module=UnderstandingMetrics.__module__)
    config = config_pb2.EvalConfig(
        model_specs=[
            config_pb2.ModelSpec(
                name=name if len(models) > 1 else "",
                model_type=tfma.TF_GENERIC,
                signature_name=signatures.EXAMPLES_SIGNATURE,
                is_baseline=name == SERVED,
            )
            for name in models
        ],
        metrics_specs=[config_pb2.MetricsSpec(metrics=[metric])],
        slicing_specs=[config_pb2.SlicingSpec(feature_keys=keys) for keys in SLICES],
    )
    config.options.include_default_metrics.value = False
    return tfma.utils.update_eval_config_with_defaults(config, has_baseline=SERVED in models)


class _LeaveOutTrained(beam.DoFn):
    """Gives each row with the models to judge on it. One that an earlier version saw still counts for the others."""

    def __init__(self, models: dict[str, tuple[str, str]]) -> None:
        self._models = models

    def setup(self) -> None:
        self._trained = {
            model: _was_trained_on(Path(path), language) for model, (path, language) in self._models.items()
        }

    def process(self, row: tuple[int, Utterance]) -> Iterator[Any]:
        saw_it = {model for model, was_trained_on in self._trained.items() if was_trained_on(row[1])}
        if saw_it & {CANDIDATE, SERVED}:
            yield beam.pvalue.TaggedOutput("trained", row[0])
        else:
            yield *row, [model for model in self._models if model not in saw_it]


def _was_trained_on(model_dir: Path, language: str) -> Callable[[Utterance], bool]:
    """A row with no id may have been learnt under one. A model of 0.1.0 cannot tell."""
    by_id = TrainedRows((model_dir / TRAINED_ROWS_FILE).read_bytes(), language)
    content = np.load(file) if (file := model_dir / TRAINED_CONTENT_FILE).exists() else None
    return lambda row: row in by_id or (row.id is None and content is not None and is_trained(row, content, language))


def _view_examples(row: tuple[int, Utterance, list[str]], language: str) -> Iterator[bytes]:
    line, utterance, models = row
    for view in views_of(line, utterance):
        hypotheses, confidences = view.request.padded()
        features = slice_features(view, words(utterance.transcript, language), words(view.text, language))
        columns: dict[str, list[Any]] = {
            signatures.HYPOTHESES_INPUT: hypotheses,
            signatures.CONFIDENCES_INPUT: confidences,
            VIEW_FEATURE: [json.dumps(view.to_json())],
            MODELS_FEATURE: [json.dumps(models)],
            **{name: [value] for name, value in features.items() if value is not None},
        }
        yield example_of(columns).SerializeToString()
