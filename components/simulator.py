"""Simulator: learns from train how each release mishears, and gives utterances simulated hypotheses."""

import apache_beam as beam
import tensorflow as tf
from tfx.v1.dsl.components import BeamComponentParameter, InputArtifact, OutputArtifact, Parameter, component
from tfx.v1.types.standard_artifacts import Examples

from ..schema import features as f
from ..schema.corpus.splits import SPLITS, TRAIN
from ..schema.settings import Augmentation
from ..schema.text.words import words
from ..speech.simulation.augmentation import Simulation
from .example_files import read_split, write_splits
from .examples import from_example, to_example

_SAMPLE_ROWS, _MIN_ROWS_PER_STRATUM = 50_000, 20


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
    lists = {split: settings.simulated_lists if split == TRAIN else int(not corpus_has_asr) for split in SPLITS}
    with beam_pipeline as pipeline:
        splits = {split: read_split(pipeline, examples, split) for split in SPLITS}
        if any(lists.values()):
            sample = sample_to_learn_from(splits[TRAIN])
            simulation = beam.pvalue.AsSingleton(sample | "Learn" >> beam.Map(_learn, settings, language))
            for split in filter(lists.get, SPLITS):
                splits[split] |= f"Simulate[{split}]" >> beam.Map(
                    with_simulated_lists, lists[split], settings, simulation
                )
        write_splits(splits, completed)


def sample_to_learn_from(examples: beam.PCollection) -> beam.PCollection:
    """One list: the rows with the highest hashes, and those of each intent in each release, so that none is lost."""
    uniform = examples | beam.combiners.Top.Of(_SAMPLE_ROWS, key=_row_key)
    strata = examples | beam.FlatMap(_by_stratum) | beam.combiners.Top.PerKey(_MIN_ROWS_PER_STRATUM, key=_row_key)
    return (uniform, strata | beam.Values()) | beam.Flatten() | beam.FlatMap() | beam.combiners.ToList()


def with_simulated_lists(
    example: tf.train.Example, lists: int, settings: Augmentation, simulation: Simulation
) -> tf.train.Example:
    """Seeded by the row itself, so neither the order of rows nor the number of workers matters."""
    line, utterance = from_example(example)
    real = utterance.by_release()
    if settings.simulate == "gaps" and any(map(settings.allows, real)):
        return example
    said = tuple(words(utterance.transcript, simulation.language))
    heard = [
        *(() if settings.simulate == "instead" else real.values()),
        *simulation.lists(said, lists, _row_key(example)),
    ]
    return to_example(line, utterance, simulation.language, settings.hypotheses, heard)


def _learn(sample: list[tf.train.Example], settings: Augmentation, language: str) -> Simulation:
    rows = {(_row_key(example), *from_example(example)) for example in sample}  # no two share a line
    return Simulation.learn((utterance for _, _, utterance in sorted(rows)), settings, language)


def _by_stratum(example: tf.train.Example) -> list[tuple[tuple[bytes, bytes], tf.train.Example]]:
    features = example.features.feature
    releases = set(features[f.ASR_RELEASE].bytes_list.value) if f.ASR_RELEASE in features else ()
    return [((release, features[f.INTENT].bytes_list.value[0]), example) for release in releases]


def _row_key(example: tf.train.Example) -> int:
    return example.features.feature[f.ROW_KEY].int64_list.value[0]
