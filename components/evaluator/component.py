"""Evaluator: TFMA on the candidate and on the model that is being served, over the test split.

TFX's own Evaluator keeps only totals. The gate's paired tests need each utterance's answers as well.
"""

from pathlib import Path

import apache_beam as beam
from tfx.utils import path_utils
from tfx.v1.dsl.components import BeamComponentParameter, InputArtifact, OutputArtifact, Parameter, component
from tfx.v1.types.standard_artifacts import Examples, Model, ModelEvaluation

from ...evaluation.outcomes import CANDIDATE, SERVED
from ...schema.corpus.splits import TEST
from ...schema.storage.model_card import ModelCard
from ...schema.storage.run_folder import RunFolder
from ..example_files import read_split
from ..examples import from_example
from .tfma_job import evaluate

SERVED_ID_PROPERTY = "served_model_id"


@component(use_beam=True)
def Evaluator(
    examples: InputArtifact[Examples],
    model: InputArtifact[Model],
    evaluation: OutputArtifact[ModelEvaluation],
    run_folder: Parameter[str],
    cache_key: Parameter[str],
    beam_pipeline: BeamComponentParameter[beam.Pipeline] = None,
) -> None:
    """The baseline is whatever the run folder serves, so a rollback moves it too. `cache_key` names that model."""
    folders = {CANDIDATE: Path(path_utils.serving_model_path(model.uri))}
    if served := RunFolder(run_folder).served():
        folders[SERVED] = served
    cards = {name: ModelCard.read(folder) for name, folder in folders.items()}
    evaluation.set_string_custom_property(SERVED_ID_PROPERTY, cards[SERVED].model_id if served else "")

    with beam_pipeline as pipeline:
        rows = read_split(pipeline, examples, TEST) | beam.Map(from_example)
        evaluate(rows, {name: (str(folders[name]), card.language) for name, card in cards.items()}, evaluation.uri)
