import json
import re
from datetime import date, datetime
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from misheard.resolution.types import TYPES, find_values, supported_types
from misheard.schema.text.english_numbers import spoken_forms
from misheard.schema.text.words import locate_words

NOW = datetime.fromisoformat("2027-01-05T10:15:00-05:00")
SPOKEN = spoken_forms()
WORDS = """
    a an and the of to for at in on from after before ago next last this point oh o double um minus half quarter past
    zero one two nine twelve twenty ninety hundred thousand million trillion dozen grand first second thirtieth
    0 007 5 12 24 31 99 2027 9999 999999999999999 6.30 6:30 1/2 03/04 2027-05-09 5-9-27 1,250 $ $5 € 50% -3 .5 ½ 2h 6pm
    dollars cents pounds hour minutes day days week weekend month years business may february friday tomorrow christmas
    noon night am p.m. m o'clock b u as hotel dash dot com @ jo@x.org gmail AB12 , . - ( ) 's 五 ² ß
""".split()  # noqa: SIM905
near_misses = st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from("      -."), st.booleans()), max_size=9).map(
    lambda words: "".join(word + gap * (spaced or len(word) > 2) for word, gap, spaced in words)
)


def best(text, type):
    (span,) = find_values(text, [type], NOW)
    assert (span.start, span.end) == (0, len(text))
    return span.readings[0][0]


def say(number, joiner=" "):
    for size, name in ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred")):
        count, rest = divmod(number, size)
        if count:
            return f"{say(count, joiner)} {name}" + (
                f"{joiner if rest < 100 else ' '}{say(rest, joiner)}" if rest else ""
            )
    return SPOKEN[str(number)]


numbers = st.builds(lambda digits, zeros: digits * 10**zeros, st.integers(0, 10**7), st.integers(0, 4))


@given(numbers, st.sampled_from([" ", " and "]))
def test_numbers_come_back(number, joiner):
    assert best(say(number, joiner), "number") == best(f"{number:,}", "number") == number


@given(st.integers(1, 1000))
def test_ordinals_come_back(number):
    assert best(SPOKEN[f"{number}#"], "ordinal") == number


@given(numbers, st.integers(1, 99))
def test_money_comes_back(dollars, cents):
    spoken, written = f"{say(dollars)} dollars and {say(cents)} cents", f"${dollars:,}.{cents:02}"
    amount = float(f"{dollars}.{cents:02}")
    assert best(spoken, "money") == best(written, "money") == {"amount": amount, "currency": "USD"}


@given(st.dates(date(1901, 1, 1), date(2099, 12, 31)))
def test_dates_come_back(day):
    nth, year = SPOKEN[f"{day.day}#"], SPOKEN[str(day.year)]
    for text in (f"{day:%B} {nth} {year}", f"the {nth} of {day:%B} {year}", f"{day:%a, %b %d, %Y}", f"{day:%m/%d/%Y}"):
        assert best(text, "date") == day.isoformat()


@given(st.times())
def test_times_come_back(moment):
    minutes = SPOKEN[f"{moment:%M}"] if moment.minute else ""
    spoken = f"{say(int(f'{moment:%I}'))} {minutes} {'ap'[moment.hour >= 12]} m"
    assert best(spoken, "time") == best(f"{moment:%I:%M %p}", "time") == f"{moment:%H:%M}:00"


@given(st.integers(1, 99), st.integers(1, 59), st.integers(1, 59))
def test_durations_come_back(hours, minutes, seconds):
    text = f"{say(hours)} hours {say(minutes)} minutes and {say(seconds)} seconds"
    assert best(text, "duration") == 3600 * hours + 60 * minutes + seconds


def spell(characters):
    return " ".join(SPOKEN.get(character, character) for character in characters)


@given(st.text("0123456789", min_size=2, max_size=20))
def test_digits_come_back(digits):
    doubled = re.sub(r"\b(\w+) \1\b", r"double \1", spell(digits))
    assert best(spell(digits), "digits") == best(doubled, "digits") == best("-".join(digits), "digits") == digits


@given(st.text("abcdefghijklmnopqrstuvwxyz0123456789", min_size=3, max_size=12))
def test_codes_come_back(code):
    (span,) = find_values(spell(code), ["code"], NOW)
    assert code.upper() in [value for value, _ in span.readings]


names = st.text("abcdefghijklmnopqrstuvwxyz", min_size=3, max_size=8).map("x{}".format)  # and so no English word
endings = st.sampled_from(["com", "org", "co.uk"])


@given(
    st.builds(
        "{}{}{}@{}.{}".format, names, st.sampled_from(["", ".smith", "_b", "-li"]), st.integers(1, 99), names, endings
    )
)
def test_addresses_come_back(address):
    marks = {"@": "at", ".": "dot", "_": "underscore", "-": "dash"} | SPOKEN
    assert best(re.sub(r"[^a-z]", lambda mark: f" {marks[mark[0]]} ", address), "email") == address
    assert best(address, "email") == address


@settings(max_examples=200)
@given(near_misses | st.text(max_size=30), st.sampled_from(["en", "en", "fr", "de"]), st.just(NOW) | st.datetimes())
def test_any_text_gives_sound_spans(text, language, now):
    spans = find_values(text, supported_types(language), now, language)
    tokens = locate_words(text, language)
    for span in spans:
        probabilities = [probability for _, probability in span.readings]
        assert 0 <= span.start < span.end <= len(text)
        assert not any(token.start < edge < token.end for token in tokens for edge in (span.start, span.end))
        assert probabilities == sorted(probabilities, reverse=True) and sum(probabilities) == pytest.approx(1)
        json.dumps(span.readings, allow_nan=False)
    for type in TYPES:
        assert all(left.end <= right.start for left, right in pairwise(span for span in spans if span.type == type))
