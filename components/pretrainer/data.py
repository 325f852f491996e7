"""The texts that pretraining reads: single ones for a language model, and pairs whose words are confused."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import apache_beam as beam
import tensorflow as tf
from tfx.v1.dsl.components import BeamComponentParameter, InputArtifact, OutputArtifact, Parameter, component
from tfx.v1.types.standard_artifacts import Examples

from ...schema import features as f
from ...schema.corpus.logs import logged_turns
from ...schema.corpus.splits import DEV, TEST, TRAIN
from ...schema.corpus.utterance import SIMULATED, Utterance
from ...schema.settings import Augmentation
from ...schema.text.files import filled_lines
from ...schema.text.words import words
from ...speech.alignment import confused_words
from ..example_files import read_split, write_splits
from ..examples import example_of, from_example, joined_numbers

_LOWER_HYPOTHESES = 2


@component(use_beam=True)
def LanguageData(
    examples: InputArtifact[Examples],
    texts: OutputArtifact[Examples],
    text_file: Parameter[str],
    language: Parameter[str],
    cache_key: Parameter[str],
    beam_pipeline: BeamComponentParameter[beam.Pipeline] = None,
) -> None:
    """The file's lines, or without one the train split's transcripts. `cache_key` stands for the file's content."""
    with beam_pipeline as pipeline:
        splits = {
            split: _utterances(pipeline, examples, split) | f"Texts[{split}]" >> beam.Map(lambda r: (r.transcript, ""))
            for split in ([DEV] if text_file else [TRAIN, DEV])
        }
        if text_file:
            lines = pipeline | beam.Create([Path(text_file)]) | beam.FlatMap(filled_lines)
            splits[TRAIN] = lines | beam.MapTuple(lambda _, line: (line, "")) | beam.Reshuffle()
        _write_pairs(splits, language, texts)


@component(use_beam=True)
def ConfusionData(
    examples: InputArtifact[Examples],
    texts: OutputArtifact[Examples],
    supervised: Parameter[bool],
    unlabelled_file: Parameter[str],
    augmentation: Parameter[str],
    language: Parameter[str],
    simulated: Parameter[bool],
    cache_key: Parameter[str],
    beam_pipeline: BeamComponentParameter[beam.Pipeline] = None,
) -> None:
    """Dev's pairs are always transcripts against hypotheses. `simulated` takes those lists, for want of real ones."""
    settings = Augmentation.model_validate_json(augmentation)

    def chosen(release: str) -> bool:
        return simulated if release == SIMULATED else settings.allows(release)

    def pairs(row: Utterance, with_transcript: bool) -> Iterator[tuple[str, str]]:
        for release, heard in row.by_release().items():
            if chosen(release):
                hypotheses = [hypothesis.text for hypothesis in heard]
                yield from [(row.transcript, hypotheses[0])] if with_transcript else _nbest_pairs(hypotheses)

    with beam_pipeline as pipeline:
        rows = {split: _utterances(pipeline, examples, split) for split in (TRAIN, DEV, TEST)}
        splits = {
            split: rows[split] | f"Pairs[{split}]" >> beam.FlatMap(pairs, supervised or split == DEV)
            for split in (TRAIN, DEV)
        }
        if unlabelled_file:
            held_out = (rows[DEV], rows[TEST]) | beam.Flatten() | beam.Map(lambda row: (row.id or "", True))
            logged = pipeline | beam.Create([Path(unlabelled_file)]) | beam.FlatMap(_logged_lists, settings)
            unseen = (held_out, logged) | beam.CoGroupByKey() | beam.FlatMapTuple(_unless_held_out)
            splits[TRAIN] = (splits[TRAIN], unseen) | "WithLogs" >> beam.Flatten()
        _write_pairs(splits, language, texts)


def _nbest_pairs(hypotheses: list[str]) -> list[tuple[str, str]]:
    """The best against those just under it. Alone, it is still text for the language model."""
    return [(hypotheses[0], lower) for lower in hypotheses[1 : 1 + _LOWER_HYPOTHESES] or [""]]


def _write_pairs(splits: dict[str, beam.PCollection], language: str, texts: Examples) -> None:
    write_splits({split: rows | split >> beam.Map(_example, language) for split, rows in splits.items()}, texts)


def _example(pair: tuple[str, str], language: str) -> tf.train.Example:
    first_words, second_words = (words(text, language) for text in pair)
    return example_of(
        {
            f.WORDS: [" ".join(first_words)],
            f.ASR_WORDS: [" ".join(second_words)],
            f.ASR_ALIGNMENT: [joined_numbers(confused_words(first_words, second_words))],
        }
    )


def _utterances(pipeline: beam.Pipeline, examples: Examples, split: str) -> beam.PCollection:
    return read_split(pipeline, examples, split) | f"Rows[{split}]" >> beam.Map(lambda row: from_example(row)[1])


def _logged_lists(file: Path, settings: Augmentation) -> Iterator[tuple[str, list[str]]]:
    """By id. A turn without one gets a key that no id can be."""
    for number, (turn_id, requests) in enumerate(logged_turns(file)):
        for release, request in requests.items():
            if settings.allows(release):
                yield turn_id or f"\n{number}", [text for text, _ in request.hypotheses]


def _unless_held_out(_: str, groups: tuple[Iterable[bool], Iterable[list[str]]]) -> Iterator[tuple[str, str]]:
    held_out, lists = groups
    if not any(held_out):
        yield from (pair for hypotheses in lists for pair in _nbest_pairs(hypotheses))
