"""Caps on the number of examples that lose no rare intent or slot."""

from collections import Counter
from collections.abc import Iterator, Sequence

import tensorflow as tf

from ..schema import features as f
from ..schema.corpus.utterance import Utterance
from .example_files import records
from .examples import from_example
from .trainer.paired_batches import SHUFFLE_ROWS

_ROWS_OF_A_RARE_LABEL = 10
_TEXT, _TEXTS = tf.io.FixedLenFeature([], tf.string, ""), tf.io.RaggedFeature(tf.string)


def stratified_sample(
    files: Sequence[str], rows: int, min_per_label: int, slot_names: tf.io.RaggedFeature = _TEXTS
) -> list[bytes]:
    """`rows` examples at random, then as many more as give each (domain, intent) and each slot `min_per_label`.

    Transform stores slot names under a key of its own, so its examples need their spec as `slot_names`.
    """
    sample, counts = list[bytes](), Counter[object]()
    for batch in records(files).shuffle(SHUFFLE_ROWS, 0).batch(10_000):
        parsed = tf.io.parse_example(batch, {f.DOMAIN: _TEXT, f.INTENT: _TEXT, f.SLOT_NAME: slot_names})
        pairs = zip(parsed[f.DOMAIN].numpy(), parsed[f.INTENT].numpy(), strict=True)
        for example, pair, slots in zip(batch.numpy(), pairs, parsed[f.SLOT_NAME].to_list(), strict=True):
            labels = {pair, *slots}
            if len(sample) < rows or any(counts[label] < min_per_label for label in labels):
                sample.append(example)
                counts.update(labels)
    return sample


def sampled_utterances(files: Sequence[str], rows: int) -> Iterator[Utterance]:
    for serialised in stratified_sample(files, rows, _ROWS_OF_A_RARE_LABEL):
        yield from_example(tf.train.Example.FromString(serialised))[1]
