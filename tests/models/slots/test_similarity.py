import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st

from misheard.models.slots.similarity import compare
from misheard.models.slots.sounds import Sounds

SOUNDS = Sounds("en")
KEPT = ["one", "two", "b", "not"]
VALUES = st.lists(st.sampled_from([*KEPT, "won", "to", "bee", "knot", "cat", "kat"]), max_size=4)
traced = tf.function(lambda *sides: compare(*sides, SOUNDS)[0], [tf.TensorSpec([None], tf.string)] * 2, autograph=False)


def test_only_the_words_that_differ_are_compared():
    """Of 3 letters and 3 phones one differs, and "t" and "d" are of one group."""
    difference = traced(["the big bat cave"], ["the big bad cave"])
    assert difference.similarity.numpy() == pytest.approx([(2 / 3 + 2 / 3 + 1) / 3])


@settings(deadline=None)
@given(st.lists(st.tuples(VALUES, VALUES), max_size=5))
def test_an_allowed_change_keeps_every_number_letter_and_negation_in_order(pairs):
    sides = (tf.constant([" ".join(pair[side]) for pair in pairs], tf.string) for side in (0, 1))
    for (heard, candidate), allowed in zip(pairs, traced(*sides).allowed.numpy(), strict=True):
        assert not allowed or [word for word in heard if word in KEPT] == [word for word in candidate if word in KEPT]
