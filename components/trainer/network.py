"""The task model as the stages build it, and the files in which they hand it on."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow_transform as tft

from ...models.confidence_aware import ConfidenceAwareDense, equal_count_thresholds
from ...models.encoders import prepare
from ...models.task_model import TaskModel
from ...schema.settings import Architecture
from ...schema.storage.atomic_writes import write_json
from ..transform import TrainCounts
from .batches import Batcher

_WEIGHTS_FILE, _RECORD_FILE = "weights.npz", "record.json"


class Network:
    """From the settings and from what Transform found in train."""

    def __init__(self, architecture: Mapping[str, Any], language: str, transform_graph: str) -> None:
        self.architecture = Architecture(**architecture)
        transform = tft.TFTransformOutput(transform_graph)
        self.counts = TrainCounts.read(transform)
        self.inputs, self._encoder = prepare(self.architecture, language)
        self.batcher = Batcher(transform.transformed_feature_spec(), self.inputs, self.counts.labels)

    def task_model(self, precision: str) -> TaskModel:
        encoder, settings, layer = self._encoder(precision), self.architecture, None
        if buckets := settings.confidence_buckets:
            counted = settings.confidence_thresholds == "equal_count" and self.counts.confidences
            thresholds = equal_count_thresholds(self.counts.confidences, buckets) if counted else None
            layer = ConfidenceAwareDense(
                encoder.width, buckets, thresholds=thresholds, pooling=settings.confidence_pooling, dtype=precision
            )
        return TaskModel(encoder, self.counts.labels, layer)


def save_trained(layer: keras.layers.Layer, record: Mapping[str, Any], folder: str) -> None:
    """`record` is what the stages so far have to say for the model's card."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    np.savez(Path(folder, _WEIGHTS_FILE), *layer.get_weights())
    write_json(Path(folder, _RECORD_FILE), record)


def load_trained(layer: keras.layers.Layer, folder: str) -> dict[str, Any]:
    """Sets the weights, and gives the record."""
    with np.load(Path(folder, _WEIGHTS_FILE)) as arrays:
        layer.set_weights(list(arrays.values()))
    return json.loads(Path(folder, _RECORD_FILE).read_bytes())
