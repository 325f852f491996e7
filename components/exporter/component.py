"""Exporter: puts the trained network, its calibration, slot repair and all text handling into one SavedModel."""

import json
import uuid
from dataclasses import replace
from importlib import metadata
from pathlib import Path

import numpy as np
from tfx.utils import path_utils
from tfx.v1.dsl.components import InputArtifact, OutputArtifact, Parameter, component
from tfx.v1.types.standard_artifacts import Examples, Model, TransformGraph

from ...models.export import ServedModel
from ...models.inputs.normaliser import Normaliser
from ...models.precision import serving_precision
from ...models.slots.sounds import Sounds
from ...schema.corpus.splits import DEV, TRAIN
from ...schema.corpus.utterance import SIMULATED, Utterance
from ...schema.settings import Augmentation
from ...schema.storage.model_card import CARD_FILE, TRAINED_ROWS_FILE, ModelCard
from ..example_files import split_files, utterances
from ..trainer.batches import row_keys
from ..trainer.network import Network, load_trained
from .calibration import fit_decision
from .repair_fitting import fit_repair
from .slot_threshold import fit_slot_threshold

_LIBRARIES = ("misheard", "tfx", "tensorflow", "tensorflow-text", "keras", "keras-hub")
_DEV_ROWS, _THRESHOLD_ROWS = 20_000, 800


@component
def Exporter(
    trained: InputArtifact[Model],
    examples: InputArtifact[Examples],
    transformed_examples: InputArtifact[Examples],
    transform_graph: InputArtifact[TransformGraph],
    model: OutputArtifact[Model],
    architecture: Parameter[str],
    config: Parameter[str],
    corpus_fingerprint: Parameter[str],
    cache_key: Parameter[str],
) -> None:
    """`architecture` is that of `trained`. `cache_key` stands for the catalogues' content."""
    settings, folder = json.loads(config), Path(path_utils.serving_model_dir(model.uri))
    network = Network(json.loads(architecture), settings["language"], transform_graph.uri)
    task = network.task_model(serving_precision(network.architecture.kind))
    counts, labels = network.counts, network.counts.labels
    record = load_trained(task, path_utils.serving_model_path(trained.uri))

    train_files, dev_files = (split_files(transformed_examples, split) for split in (TRAIN, DEV))
    sounds = Sounds(settings["language"])
    decision = fit_decision(task, network.batcher, train_files, dev_files, settings["model"]["ngrams"])
    dev = _dev_rows(examples, Augmentation(**settings["augmentation"]).in_effect())
    repair = fit_repair(split_files(examples, TRAIN), dev, labels.slots, sounds, settings)
    served = ServedModel(task, network.inputs, labels, Normaliser(settings["language"]), sounds, decision, repair)
    if labels.slots and network.architecture.sure_slots_only:
        fit_slot_threshold(served, dev[:: 1 + len(dev) // _THRESHOLD_ROWS], settings["language"])
    served.save(str(folder))

    card = ModelCard(
        model_id=uuid.uuid4().hex,
        language=settings["language"],
        settings=settings,
        corpus_fingerprint=corpus_fingerprint,
        libraries={name: metadata.version(name) for name in _LIBRARIES},
        intents=labels.intents,
        domains=[domain for domain in labels.domains if domain],
        slots=list(labels.slots),
        training_rows=counts.rows,
        hypothesis_lists=counts.hypothesis_lists,
        simulated_lists=counts.simulated_lists,
        **record,
    )
    (folder / CARD_FILE).parent.mkdir(exist_ok=True)
    (folder / CARD_FILE).write_text(card.to_json(), encoding="utf-8")
    np.save(folder / TRAINED_ROWS_FILE, np.unique(np.concatenate(list(row_keys(train_files)))))


def _dev_rows(examples: Examples, augmentation: Augmentation) -> list[Utterance]:
    """A release that is left out of training informs no other choice either."""
    return [
        replace(row, asr=tuple(it for it in row.asr if it.release == SIMULATED or augmentation.allows(it.release)))
        for row in utterances(split_files(examples, DEV), _DEV_ROWS)
    ]
