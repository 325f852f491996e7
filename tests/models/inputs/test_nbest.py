import tensorflow as tf

from misheard.models.inputs.nbest import EXTRA_WORDS, merge_hypotheses
from misheard.models.inputs.normaliser import split_joined


def merged(lists, confidences):
    heard = merge_hypotheses(*split_joined(tf.reshape(lists, [-1])), tf.constant(confidences, tf.float32))
    columns = (heard.row.numpy(), heard.word.numpy(), heard.evidence.numpy())
    return [(row, word.decode(), evidence) for row, word, evidence in zip(*columns, strict=True)]


def test_lower_hypotheses_add_only_their_new_words_with_their_support():
    # Shares are 0.5, 0.25 and 0.25, so supports of 0.25, 0.5, 0.75 and 1 fall in levels 1, 2, 3 and 4.
    lists = [["paws the sung", "pause the sung", "pause the song"], ["pause pause", "", ""]]
    assert merged(lists, [[0.4, 0.2, 0.2], [0.9, -1, -1]]) == [
        *[(0, "paws", 1 + 2), (0, "the", 1 + 4), (0, "sung", 1 + 3), (0, "pause", 6 + 2), (0, "song", 6 + 1)],
        *[(1, "pause", 0), (1, "pause", 0)],
    ]


def test_a_list_with_a_missing_confidence_is_weighed_by_rank():
    assert merged([["a", "b"]], [[0.01, -1]]) == [(0, "a", 1 + 3), (0, "b", 6 + 1)]


def test_extra_words_are_limited_for_each_request():
    many = " ".join(f"w{number}" for number in range(30))
    assert [row for row, *_ in merged([["", many]] * 2, [[-1, -1]] * 2)] == [0] * EXTRA_WORDS + [1] * EXTRA_WORDS
