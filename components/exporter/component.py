"""Exporter: puts the trained network, its calibration, slot repair and all text handling into one SavedModel."""

import json
import logging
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
from ...resolution.calibration import fit_weights
from ...resolution.knowledge import Knowledge
from ...resolution.learning import learn_knowledge
from ...schema.corpus.catalogue import read_catalogue
from ...schema.corpus.slot_lists import SlotLists
from ...schema.corpus.splits import DEV, TRAIN
from ...schema.corpus.utterance import SIMULATED, Utterance
from ...schema.settings import Augmentation
from ...schema.storage.model_card import CARD_FILE, RESOLVER_FILE, TRAINED_ROWS_FILE, ModelCard
from ...schema.storage.trained_content import TRAINED_CONTENT_FILE, content_keys
from ..example_files import split_files, utterances
from ..sampling import sampled_utterances
from ..trainer.batches import row_keys
from ..trainer.network import Network, load_trained
from .calibration import fit_decision
from .repair_fitting import fit_repair
from .slot_threshold import best_threshold, dev_predictions

_LIBRARIES = ("misheard", "tfx", "tensorflow", "tensorflow-text", "keras", "keras-hub")
_TRAIN_ROWS, _DEV_ROWS, _CALIBRATION_ROWS = 100_000, 20_000, 800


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
    corpus_lists: Parameter[str],
    cache_key: Parameter[str],
) -> None:
    """`architecture` is that of `trained`, and `corpus_lists` a file. `cache_key` stands for the catalogues."""
    settings, folder = json.loads(config), Path(path_utils.serving_model_dir(model.uri))
    language = settings["language"]
    network = Network(json.loads(architecture), language, transform_graph.uri)
    task = network.task_model(serving_precision(network.architecture.kind))
    counts, labels = network.counts, network.counts.labels
    record = load_trained(task, path_utils.serving_model_path(trained.uri))

    train_files, dev_files = (split_files(transformed_examples, split) for split in (TRAIN, DEV))
    sounds = Sounds(language)
    decision = fit_decision(task, network.batcher, train_files, dev_files, settings["model"]["ngrams"])
    dev = _dev_rows(examples, Augmentation(**settings["augmentation"]).in_effect())
    lists = _slot_lists(Path(corpus_lists), settings["catalogues"])
    train = list(sampled_utterances(split_files(examples, TRAIN), _TRAIN_ROWS))
    repair = fit_repair(train, dev, labels.slots, sounds, settings, lists)
    served = ServedModel(task, network.inputs, labels, Normaliser(language), sounds, decision, repair)
    knowledge = learn_knowledge(
        train, labels.slots, language, lists, settings["types"], settings["repair"]["least_uses"]
    )
    if labels.slots or knowledge.learnt:
        _calibrate_slots(served, knowledge, dev, network.architecture.sure_slots_only)
    served.save(str(folder), resolver := knowledge.to_bytes())

    card = ModelCard(
        model_id=served.model_id,
        language=language,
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
    (folder / RESOLVER_FILE).write_bytes(resolver)
    np.save(folder / TRAINED_ROWS_FILE, np.unique(np.concatenate(list(row_keys(train_files)))))
    np.save(folder / TRAINED_CONTENT_FILE, content_keys(utterances(split_files(examples, TRAIN), -1), language))


def _slot_lists(corpus_lists: Path, catalogues: dict[str, str]) -> SlotLists:
    own = SlotLists.from_json(json.loads(corpus_lists.read_bytes()))
    return own | SlotLists({slot: read_catalogue(Path(file)) for slot, file in catalogues.items()})


def _calibrate_slots(served: ServedModel, knowledge: Knowledge, dev: list[Utterance], sure_only: bool) -> None:
    predicted = list(dev_predictions(served, dev[:: 1 + len(dev) // _CALIBRATION_ROWS]))
    threshold = best_threshold(predicted, knowledge.language) if sure_only else 0.0
    served.least_presence.assign(threshold)
    as_served = ((it.utterance, it.request, replace(it.prediction, answer=it.answer_at(threshold))) for it in predicted)
    knowledge.weights = fit_weights(knowledge, as_served)
    logging.getLogger(__name__).info("a slot's least presence: %.1f; weights: %s", threshold, knowledge.weights)


def _dev_rows(examples: Examples, augmentation: Augmentation) -> list[Utterance]:
    """A release that is left out of training informs no other choice either."""
    return [
        replace(row, asr=tuple(it for it in row.asr if it.release == SIMULATED or augmentation.allows(it.release)))
        for row in sampled_utterances(split_files(examples, DEV), _DEV_ROWS)
    ]
