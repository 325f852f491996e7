"""Each row has a sentence with its value in brackets, and the value's readings, best first."""

import json
import re
from datetime import datetime
from pathlib import Path

import pytest

from misheard.benchmarks import typed_values
from misheard.resolution.types import TYPES, find_values, supported_types

NOW = datetime.fromisoformat("2027-01-05T10:15:00-05:00")  # a Tuesday


def money(amount, currency="USD"):
    return {"amount": amount, "currency": currency}


EXPLICIT = {
    "number": [
        ("[a hundred thousand]", 100_000),
        ("[twelve hundred and five]", 1205),
        ("[two and a half million] people", 2_500_000),
        ("it is [minus three point five].", -3.5),
        ("[1,250]", 1250),
        ("[1½] cups", 1.5),
        ("[half a dozen] eggs", 6),
        ("tune to [one oh five point three]", 105.3),
        ("[twentyfive]", 25),
        ("[two point oh five]", 2.05),
        ("[２５]", 25),
        ("set the volume to [one]", 1),
    ],
    "ordinal": [("the [twenty first] floor", 21), ("the [second] one", 2), ("the [second to last] one", -2)],
    "money": [
        ("transfer [two hundred and fifty dollars] to john", money(250)),
        ("Send [two hundred, um, and and fifty dollars].", money(250)),
        ("It is [$1,250.50].", money(1250.5)),
        ("[twelve dollars and fifty cents]", money(12.5)),
        ("[dollar fifty]", money(1.5)),
        ("[two grand]", money(2000, None)),
        ("[$1.5 million]", money(1_500_000)),
        ("[$50 Canadian]", money(50, "CAD")),
        ("[€1.250,50]", money(1250.5, "EUR")),
        ("[50p]", money(0.5, "GBP")),
        ("[one fifty dollars]", money(150), money(1.5)),
        ("send for [hundred dollars]", money(100), money(400)),
    ],
    "date": [
        ("pay my visa [the day after tomorrow]", "2027-01-07"),
        ("[the first day of next month]", "2027-02-01"),
        ("[a week from friday]", "2027-01-15"),
        ("[a week tomorrow]", "2027-01-13"),
        ("twice a week on [friday]", "2027-01-08"),
        ("in about [three days]", "2027-01-08"),
        ("in [four business days]", "2027-01-11"),
        ("[last tuesday]", "2026-12-29"),
        ("[next friday]", "2027-01-15", "2027-01-08"),
        ("on [tuesday]", "2027-01-12", "2027-01-05"),
        ("what did i spend on [friday]", "2027-01-01", "2027-01-08"),
        ("i was hoping for [friday]", "2027-01-08"),
        ("[thursday the 15th]", "2027-01-15", "2027-01-14"),
        ("[03/04]", "2027-03-04", "2027-04-03"),
        ("[13/05/27]", "2027-05-13"),
        ("[the tenth of the twelfth nineteen ninety]", "1990-12-10"),
        ("[May 9th, '85]", "1985-05-09"),
        ("[may twenty twenty twenty eight]", "2028-05-20"),
        ("[may twenty twenty eight]", "2028-05-01", "2028-05-31"),
        ("[May 9], 5 pm", "2027-05-09"),
        ("[feb 29]", "2028-02-29"),
        ("[december twentieth]", "2027-12-20", "2026-12-20"),
        ("[the last friday of march]", "2027-03-26"),
        ("[the monday after easter]", "2027-03-29"),
        ("on [thanksgiving]", "2027-11-25"),
        ("[this weekend]", "2027-01-09", "2027-01-10"),
    ],
    "time": [
        ("Wake me at [6.30 p.m.]", "18:30:00"),
        ("[six thirty p m]", "18:30:00"),
        ("[seven a. m.] please", "07:00:00"),
        ("[six um am]", "06:00:00"),
        ("six [six am]", "06:00:00"),
        ("at [six]", "18:00:00", "06:00:00"),
        ("wake me at [six]", "06:00:00", "18:00:00"),
        ("tomorrow morning at [six]", "06:00:00"),
        ("[quarter to five]", "16:45:00", "04:45:00"),
        ("[quarter to twelve in the morning]", "11:45:00"),
        ("[half past six in the evening]", "18:30:00"),
        ("[zero eight hundred hours]", "08:00:00"),
        ("in [an hour and a half]", "11:45:00"),
    ],
    "duration": [
        ("[an hour and a half]", 5400),
        ("[hour and a half]", 5400),
        ("[2h30m]", 9000),
        ("[three quarters of an hour]", 2700),
        ("a [thirty second] timer", 30),
        ("[two hours] a day", 7200),
    ],
    "digits": [
        ("[oh seven nine double four]", "07944"),
        ("Call [(415) 555-0123].", "4155550123"),
        ("[1,2,3,4]", "1234"),
        ("[six six one two] fifty dollars", "6612"),
        ("[one two three four] oh wait", "1234"),
        ("[one for nine two]", "1492", "192"),
        ("[eight hundred five five five]", "800555", "80555"),
    ],
    "code": [
        ("[s m i t h]", "SMITH"),
        ("Smith, [S-M-I-T-H].", "SMITH"),
        ("[j o h n] i think", "JOHN"),
        ("[b as in bravo double l seven]", "BLL7"),
        ("[d as in boy o b]", "BOB"),
        ("[m a are k]", "MARK"),
        ("[AB-12-CD]", "AB12CD"),
        ("[alpha bravo one oh two]", "AB102", "AB1O2"),
    ],
    "email": [
        ("It's [John@Example.com].", "john@example.com"),
        ("[john.smith at gmail.com]", "john.smith@gmail.com"),
        ("[mike seven at g mail dot c o m] please", "mike7@gmail.com"),
        ("smith [s m i t h at a. o. l. dot com]", "smith@aol.com"),
        ("[jo at formula one dot com]", "jo@formulaone.com", "jo@formula1.com"),
        ("to [jo smith at x dot org]", "josmith@x.org", "smith@x.org", "jo.smith@x.org"),
    ],
}
POSSIBLE = {
    "number": [("that [one]", 1), ("the blue [one]", 1), ("[a] ticket", 1), ("at [six] pm", 6)],
    "ordinal": [("wait a [second]", 2), ("may [ninth]", 9)],
    "money": [("[twenty five]", money(25, None)), ("[two fifty]", money(250, None), money(2.5, None))],
    "date": [("[may] i", "2027-05-01", "2027-05-31"), ("on [the ninth] floor", "2027-01-09")],
    "time": [("at [three] shops", "15:00:00", "03:00:00"), ("the [midnight] sun", "00:00:00")],
    "duration": [("wait [a second]", 1), ("[three days] ago", 259_200)],
    "digits": [("[twenty five]", "25"), ("send [1500] to jo", "1500")],
    "code": [("[november 15 2027]", "N152027"), ("call [JO SMITH] now", "JOSMITH")],
    "email": [("[look at example dot com]", "look@example.com")],
}


def rows(table, explicit):
    return [(type, marked, readings, explicit) for type in table for marked, *readings in table[type]]


@pytest.mark.parametrize(("type", "marked", "readings", "explicit"), rows(EXPLICIT, True) + rows(POSSIBLE, False))
def test_a_value_is_read_whole(type, marked, readings, explicit):
    text = marked.replace("[", "").replace("]", "")
    (span,) = [span for span in find_values(text, [type], NOW) if span.explicit == explicit]
    assert f"{text[: span.start]}[{text[span.start : span.end]}]{text[span.end :]}" == marked
    assert [value for value, _ in span.readings] == readings


@pytest.mark.parametrize(
    ("type", "text", "values"),
    [
        ("number", "between five hundred and one thousand", [500, 1000]),
        ("number", "one hundred and two hundred", [100, 200]),
        ("number", "twenty, five", [20, 5]),
        ("number", "two twelve inch pizzas", [2, 12]),
        ("number", "hundreds of ones", []),
        ("number", "two quarter pounders", [2]),
        ("number", "one point 0.0", [1, 0]),
        ("date", "february thirtieth", []),
        ("date", "may 30th to the 2nd", ["2027-05-30", "2027-06-02"]),
        ("date", "the 9th to the 12th of may", ["2027-05-09", "2027-05-12"]),
        ("time", "from eleven to two pm", ["11:00:00", "14:00:00"]),
        ("digits", "from one two three four to five six seven eight", ["1234", "5678"]),
        ("code", "i see a hotel", []),
        ("email", "email jo at work at five", []),
    ],
)
def test_neighbouring_values_stay_apart(type, text, values):
    assert [span.readings[0][0] for span in find_values(text, [type], NOW)] == values


@pytest.mark.parametrize(
    ("language", "type", "text", "value"),
    [
        ("fr", "money", "envoie deux cent cinquante euros", money(250, "EUR")),
        ("fr", "money", "1 250,50 €", money(1250.5, "EUR")),
        ("fr", "number", "quatre-vingt-dix-sept virgule cinq", 97.5),
        ("de", "number", "zweihundertfünfzig", 250),
        ("de", "number", "dreißig", 30),
        ("pt", "digits", "é o 1234", "1234"),
        ("es", "money", "cambia 20 euros a dólares", money(20, "EUR")),
        ("de", "ordinal", "der dritte", 3),
        ("es", "digits", "cero siete nueve cuatro", "0794"),
        ("es", "ordinal", "el 3º", 3),
        ("it", "money", "dodici euro e cinquanta", money(12.5, "EUR")),
        ("pt", "number", "duzentos e cinquenta", 250),
        ("nl", "number", "tweehonderdvijftig", 250),
        ("da", "number", "to hundrede og halvtreds", 250),
    ],
)
def test_other_languages(language, type, text, value):
    assert [span.readings for span in find_values(text, [type], NOW, language)] == [((value, 1),)]


def test_a_type_that_a_language_lacks_is_refused():
    assert supported_types("en") == list(TYPES)
    assert supported_types("de") == ["number", "ordinal", "money", "digits"]
    with pytest.raises(ValueError, match="no type 'date' for the language 'de'"):
        find_values("morgen", ["date"], NOW, "de")


def test_the_benchmarks_sentences():
    examples = list(typed_values.examples(Path(typed_values.__file__).with_suffix(".tsv")))
    assert len(examples) > 200
    assert [example.text for example in examples if not typed_values.is_right(example)] == []


def test_the_manuals_examples():
    page = (Path(__file__).parents[3] / "docs/types.md").read_text(encoding="utf-8")
    examples = re.findall(r"^\| `(\w+)` \| `([^`]+)` \| (`.*`) \|$", page, re.MULTILINE)
    assert {type for type, _, _ in examples} == set(TYPES)
    for type, text, shown in examples:
        (span,) = find_values(text, [type], NOW)
        assert ", ".join(f"`{json.dumps(value)}`" for value, _ in span.readings) == shown
