"""Evaluator: TFMA on the candidate and on its baselines, over the test split.

TFX's own Evaluator keeps only totals. The gate's paired tests need each utterance's answers as well.
"""

from dataclasses import asdict, dataclass
from pathlib import Path

import apache_beam as beam
from pydantic import TypeAdapter
from tfx.utils import path_utils
from tfx.v1.dsl.components import BeamComponentParameter, InputArtifact, OutputArtifact, Parameter, component
from tfx.v1.types.standard_artifacts import Examples, Model, ModelEvaluation

from ...evaluation.outcomes import CANDIDATE, SERVED
from ...schema.corpus.splits import TEST
from ...schema.storage.atomic_writes import write_json
from ...schema.storage.baselines import GateRecord, earlier_baselines
from ...schema.storage.model_card import ModelCard
from ...schema.storage.run_folder import RunFolder
from ..example_files import read_split
from ..examples import from_example
from .tfma_job import evaluate

_MODELS_FILE = "models.json"


@dataclass(frozen=True)
class EvaluatedModels:
    """By the names that the models have in the outcomes."""

    cards: dict[str, ModelCard]
    versions: dict[str, int]  # of the baselines
    label_changes: dict[str, str | None]  # those that the served model was pushed with

    @classmethod
    def read(cls, evaluation_dir: Path) -> "EvaluatedModels":
        return TypeAdapter(cls).validate_json((evaluation_dir / _MODELS_FILE).read_bytes())


@component(use_beam=True)
def Evaluator(
    examples: InputArtifact[Examples],
    model: InputArtifact[Model],
    evaluation: OutputArtifact[ModelEvaluation],
    run_folder: Parameter[str],
    since_version: Parameter[int],
    cache_key: Parameter[str],
    beam_pipeline: BeamComponentParameter[beam.Pipeline] = None,
) -> None:
    """The baselines go by what the run folder serves, so a rollback moves them too. `cache_key` names them."""
    run = RunFolder(run_folder)
    versions = {SERVED: int(served.name)} if (served := run.served()) else {}
    versions |= {f"version {version}": version for version in earlier_baselines(run, since_version)}
    folders = {CANDIDATE: Path(path_utils.serving_model_path(model.uri))}
    folders |= {name: run.serving / str(version) for name, version in versions.items()}
    cards = {name: ModelCard.read(folder) for name, folder in folders.items()}
    record = GateRecord.read(folders[SERVED]) if versions else None
    evaluated = EvaluatedModels(cards, versions, record.label_changes if record else {})
    write_json(Path(evaluation.uri) / _MODELS_FILE, asdict(evaluated))

    with beam_pipeline as pipeline:
        rows = read_split(pipeline, examples, TEST) | beam.Map(from_example)
        evaluate(rows, {name: (str(folders[name]), card.language) for name, card in cards.items()}, evaluation.uri)
