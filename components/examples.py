"""An utterance as a tf.Example, and back."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import tensorflow as tf

from ..schema import features as f
from ..schema.corpus.splits import row_key
from ..schema.corpus.utterance import Hypothesis, ImpliedSlot, Slot, Utterance
from ..schema.text.key_words import key_words
from ..schema.text.words import locate_words, words
from ..speech.alignment import carry_slots, word_slot_ids

_ABSENT = tf.train.Feature()


def to_example(
    line: int,
    utterance: Utterance,
    language: str,
    aligned_hypotheses: int,
    lists: Iterable[Sequence[Hypothesis]] | None = None,
) -> tf.train.Example:
    """Slots are carried over to the best `aligned_hypotheses` of each list. By default, a release has one list."""
    located = locate_words(utterance.transcript, language)
    said, slot_ids = [word.text for word in located], word_slot_ids(located, utterance.slots)
    ranked = [pair for heard in lists or utterance.by_release().values() for pair in enumerate(heard)]
    carried = [
        carry_slots(said, slot_ids, words(heard.text, language)) if rank < aligned_hypotheses else ([], [])
        for rank, heard in ranked
    ]
    annotations = [slot.annotations() for slot in utterance.slots]
    return example_of(
        {
            f.ID: [utterance.id] if utterance.id else [],
            f.GROUP: [utterance.group] if utterance.group else [],
            f.LINE: [line],
            f.ROW_KEY: [row_key(utterance.id, key_words(utterance.transcript, language))],
            f.TRANSCRIPT: [utterance.transcript],
            f.DOMAIN: [utterance.domain] if utterance.domain else [],
            f.INTENT: [utterance.intent],
            f.SLOT_IDS: [joined_numbers(slot_ids)],
            f.SLOT_NAME: [slot.name for slot in utterance.slots],
            f.SLOT_START: [slot.start for slot in utterance.slots],
            f.SLOT_END: [slot.end for slot in utterance.slots],
            f.SLOT_ANNOTATIONS: list(map(json.dumps, annotations)) if any(annotations) else [],
            f.IMPLIED_SLOTS: [json.dumps([slot.name, slot.resolved]) for slot in utterance.implied],
            f.ASR_RELEASE: [heard.release for _, heard in ranked],
            f.ASR_RANK: [rank for rank, _ in ranked],
            f.ASR_TEXT: [heard.text for _, heard in ranked],
            f.ASR_CONFIDENCE: [
                f.UNKNOWN_CONFIDENCE if heard.confidence is None else float(heard.confidence) for _, heard in ranked
            ],
            f.ASR_SLOT_IDS: [joined_numbers(slot_ids) for slot_ids, _ in carried],
            f.ASR_ALIGNMENT: [joined_numbers(alignment) for _, alignment in carried],
        }
    )


def from_example(example: tf.train.Example) -> tuple[int, Utterance]:
    def values(name: str) -> tf.train.Feature:
        """Indexing a proto's map would add the feature."""
        return example.features.feature.get(name, _ABSENT)

    def texts(name: str) -> list[str]:
        return [value.decode() for value in values(name).bytes_list.value]

    transcript = texts(f.TRANSCRIPT)[0]
    starts, ends = values(f.SLOT_START).int64_list.value, values(f.SLOT_END).int64_list.value
    annotations = list(map(json.loads, texts(f.SLOT_ANNOTATIONS))) or [{}] * len(starts)
    # Seven figures undo the trip through float32.
    confidences = [None if value < 0 else float(f"{value:.7g}") for value in values(f.ASR_CONFIDENCE).float_list.value]
    return values(f.LINE).int64_list.value[0], Utterance(
        transcript=transcript,
        intent=texts(f.INTENT)[0],
        id=next(iter(texts(f.ID)), None),
        domain=next(iter(texts(f.DOMAIN)), None),
        group=next(iter(texts(f.GROUP)), None),
        slots=tuple(
            Slot(name, transcript[start:end], start, end, **more)
            for name, start, end, more in zip(texts(f.SLOT_NAME), starts, ends, annotations, strict=True)
        ),
        asr=tuple(map(Hypothesis, texts(f.ASR_RELEASE), texts(f.ASR_TEXT), confidences)),
        implied=tuple(ImpliedSlot(*json.loads(text)) for text in texts(f.IMPLIED_SLOTS)),
    )


def example_of(columns: Mapping[str, Sequence[Any]]) -> tf.train.Example:
    """A feature's type is that of its first value; one with no values is left out."""
    example = tf.train.Example()
    for name, values in columns.items():
        if not values:
            continue
        feature = example.features.feature[name]
        if isinstance(values[0], int):
            feature.int64_list.value.extend(values)
        elif isinstance(values[0], float):
            feature.float_list.value.extend(values)
        else:
            feature.bytes_list.value.extend(value.encode() if isinstance(value, str) else value for value in values)
    return example


def joined_numbers(numbers: Iterable[int]) -> str:
    return " ".join(map(str, numbers))
