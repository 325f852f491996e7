import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from misheard.models.flat import code_points, hashed_runs
from misheard.models.slots.sounds import Sounds
from misheard.speech.sounds import sounds_of

SOUNDS = Sounds("en")


@given(st.lists(st.text("abcceeghiknoqrstuxyé東", min_size=1, max_size=9) | st.just("weather"), max_size=5))
def test_the_graph_and_python_hear_the_same_sounds(words):
    in_graph = [sounds.decode() for sounds in SOUNDS(tf.constant(words, tf.string), tf.range(len(words))).numpy()]
    assert in_graph == [sounds_of(word, "en") for word in words]


def test_a_spelling_that_no_dictionary_has_sounds_like_its_neighbour():
    assert sounds_of("phlippt", "en") == sounds_of("flipped", "en")


def test_runs_stay_within_their_row_and_equal_runs_hash_alike():
    hashes, first = (column.numpy().tolist() for column in hashed_runs(*code_points(["abab", "", "ba"]), (2, 4)))
    assert first == [0, 0, 1, 2, 4]  # ab, abab, ba, ab, ba
    assert [hashes.index(each) for each in hashes] == [0, 1, 2, 0, 2]
