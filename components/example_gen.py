"""ExampleGen: corpus files to one example an utterance, in train, dev and test."""

import json
import zlib
from collections.abc import Iterator
from itertools import batched
from random import Random
from typing import Any

import apache_beam as beam
from apache_beam.io.filesystem import CompressionTypes
from apache_beam.io.filesystems import FileSystems
from google.protobuf import json_format, wrappers_pb2
from tfx.components.example_gen.base_example_gen_executor import BaseExampleGenExecutor
from tfx.components.example_gen.component import QueryBasedExampleGen
from tfx.dsl.components.base.executor_spec import BeamExecutorSpec
from tfx.proto import example_gen_pb2

from ..schema.corpus.jsonl import numbered_lines, parse_line
from ..schema.corpus.loading import Corpus
from ..schema.corpus.rows import utterance_from_row
from ..schema.corpus.splits import SPLITS, split_key, split_of
from .example_files import write_splits
from .examples import to_example
from .trainer.paired_batches import SHUFFLE_ROWS

_CHUNK_LINES = 500


class CorpusExecutor(BaseExampleGenExecutor):
    def GetInputSourceToExamplePTransform(self) -> beam.PTransform:
        return beam.ptransform_fn(_split_examples)

    def Do(self, input_dict: dict[str, Any], output_dict: dict[str, Any], exec_properties: dict[str, Any]) -> None:
        """The base class would read a one-file corpus once a split, and shuffle every example through memory."""
        packed, plan = example_gen_pb2.CustomConfig(), wrappers_pb2.StringValue()
        json_format.Parse(exec_properties["custom_config"], packed).custom_config.Unpack(plan)
        with self._make_beam_pipeline() as pipeline:
            splits = pipeline | "ReadCorpus" >> self.GetInputSourceToExamplePTransform()(json.loads(plan.value))
            write_splits(dict(zip(SPLITS, splits, strict=True)), output_dict["examples"][0])


class CorpusExampleGen(QueryBasedExampleGen):
    """Cached by the corpus's content. The file-based ExampleGen goes by size and time of change, which can mislead."""

    EXECUTOR_SPEC = BeamExecutorSpec(CorpusExecutor)

    def __init__(self, corpus: Corpus, language: str, aligned_hypotheses: int, cache_key: str) -> None:
        plan = {
            "files": corpus.files,
            "pinned_to_train": sorted(corpus.pinned_to_train),
            "language": language,
            "aligned_hypotheses": aligned_hypotheses,
            "cache_key": [corpus.fingerprint, cache_key],
        }
        custom_config = example_gen_pb2.CustomConfig()
        custom_config.custom_config.Pack(wrappers_pb2.StringValue(value=json.dumps(plan)))
        splits = [example_gen_pb2.Input.Split(name=split, pattern=split) for split in SPLITS]
        super().__init__(input_config=example_gen_pb2.Input(splits=splits), custom_config=custom_config)


def _split_examples(pipeline: beam.Pipeline, plan: dict[str, Any]) -> Any:
    language, aligned, pinned = plan["language"], plan["aligned_hypotheses"], frozenset(plan["pinned_to_train"])
    examples = (
        pipeline
        | beam.Create(list(plan["files"].items()))
        | "Read" >> beam.FlatMapTuple(_chunks)
        | "Spread" >> beam.Reshuffle()  # or the worker that reads a file would align all of it
        | "Align" >> beam.FlatMapTuple(lambda split, chunk: _examples(split, chunk, language, aligned, pinned))
        | beam.Partition(lambda pair, _: SPLITS.index(pair[0]), len(SPLITS))
    )
    return tuple(part | f"Examples[{split}]" >> beam.Values() for split, part in zip(SPLITS, examples, strict=True))


def _chunks(split: str, file: str) -> list[tuple[str, bytes]]:
    """Of numbered lines, compressed, because a local runner holds in memory all that it spreads."""
    with FileSystems.open(file, compression_type=CompressionTypes.UNCOMPRESSED) as stream:
        lines = (b"%d %b" % (number, line.rstrip(b"\n")) for number, line in numbered_lines(stream, file))
        chunks = [(split, zlib.compress(b"\n".join(chunk), 1)) for chunk in batched(lines, _CHUNK_LINES, strict=False)]
    if len(chunks) * _CHUNK_LINES > SHUFFLE_ROWS:  # more than training mixes, and the file may be sorted by label
        Random(0).shuffle(chunks)
    return chunks


def _examples(
    split: str, chunk: bytes, language: str, aligned: int, pinned_to_train: frozenset[int]
) -> Iterator[tuple[str, Any]]:
    """The corpus has been checked, so no line is faulty."""
    for number, _, line in (entry.partition(b" ") for entry in zlib.decompress(chunk).split(b"\n")):
        utterance = utterance_from_row(parse_line(line))
        example = to_example(int(number), utterance, language, aligned)
        yield split or split_of(split_key(utterance, language), pinned_to_train), example
