"""Transform's `preprocessing_fn`: normalises text, and chooses the hypotheses that training pairs with a transcript."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

import tensorflow as tf
import tensorflow_transform as tft

from ..models.inputs.normaliser import Normaliser
from ..models.labels import Labels
from ..schema import features as f
from ..schema.corpus.utterance import SIMULATED
from ..schema.request import HYPOTHESES
from ..schema.settings import Augmentation

_COUNTS = "counts"
_PAIR, _SLOT, _LIST, _CONFIDENCE = "pair", "slot", "list", "confidence"


def preprocessing_fn(inputs: dict[str, Any], custom_config: dict[str, Any]) -> dict[str, Any]:
    """An excluded release is removed. The floor only marks what to pair, so dev keeps its doubtful lists."""
    augmentation = Augmentation(**custom_config["augmentation"])
    normaliser = tft.make_and_track_object(lambda: Normaliser(custom_config["language"]), "normaliser")
    domain = tf.strings.reduce_join(inputs[f.DOMAIN], axis=1)
    intent = inputs[f.INTENT].values

    hypotheses = inputs[f.ASR_TEXT]
    release, rank = inputs[f.ASR_RELEASE].values, inputs[f.ASR_RANK].values
    chosen = tf.ones_like(rank, tf.bool)
    if augmentation.releases is not None:
        chosen = tf.reduce_any(release[:, None] == [*augmentation.releases, SIMULATED], axis=1)
    best_confidence = tf.gather(inputs[f.ASR_CONFIDENCE].values, tf.range(tf.size(rank, tf.int64)) - rank)
    above_floor = (best_confidence < 0) | (best_confidence > augmentation.confidence_floor) | (release == SIMULATED)
    kind = tf.where(release == SIMULATED, f.PAIRED_SIMULATED, f.PAIRED_REAL)
    paired = tf.where(above_floor & (rank < augmentation.hypotheses), kind, f.NOT_PAIRED)

    # Labels cannot hold a tab. One analyzer counts everything, because each one is a further pass in Beam.
    status = tf.where(chosen, tf.where(above_floor, "used", "under_floor"), "excluded")
    scored = best_confidence[chosen & above_floor & (rank == 0) & (best_confidence >= 0)]
    keys = [
        [_PAIR, domain, intent],
        [_SLOT, inputs[f.SLOT_NAME].values],
        [_LIST, release[rank == 0], status[rank == 0]],
        [_CONFIDENCE, tf.strings.as_string(scored, precision=3)],
    ]
    lines = tf.concat([tf.strings.join(key, separator="\t") for key in keys], axis=0)
    tft.vocabulary(lines, vocab_filename=_COUNTS, store_frequency=True)

    def kept(values: tf.Tensor) -> tf.RaggedTensor:
        return tf.ragged.boolean_mask(
            hypotheses.with_values(values), hypotheses.with_values(chosen & (rank < HYPOTHESES))
        )

    texts = kept(hypotheses.values)
    return {
        f.DOMAIN: domain,
        f.INTENT: intent,
        f.SLOT_NAME: inputs[f.SLOT_NAME],
        f.ROW_KEY: inputs[f.ROW_KEY].values,
        f.SLOT_IDS: inputs[f.SLOT_IDS].values,
        f.WORDS: normaliser.joined(inputs[f.TRANSCRIPT].values),
        f.ASR_WORDS: texts.with_values(normaliser.joined(texts.values)),
        f.ASR_PAIRED: kept(tf.cast(paired, tf.int64)),
        **{name: kept(inputs[name].values) for name in (f.ASR_RANK, f.ASR_CONFIDENCE, f.ASR_SLOT_IDS, f.ASR_ALIGNMENT)},
    }


@dataclass(frozen=True)
class TrainCounts:
    """What Transform's analyzer found in the train split."""

    rows: int
    labels: Labels
    hypothesis_lists: dict[str, dict[str, int]]
    simulated_lists: int
    confidences: dict[float, int]  # of the best hypotheses that are trained on

    @classmethod
    def read(cls, transform: tft.TFTransformOutput) -> "TrainCounts":
        counts: dict[str, Counter[Any]] = defaultdict(Counter)
        for line in transform.vocabulary_by_name(_COUNTS):
            count, key = line.decode().split(" ", 1)
            kind, *names = key.split("\t")
            counts[kind][tuple(names)] = int(count)
        lists: dict[str, dict[str, int]] = {}
        for (release, status), rows in sorted(counts[_LIST].items()):
            lists.setdefault(release, {})[status] = rows
        simulated = lists.pop(SIMULATED, {}).get("used", 0)
        labels = Labels.of(counts[_PAIR], (name for (name,) in counts[_SLOT]))
        confidences = {float(confidence): count for (confidence,), count in counts[_CONFIDENCE].items()}
        return cls(counts[_PAIR].total(), labels, lists, simulated, confidences)
