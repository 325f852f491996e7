"""From tag logits to the slots of each request's best hypothesis, in the graph."""

import tensorflow as tf

from ..flat import chosen, joined, offsets_in_rows
from ..inputs.normaliser import LocatedWords
from ..labels import OUTSIDE, Labels, slot_of
from .value_index import Spans
from .viterbi import well_formed_tags


def tagged_spans(
    labels: Labels, texts: tf.Tensor, words: LocatedWords, logits: tf.Tensor, word_starts: tf.Tensor
) -> tuple[Spans, dict[str, tf.Tensor], tf.Tensor]:
    """The spans, the model's outputs for each, and the highest probability that any of its tokens gives its slot.

    A raw token takes its first word's tag, whole. One that the encoder did not reach is in no slot.
    """
    position = offsets_in_rows(tf.ones_like(words.row), words.row)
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
    outputs = {
        "slot_names": tf.gather([*labels.slots, ""], spans.slot),
        "slot_heard": heard,
        "slot_starts": start,
        "slot_ends": start + tf.strings.length(heard, unit="UTF8_CHAR"),
    }
    return spans, outputs, tf.math.unsorted_segment_max(_chance_of_slot(logits, tags), token_span, count + 1)[:-1]


def _chance_of_slot(logits: tf.Tensor, tags: tf.Tensor) -> tf.Tensor:
    """That each token is in its tag's slot, whether it begins the value or carries it on."""
    same = tf.expand_dims(slot_of(tags), 1) == slot_of(tf.range(logits.shape[1]))
    return tf.reduce_sum(tf.nn.softmax(logits) * tf.cast(same, tf.float32), axis=1)
