"""From tag logits to the slots of each request's best hypothesis, in the graph."""

import tensorflow as tf

from ...schema.answer import SLOTS_PER_WORD
from ..flat import chosen, joined, positions_in_rows
from ..inputs.normaliser import LocatedWords
from ..labels import OUTSIDE, Labels, slot_of
from .value_index import Spans
from .viterbi import well_formed_tags


def tagged_spans(
    labels: Labels, texts: tf.Tensor, words: LocatedWords, logits: tf.Tensor, word_starts: tf.Tensor
) -> tuple[Spans, dict[str, tf.Tensor], tf.Tensor]:
    """The spans, the model's outputs for each, and its presence: the highest probability of its slot in any token.

    A raw token takes its first word's tag, whole. One that the encoder did not reach is in no slot.
    """
    position = positions_in_rows(words.row)
    begins_token = (position == 0) | (words.start != tf.concat([[-1], words.start], 0)[:-1])
    tokens = chosen(begins_token)
    row, position = tf.gather(words.row, tokens), tf.gather(position, tokens)
    words_read = tf.reduce_sum(tf.sign(word_starts), axis=1)
    cells = tf.stack([row, tf.minimum(position, tf.shape(word_starts)[1] - 1)], axis=1)
    unread = tf.one_hot(OUTSIDE, labels.tags, 0.0, -1e9)
    logits = tf.where(tf.expand_dims(position < tf.gather(words_read, row), 1), tf.gather_nd(logits, cells), unread)
    tags = well_formed_tags(logits, row)

    begins_slot = tags % 2
    first = chosen(begins_slot > 0)
    count, slot_row = tf.size(first), tf.gather(row, first)
    token_span = tf.where(tags == OUTSIDE, count, tf.cumsum(begins_slot) - 1)  # one more gathers the rest
    word_span = tf.gather(token_span, tf.cumsum(tf.cast(begins_token, tf.int32)) - 1)
    start = tf.gather(words.start, tf.gather(tokens, first))
    end = tf.math.unsorted_segment_max(words.end, word_span, count + 1)[:-1]
    text = tf.gather(texts, slot_row)
    heard = tf.strings.substr(text, start, end - start)
    start = tf.strings.length(tf.strings.substr(text, tf.zeros_like(start), start), unit="UTF8_CHAR")
    spans = Spans(joined(words.text, word_span, count + 1, " ")[:-1], slot_of(tf.gather(tags, first)), slot_row)
    probabilities = tf.nn.softmax(logits)
    outputs = {
        "slot_probabilities": _exact_span_probabilities(probabilities, tags, row, token_span, count),
        "slot_names": tf.gather([*labels.slots, ""], spans.slot),
        "slot_heard": heard,
        "slot_starts": start,
        "slot_ends": start + tf.strings.length(heard, unit="UTF8_CHAR"),
    }
    same_slot = tf.expand_dims(slot_of(tags), 1) == slot_of(tf.range(labels.tags))
    in_slot = tf.reduce_sum(probabilities * tf.cast(same_slot, tf.float32), axis=1)
    return spans, outputs, tf.math.unsorted_segment_max(in_slot, token_span, count + 1)[:-1]


def likeliest_slots(labels: Labels, logits: tf.Tensor, word_starts: tf.Tensor) -> dict[str, tf.Tensor]:
    """For every word, tagged or not. A list or a type needs this to judge the words that it matches."""
    probabilities = tf.nn.softmax(logits) * tf.cast(word_starts > 0, tf.float32)[:, :, None]
    by_slot = probabilities[:, :, 1::2] + probabilities[:, :, 2::2]
    if (lacking := SLOTS_PER_WORD - len(labels.slots)) > 0:
        by_slot = tf.pad(by_slot, [[0, 0], [0, 0], [0, lacking]])
    values, slots = tf.math.top_k(by_slot, SLOTS_PER_WORD)
    shape = tf.shape(word_starts) * [1, SLOTS_PER_WORD]
    return {"word_slots": tf.reshape(slots, shape), "word_slot_probabilities": tf.reshape(values, shape)}


def _exact_span_probabilities(
    probabilities: tf.Tensor, tags: tf.Tensor, row: tf.Tensor, token_span: tf.Tensor, count: tf.Tensor
) -> tf.Tensor:
    """That of the span's least likely tag, or of the next token's, which ends it."""
    own = tf.gather(probabilities, tags, batch_dims=1)
    after, row_after = tf.concat([own, [1.0]], 0)[1:], tf.concat([row, [-1]], 0)[1:]
    with_next = tf.where(row_after == row, tf.minimum(own, after), own)
    return tf.math.unsorted_segment_min(with_next, token_span, count + 1)[:-1]
