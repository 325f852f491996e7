"""The files of an Examples artifact, read and written by Beam or read by tf.data."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import filterfalse

import apache_beam as beam
import tensorflow as tf
from tfx.types import Artifact, artifact_utils

from ..schema.corpus.utterance import Utterance
from .examples import from_example

_CODER = beam.coders.ProtoCoder(tf.train.Example)


def split_files(examples: Artifact, split: str) -> list[str]:
    """As patterns, the way that TFX gives them to a Trainer."""
    return [f"{artifact_utils.get_split_uri([examples], split)}/*"]


def read_split(pipeline: beam.Pipeline, examples: Artifact, split: str) -> beam.PCollection:
    return pipeline | f"Read[{split}]" >> beam.io.ReadFromTFRecord(*split_files(examples, split), _CODER)


def write_splits(splits: Mapping[str, beam.PCollection], examples: Artifact) -> None:
    examples.split_names = artifact_utils.encode_split_names(list(splits))
    for split, rows in splits.items():
        prefix = f"{artifact_utils.get_split_uri([examples], split)}/data"
        _ = rows | f"Write[{split}]" >> beam.io.WriteToTFRecord(prefix, _CODER, file_name_suffix=".gz")


def records(patterns: Sequence[str]) -> tf.data.Dataset:
    options = tf.data.Options()
    # The tuner sleeps for up to a minute at a time, and an iterator cannot be closed until it wakes.
    options.autotune.enabled = False
    # A Beam stage that was killed and tried again leaves a temporary folder among its files.
    files = tf.data.Dataset.from_tensor_slices(sorted(filterfalse(tf.io.gfile.isdir, tf.io.gfile.glob(list(patterns)))))
    return files.interleave(lambda file: tf.data.TFRecordDataset(file, "GZIP"), cycle_length=16).with_options(options)


def utterances(patterns: Sequence[str], most: int) -> Iterator[Utterance]:
    for batch in records(patterns).take(most).batch(1_000).as_numpy_iterator():
        yield from (from_example(tf.train.Example.FromString(serialised))[1] for serialised in batch)
