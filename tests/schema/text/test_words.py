import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from misheard.schema.corpus.splits import row_key, split_key
from misheard.schema.corpus.utterance import Utterance
from misheard.schema.text.key_words import key_words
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
        ("$5.50 £20 7€ 50%", "five dollars fifty cents twenty pounds seven euros fifty percent"),
        ("$1 $1.01 $0.75 £2.05", "one dollar one dollar one cent seventy five cents two pounds five pence"),
        ("$ 500, -$3 or €7.5", "five hundred dollars minus three dollars or seven point five euros"),
        ("$1.25 Billion $5k", "one point two five billion dollars five thousand dollars"),
        ("1,000,001 ₹1,50,000", "one million one one hundred fifty thousand rupees"),
        ("2500000 dollars", "two million five hundred thousand dollars"),
        ("0.1234567", "zero point one two three four five six seven"),
        ("in 2020 $5, May 5,2020", "in twenty twenty five dollars may five twenty twenty"),
        ("2,000th 1,002nd 80s", "two thousandth one thousand second eighties"),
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


@pytest.mark.parametrize(
    "token", ["Straßenlampe", "-3.5°", "$1,200.50", "5:30", "9a.m.", "$ 5", "€5 million", "50%", "बत्ती"]
)
def test_words_point_at_their_whole_raw_token(token):
    text = f"schalte die {token}, ein"
    assert {text[word.start : word.end] for word in locate_words(text)[2:-1]} == {token}


@given(st.text("abpmé ñçÅ.,'-:$059", max_size=30))
def test_case_and_unicode_form_make_no_difference(text):
    assert words(text) == words(text.upper()) == words(unicodedata.normalize("NFD", text))


@pytest.mark.parametrize(
    "amount",
    ["1,950", "1950 Dollars", "$1950", "£1,950.00", "1950 €", "USD 1950", "1950%", "1950.5", "-1950", "$1950k"],
)
def test_an_amount_is_no_year(amount):
    assert "one thousand nine hundred fifty" in " ".join(words(f"send {amount} now"))


def test_an_amount_and_its_currency_word_can_be_slots_of_their_own():
    text = "usd 2020 or 1950 dollars"
    assert list(dict.fromkeys(text[word.start : word.end] for word in locate_words(text))) == text.split()


@settings(max_examples=200, derandomize=True)
@given(st.integers(2, 10**15 - 1) | st.integers(1900, 2100))
def test_an_amount_reads_back_as_its_value_however_it_is_written(amount):
    said = words(f"${amount}")
    assert said == words(f"{amount:,} dollars") == words(f"{amount} dollars") == words(f"$ {amount:,}.00")
    small = {words(str(number))[0]: number for number in (*range(20), *range(20, 100, 10))}
    scales = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
    total = group = 0
    for word in said[:-1]:
        if word in scales:
            total, group = total + group * scales[word], 0
        else:
            group = group * 100 if word == "hundred" else group + small[word]
    assert total + group == amount


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        ("Send 1,950 dollars.", "send nineteen fifty dollars"),
        ("$1 $ 5 $2.50 million", "one dollars dollars five two dollars fifty million"),
        ("12,005 at 5.30 P.M.", "twelve thousand five at five thirty pm"),
        ("What's on, wi-fi?", "whats on wi fi"),
    ],
)
def test_the_words_behind_stored_keys_never_change(written, stored):
    assert key_words(written, "en") == stored.split()


def test_a_row_keeps_its_split_when_its_words_improve():
    assert split_key(Utterance(transcript="send $1950", intent="pay"), "en") == row_key(
        None, ["send", "nineteen", "fifty", "dollars"]
    )
