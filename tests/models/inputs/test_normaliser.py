from itertools import product

import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st

from misheard.models.inputs.normaliser import Normaliser, readable
from misheard.schema.text.words import locate_words, words

# Pieces that the rules act on, and characters of many scripts. Unicode 3.2 is what every library agrees on.
PIECES = [*"apmAPM .,:/'’-−+$€%°\t\n\0#~", *"0123456789", "00", "000", "st", "th", "19", "p.m.", "\u200d", "\u00ad"]
PIECES += [
    "1950",
    ",950",
    ".50",
    ".01",
    " Dollars",
    " million",
    "k",
    "USD ",
    "$ ",
    "£",
    "\x01",
    "\x02",
    "\x03",
    "=",
    "_",
]
SCRIPTS = "ßİıǅﬁéÅΣςЖ한글ᄒ\u0301\u093f\u094dरबسلام東京のカｶﾞกั้น½²①５：．％٣😀\ufe0f\u00a0\u3000"
TEXTS = st.lists(st.sampled_from(PIECES) | st.sampled_from(SCRIPTS), max_size=14).map("".join)


@pytest.mark.parametrize("language", ["en", "de"])
def test_the_graph_and_python_find_the_same_words_in_the_same_places(language):
    locate = tf.function(Normaliser(language).locate, input_signature=[tf.TensorSpec([None], tf.string)])

    @settings(max_examples=150)
    @given(st.lists(TEXTS, min_size=10, max_size=20))
    def check(texts):
        found = zip(*(column.numpy() for column in locate(tf.constant(texts))), strict=True)
        in_graph = [(row, word.decode(), texts[row].encode()[start:end].decode()) for word, row, start, end in found]
        assert in_graph == [
            (row, word.text, text[word.start : word.end])
            for row, text in enumerate(texts)
            for word in locate_words(text, language)
        ]

    check()


def test_joined_keeps_a_place_for_texts_without_words():
    joined = Normaliser("en").joined(tf.constant(["", "At 5, OK?", "!"]))
    assert joined.numpy().tolist() == [b"", b"at five ok", b""]


def test_invalid_and_overlong_text_is_made_safe():
    texts, cut = readable(tf.constant([b"a\xffb", "é" * 5001]))
    assert [text.decode() for text in texts.numpy()] == ["a\ufffdb", "é" * 5000]
    assert cut.numpy().tolist() == [False, True]


def test_plain_texts_skip_the_rules_to_the_same_effect():
    texts = list(map("".join, product("apmA .", repeat=5)))
    expected = [[word.text for word in locate_words(text)] for text in texts]
    assert list(map(words, texts)) == expected
    assert [text.decode().split() for text in Normaliser("en").joined(tf.constant(texts)).numpy()] == expected
