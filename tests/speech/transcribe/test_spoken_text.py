import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from misheard.schema.text.words import words
from misheard.speech.transcribe.spoken_text import spoken_text


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("Send $500, it's Ann's.", "Send five hundred dollars, it's Ann's."),
        ("£2.50 or €1?", "two pounds fifty pence or one euro?"),
        ("15%off on the 21st", "fifteen percent off on the twenty first"),
        ("I am up at 5:05 am, or 6 p.m.", "I am up at five oh five AM, or six PM"),
    ],
)
def test_numbers_and_symbols_are_spelled_out_and_the_rest_stays(written, spoken):
    assert spoken_text(written, "en") == spoken


def test_another_language_is_left_to_its_voice():
    assert spoken_text("um 5 Uhr", "de") == "um 5 Uhr"


@settings(max_examples=200, derandomize=True)
@given(st.lists(st.sampled_from(["$", "%", "1", "950", ",", ".", ":", " ", "to", "-"]), max_size=8).map("".join))
def test_the_voice_says_the_words_that_the_model_reads(text):
    assert words(spoken_text(text, "en")) == words(text)
