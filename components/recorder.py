"""Recorder: ends a pipeline that pushes nothing, by noting where its evaluation is."""

import os
from dataclasses import asdict
from pathlib import Path

from tfx.utils import path_utils
from tfx.v1.dsl.components import InputArtifact, Parameter, component
from tfx.v1.types.standard_artifacts import Model, ModelEvaluation

from ..schema.storage.atomic_writes import write_json
from ..schema.storage.model_card import ModelCard


@component
def Recorder(
    evaluation: InputArtifact[ModelEvaluation], model: InputArtifact[Model], file: Parameter[str], nonce: Parameter[str]
) -> None:
    """A new `nonce` keeps TFX from skipping it."""
    card = ModelCard.read(Path(path_utils.serving_model_path(model.uri)))
    write_json(Path(file), {"evaluation": os.path.relpath(evaluation.uri, Path(file).parent), "model": asdict(card)})
