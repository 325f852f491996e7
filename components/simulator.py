"""Simulator: gives simulated hypotheses to the utterances that no recogniser heard."""

from random import Random

import apache_beam as beam
import tensorflow as tf
from tfx.types import artifact_utils
from tfx.v1.dsl.components import BeamComponentParameter, InputArtifact, OutputArtifact, Parameter, component
from tfx.v1.types.standard_artifacts import Examples

from ..schema import features as f
from ..schema.settings import Augmentation
from ..schema.splits import SPLITS, TRAIN
from ..schema.words import words
from ..speech.lexicon import lexicon_of
from ..speech.simulator import Simulator as ErrorSimulator
from .examples import from_example, to_example


@component(use_beam=True)
def Simulator(
    examples: InputArtifact[Examples],
    completed: OutputArtifact[Examples],
    augmentation: Parameter[str],
    language: Parameter[str],
    corpus_has_asr: Parameter[bool],
    beam_pipeline: BeamComponentParameter[beam.Pipeline] = None,
) -> None:
    """Dev and test get a simulated list only in a corpus with no real ones, so that there is a figure to show."""
    settings = Augmentation.model_validate_json(augmentation)
    coder = beam.coders.ProtoCoder(tf.train.Example)
    completed.split_names = artifact_utils.encode_split_names(list(SPLITS))
    with beam_pipeline as pipeline:
        for split in SPLITS:
            lists = settings.simulated_lists if split == TRAIN else int(not corpus_has_asr)
            source, target = (artifact_utils.get_split_uri([artifact], split) for artifact in (examples, completed))
            _ = (
                pipeline
                | f"Read[{split}]" >> beam.io.ReadFromTFRecord(f"{source}/*", coder)
                | f"Simulate[{split}]" >> beam.Map(with_simulated_lists, lists, settings, language)
                | f"Write[{split}]" >> beam.io.WriteToTFRecord(f"{target}/data", coder, file_name_suffix=".gz")
            )


def with_simulated_lists(
    example: tf.train.Example, lists: int, settings: Augmentation, language: str
) -> tf.train.Example:
    """Seeded by the row itself, so neither the order of rows nor the number of workers matters."""
    releases = {release.decode() for release in _values(example, f.ASR_RELEASE)}
    if not lists or (releases if settings.releases is None else releases & set(settings.releases)):
        return example
    line, utterance = from_example(example)
    simulator = ErrorSimulator(lexicon_of(language), Random(example.features.feature[f.ROW_KEY].int64_list.value[0]))
    said = words(utterance.transcript, language)
    heard = [*utterance.by_release().values(), *(simulator.hypotheses(said) for _ in range(lists))]
    return to_example(line, utterance, language, settings.hypotheses, heard)


def _values(example: tf.train.Example, name: str) -> list[bytes]:
    """Indexing a proto's map would add the feature."""
    return list(example.features.feature[name].bytes_list.value) if name in example.features.feature else []
