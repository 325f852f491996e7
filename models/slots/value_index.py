"""Finds the known values that a heard one may stand for, in the graph, without looking at them all."""

from typing import NamedTuple

import numpy as np
import tensorflow as tf

from ...speech.known_values import KnownValues, Value
from ..flat import chosen, code_points, hashed_runs, offsets_in_rows, ranges, split
from .similarity import Forms
from .sounds import Sounds, groups_of

_CANDIDATES = 10
_WORDS_IN_A_VALUE = 4  # that is looked for in the other hypotheses
# A run of sounds that more values have says nothing about them, and would make a large catalogue slow.
_MOST_POSTINGS = 3_000
# What a key stands for. Each is also of one slot.
_PHONES, _GROUPS, _CONFUSED, _WHOLE, _WORD, _KNOWN = _KINDS = range(6)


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


class Candidates(NamedTuple):
    """In order of span."""

    span: tf.Tensor
    offer: tf.Tensor
    confusions: tf.Tensor  # how often train has this span for this offer
    further_down: tf.Tensor  # how often lower hypotheses have the offer, unless the best has it too


class ValueIndex(tf.Module):
    """Sorted hashes, each with the offer that has it. Values that are withheld are here as hashes alone."""

    def __init__(self, known: KnownValues, slots: tuple[str, ...], sounds: Sounds) -> None:
        super().__init__()
        offered = spans_of([offer.value for offer in known.offers], slots)
        forms, offers = Forms.of(offered.words, sounds), tf.range(len(known.offers))
        confused = spans_of([heard for heard, _ in known.confusions], slots)
        withheld = spans_of(known.withheld, slots)
        words, word_offer = split(offered.words, offers)
        by_sound = _sound_keys(forms, offered.slot)
        postings = [
            by_sound,
            (_text_keys(confused.words, confused.slot, _CONFUSED), [offer for _, offer in known.confusions]),
            (_text_keys(offered.words, offered.slot, _WHOLE), offers),
            (_text_keys(words, tf.gather(offered.slot, word_offer), _WORD), word_offer),
            (_text_keys(offered.words, offered.slot, _KNOWN), offers),
            (_text_keys(withheld.words, withheld.slot, _KNOWN), tf.zeros_like(withheld.slot)),
        ]
        keys, slot_ids = (np.concatenate(column) for column in zip(*postings, strict=True))
        order = np.argsort(keys, kind="stable")
        self._keys, self._offers = tf.Variable(keys[order][None]), tf.Variable(slot_ids[order].astype(np.int32))
        self._sizes = tf.Variable(np.bincount(by_sound[1], minlength=len(known.offers)), dtype=tf.float32)

    def knows(self, spans: Spans) -> tf.Tensor:
        return tf.less(*self._find(_text_keys(spans.words, spans.slot, _KNOWN)))

    def familiar(self, spans: Spans) -> tf.Tensor:
        """The share of each span's words that its slot's offers have."""
        words, span = split(spans.words, tf.range(tf.size(spans.row)))
        found = tf.less(*self._find(_text_keys(words, tf.gather(spans.slot, span), _WORD)))
        return tf.math.unsorted_segment_mean(tf.cast(found, tf.float32), span, tf.size(spans.row))

    def candidates(self, spans: Spans, forms: Forms, lists: Lists) -> Candidates:
        by_sound, each = _sound_keys(forms, spans.slot), tf.range(tf.size(spans.row))
        phrases, phrase_span, rank = phrases_near(spans, lists)
        queries = [
            (*by_sound, tf.zeros_like(by_sound[1])),
            (_text_keys(spans.words, spans.slot, _CONFUSED), each, tf.ones_like(each)),
            (_text_keys(phrases, tf.gather(spans.slot, phrase_span), _WHOLE), phrase_span, tf.where(rank > 0, 2, 3)),
        ]
        keys, query_span, tally = (tf.concat(column, 0) for column in zip(*queries, strict=True))
        starts, ends = self._find(keys)
        posting, query = ranges(starts, tf.where((ends - starts > _MOST_POSTINGS) & (tally == 0), starts, ends))

        offers = self._sizes.shape[0]
        found = tf.cast(tf.gather(query_span, query), tf.int64) * offers + tf.cast(
            tf.gather(self._offers, posting), tf.int64
        )
        pairs, pair = tf.unique(found)
        span, offer = tf.cast(pairs // offers, tf.int32), tf.cast(pairs % offers, tf.int32)
        tallies = tf.math.unsorted_segment_sum(tf.one_hot(tf.gather(tally, query), 4), pair, tf.size(pairs))
        shared, confusions, lower, in_best = tf.unstack(tallies, axis=1)
        further_down = tf.where(in_best > 0, 0.0, lower)

        sizes = tf.math.unsorted_segment_sum(tf.ones_like(by_sound[1], tf.float32), by_sound[1], tf.size(each))
        promise = tf.minimum(2 * shared / (tf.gather(sizes, span) + tf.gather(self._sizes, offer)), 1.0)
        promise += tf.sign(confusions) + tf.sign(further_down) / 2
        order = tf.argsort(span * 1000 - tf.cast(promise * 300, tf.int32), stable=True)
        best = tf.gather(order, chosen(offsets_in_rows(tf.ones_like(order), tf.gather(span, order)) < _CANDIDATES))
        return Candidates(*(tf.gather(column, best) for column in (span, offer, confusions, further_down)))

    def _find(self, keys: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        bounds = (tf.raw_ops.LowerBound, tf.raw_ops.UpperBound)
        starts, ends = (bound(sorted_inputs=self._keys, values=keys[None])[0] for bound in bounds)
        return starts, ends


def spans_of(values: list[Value], slots: tuple[str, ...]) -> Spans:
    """Each as if found in a request of its own."""
    places = {name: place for place, name in enumerate(slots)}
    slot = tf.constant([places[value.slot] for value in values], tf.int32)
    return Spans(tf.constant([value.words for value in values], tf.string), slot, tf.range(len(values)))


def of_same_row(spans: Spans, row: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Pairs each span with every item of its request: the item, and the span."""
    return ranges(*(tf.searchsorted(row, spans.row, side) for side in ("left", "right")))


def phrases_near(spans: Spans, lists: Lists) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """Each short phrase of each span's request, without spaces: the phrase, the span and the hypothesis's rank."""
    first, span = of_same_row(spans, lists.row)
    window = first[:, None] + np.arange(_WORDS_IN_A_VALUE, dtype=np.int32)
    words, rows, ranks = (
        tf.gather(tf.concat([column, [end] * _WORDS_IN_A_VALUE], 0), window)
        for column, end in zip(lists, ("", -1, -1), strict=True)
    )
    phrases = [tf.strings.reduce_join(words[:, : 1 + last], axis=1) for last in range(_WORDS_IN_A_VALUE)]
    cells = tf.where((rows == rows[:, :1]) & (ranks == ranks[:, :1]))
    return tf.gather_nd(tf.stack(phrases, axis=1), cells), tf.gather(span, cells[:, 0]), tf.gather_nd(ranks, cells)


def _sound_keys(forms: Forms, slot: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """A key for each run of sounds, and its value."""
    codes, value = code_points("<" + forms.sounds + ">")
    keys, values = [], []
    for kind, sounds, sizes in ((_PHONES, codes, (2, 3, 4)), (_GROUPS, groups_of(codes), (3, 5, 7))):
        hashes, first = hashed_runs(sounds, value, sizes)
        values.append(tf.gather(value, first))
        keys.append(_keys(hashes, tf.gather(slot, values[-1]), kind))
    return tf.concat(keys, 0), tf.concat(values, 0)


def _text_keys(texts: tf.Tensor, slot: tf.Tensor, kind: int) -> tf.Tensor:
    return _keys(tf.strings.to_hash_bucket_fast(tf.strings.regex_replace(texts, " ", ""), 1 << 62), slot, kind)


def _keys(hashes: tf.Tensor, slot: tf.Tensor, kind: int) -> tf.Tensor:
    return hashes % (1 << 40) + (tf.cast(slot, tf.int64) * len(_KINDS) + kind) * (1 << 40)
