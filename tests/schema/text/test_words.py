import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from misheard.schema.text.words import locate_words, words


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("Switch on, porch lamp.", "switch on porch lamp"),
        ("WHAT’S the wi-fi", "whats the wi fi"),
        ("12 minutes", "twelve minutes"),
        ("１２ ｍｉｎｕｔｅｓ", "twelve minutes"),
        ("5 a.m., 6 P. M. or 7pm", "five am six pm or seven pm"),
        ("5:00 5:05 5:30 5.30 p.m.", "five five oh five five thirty five thirty pm"),
        ("1st 12th 20th 22nd", "first twelfth twentieth twenty second"),
        ("1999 2000 2005 2017", "nineteen ninety nine two thousand two thousand five twenty seventeen"),
        ("115 12,005 3,000,000", "one hundred fifteen twelve thousand five three million"),
        ("5550123 007", "five five five zero one two three zero zero seven"),
        ("3.14 .5 -3°", "three point one four point five minus three degrees"),
        ("5-10 covid-19 done.5", "five ten covid nineteen done five"),
        ("$5.50 £20 7€ 50%", "five dollars fifty twenty pounds seven euros fifty percent"),
        ("a mélange", "a mélange"),
        ("रसोई की बत्ती जलाओ", "रसोई की बत्ती जलाओ"),
        ("東京の天気", "東 京 の 天 気"),
        (" \t ...", ""),
    ],
)
def test_written_forms_become_spoken_words(written, said):
    assert words(written) == said.split()


def test_english_rules_leave_other_languages_alone():
    assert words("Réveil à 12 h, il a m'a dit 5€", "fr") == ["réveil", "à", "12", "h", "il", "a", "ma", "dit", "5"]


@pytest.mark.parametrize("token", ["Straßenlampe", "-3.5°", "$1,200.50", "5:30", "9a.m.", "50%", "बत्ती"])
def test_words_point_at_their_whole_raw_token(token):
    text = f"schalte die {token}, ein"
    assert {text[word.start : word.end] for word in locate_words(text)[2:-1]} == {token}


@given(st.text("abpmé ñçÅ.,'-:$059", max_size=30))
def test_case_and_unicode_form_make_no_difference(text):
    assert words(text) == words(text.upper()) == words(unicodedata.normalize("NFD", text))
