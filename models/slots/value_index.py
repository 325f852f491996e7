"""Finds the known values that a heard one may stand for, in the graph, without looking at them all."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from ...speech.known_values import KnownValues, Value
from ..flat import chosen, code_points, counts, hashed_runs, joined, positions_in_rows, ranges, split
from .sounds import Sounds

_CANDIDATES = 10
# A run of sounds that more values have says nothing about them, and would make a large catalogue slow.
_MOST_POSTINGS = 3_000
# What a key stands for. Each is also of one slot.
_PHONES, _GROUPS, _CONFUSED, _KNOWN = _KINDS = range(4)


class Spans(NamedTuple):
    """The slots that were found in a batch of requests."""

    words: tf.Tensor  # normalised, and joined by spaces
    slot: tf.Tensor
    row: tf.Tensor


class Lists(NamedTuple):
    """Every word of every hypothesis of a batch of requests."""

    word: tf.Tensor
    row: tf.Tensor
    rank: tf.Tensor
    confidence: tf.Tensor  # of the word's hypothesis, or UNKNOWN_CONFIDENCE


class ValueIndex(tf.Module):
    """Sorted hashes, each with the candidate that has it. Values that are withheld are here as hashes alone."""

    def __init__(self, known: KnownValues, slots: tuple[str, ...], sounds: Sounds) -> None:
        super().__init__()
        self._sounds = sounds
        candidates = spans_of([candidate.value for candidate in known.candidates], slots)
        withheld = spans_of(known.withheld, slots)
        misheard = spans_of([each.heard for each in known.confusions], slots)
        by_sound = self._sound_keys(candidates)
        postings = [
            by_sound,
            (_text_keys(misheard, _CONFUSED), np.array([each.candidate for each in known.confusions], np.int32)),
            (_text_keys(candidates, _KNOWN), candidates.row),
            (_text_keys(withheld, _KNOWN), tf.zeros_like(withheld.row)),
        ]
        keys, postings_of = (np.concatenate(column) for column in zip(*postings, strict=True))
        order = np.argsort(keys, kind="stable")
        self._keys, self._candidates = tf.Variable(keys[order][None]), tf.Variable(postings_of[order].astype(np.int32))
        self._sizes = tf.Variable(np.bincount(by_sound[1], minlength=len(known.candidates)), dtype=tf.int32)

    def knows(self, spans: Spans) -> tf.Tensor:
        return tf.less(*self._find(_text_keys(spans, _KNOWN)))

    def candidates(self, spans: Spans) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        """Pairs of a span and a candidate, in order of span, and whether training has that very mishearing."""
        (sound_keys, sound_span), each = self._sound_keys(spans), tf.range(tf.size(spans.row))
        starts, ends = self._find(tf.concat([_text_keys(spans, _CONFUSED), sound_keys], 0))
        posting, query = ranges(starts, tf.where(ends - starts > _MOST_POSTINGS, starts, ends))

        count = self._sizes.shape[0]
        their_span = tf.cast(tf.gather(tf.concat([each, sound_span], 0), query), tf.int64)
        found = their_span * count + tf.cast(tf.gather(self._candidates, posting), tf.int64)
        pairs, pair, shared = tf.unique_with_counts(found)
        span, candidate = tf.cast(pairs // count, tf.int32), tf.cast(pairs % count, tf.int32)
        confused = tf.math.unsorted_segment_min(query, pair, tf.size(pairs)) < tf.size(each)

        sizes = tf.gather(counts(sound_span, tf.size(each)), span) + tf.gather(self._sizes, candidate)
        overlap = 2 * tf.cast(shared, tf.float32) / tf.cast(sizes, tf.float32)
        best = nearest(tf.where(confused, 1.0, overlap), span)
        return tf.gather(span, best), tf.gather(candidate, best), tf.gather(confused, best)

    def _find(self, keys: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        bounds = (tf.raw_ops.LowerBound, tf.raw_ops.UpperBound)
        starts, ends = (bound(sorted_inputs=self._keys, values=keys[None])[0] for bound in bounds)
        return starts, ends

    def _sound_keys(self, spans: Spans) -> tuple[tf.Tensor, tf.Tensor]:
        """A key for each run of sounds, and its span."""
        phones, span = code_points("<" + sounds_of_values(spans.words, self._sounds) + ">")
        keys, spans_with = [], []
        for kind, codes, sizes in ((_PHONES, phones, (2, 3, 4)), (_GROUPS, self._sounds.groups(phones), (3, 5, 7))):
            hashes, first = hashed_runs(codes, span, sizes)
            spans_with.append(tf.gather(span, first))
            keys.append(_keys(hashes, tf.gather(spans.slot, spans_with[-1]), kind))
        return tf.concat(keys, 0), tf.concat(spans_with, 0)


def spans_of(values: Sequence[Value], slots: tuple[str, ...]) -> Spans:
    """Each as if found in a request of its own."""
    places = {name: place for place, name in enumerate(slots)}
    slot = tf.constant([places[value.slot] for value in values], tf.int32)
    return Spans(tf.constant([value.words for value in values], tf.string), slot, tf.range(len(values)))


def sounds_of_values(values: tf.Tensor, sounds: Sounds) -> tf.Tensor:
    words, value = split(values, tf.range(tf.size(values)))
    return joined(sounds(words, value), value, tf.size(values))


def nearest(similarity: tf.Tensor, span: tf.Tensor) -> tf.Tensor:
    """The positions of each span's few most similar candidates, in order of span. A similarity is from 0 to 1."""
    order = tf.argsort(span * 1000 - tf.cast(tf.minimum(similarity, 1.0) * 999, tf.int32), stable=True)
    return tf.gather(order, chosen(positions_in_rows(tf.gather(span, order)) < _CANDIDATES))


def without_spaces(values: tf.Tensor) -> tf.Tensor:
    return tf.strings.regex_replace(values, " ", "")


def _text_keys(spans: Spans, kind: int) -> tf.Tensor:
    return _keys(tf.strings.to_hash_bucket_fast(without_spaces(spans.words), 1 << 62), spans.slot, kind)


def _keys(hashes: tf.Tensor, slot: tf.Tensor, kind: int) -> tf.Tensor:
    return hashes % (1 << 40) + (tf.cast(slot, tf.int64) * len(_KINDS) + kind) * (1 << 40)
