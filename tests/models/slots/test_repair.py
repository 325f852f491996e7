"""Slot repair, from training rows and catalogues to the value in an answer."""

from random import Random

import pytest
import tensorflow as tf

from misheard.components.exporter.repair_fitting import calibrate
from misheard.models.inputs.normaliser import Normaliser, split_joined
from misheard.models.slots.private_values import repair_to_private
from misheard.models.slots.repair import Repair
from misheard.models.slots.sounds import Sounds
from misheard.models.slots.value_index import Lists, spans_of
from misheard.schema.corpus.utterance import Hypothesis, Slot, Utterance
from misheard.speech.known_values import KnownValues, Value
from misheard.speech.lexicon import lexicon_of

SLOTS, SOUNDS, NORMALISER = ("contact", "food", "station", "time"), Sounds("en"), Normaliser("en")


def rows(slot, value, times=4, heard=None, group=None):
    openings = ["please", "now", "i want", "get", "and then"][:times]
    return [
        Utterance(
            f"{opening} {value}",
            "x",
            group=group,
            slots=(Slot(slot, value, len(opening) + 1, len(opening) + 1 + len(value)),),
            asr=(Hypothesis("r", f"{opening} {heard}"),) if heard else (),
        )
        for opening in openings
    ]


ROWS = [
    *rows("food", "Lebanese"),
    *rows("food", "halal", heard="hello"),
    *rows("food", "austrian"),
    *rows("food", "australian"),
    *rows("food", "thai"),
    *rows("time", "seventeen minutes"),
    *rows("contact", "Katharine", times=2) * 5,
    *rows("contact", "Stephenson", times=5, group="one caller"),
]


def fitted(catalogues):
    known = KnownValues.learn(ROWS, catalogues, "en", 3, lambda release: True)
    calibrate(repair := Repair(known, SLOTS, SOUNDS), known, [], SLOTS)
    return repair


def inputs(slot, heard, *lower):
    words, rank = split_joined(tf.constant([heard, *lower]))
    return spans_of([Value(slot, heard)], SLOTS), Lists(words, 0 * rank, rank)


def repaired(repair, slot, heard, *lower):
    return repair(*inputs(slot, heard, *lower), tf.constant([heard]))[0].numpy()[0].decode()


@pytest.fixture(scope="module")
def repair():
    return fitted({"station": ["Paddington", "King's Cross", "Platform 19"]})


@pytest.mark.parametrize(
    ("slot", "hypotheses", "value"),
    [
        ("food", ["lebanon ease"], "Lebanese"),
        ("food", ["hello"], "halal"),  # as in training
        ("food", ["die", "thai"], "thai"),
        ("time", ["seventeen minuets"], "seventeen minutes"),
        ("station", ["padding ton"], "padding ton"),  # only its spaces differ
        ("station", ["pudding tin"], "Paddington"),
        ("station", ["kings across"], "King's Cross"),
    ],
)
def test_a_misheard_value_is_recovered(repair, slot, hypotheses, value):
    assert repaired(repair, slot, *hypotheses) == value


@pytest.mark.parametrize(
    ("slot", "hypotheses"),
    [
        ("food", ["die"]),
        ("food", ["peruvian"]),
        ("food", ["austrian", "australian"]),  # known
        ("station", ["lebanon ease"]),  # another slot's
        ("time", ["seventy minutes", "seventeen minutes"]),
        ("station", ["platform ninety"]),
        ("contact", ["catherine"]),  # in two sentences, however often
        ("contact", ["stevenson"]),  # one caller's
    ],
)
def test_new_values_numbers_and_other_peoples_values_are_left_alone(repair, slot, hypotheses):
    assert repaired(repair, slot, *hypotheses) == hypotheses[0]


def test_a_withheld_value_is_not_in_the_model_as_text(repair):
    stored = b" ".join(text for each in repair.variables if each.dtype == tf.string for text in each.numpy()).lower()
    assert b"lebanese" in stored and b"katharine" not in stored and b"stephenson" not in stored


def test_an_entry_is_found_among_a_hundred_thousand():
    random, common = Random(0), lexicon_of("en").commonest[2000:]
    repair = fitted({"station": [*(" ".join(random.sample(common, 2)) for _ in range(100_000)), "Mornington Crescent"]})
    assert repaired(repair, "station", "morning tin present") == "Mornington Crescent"
    assert repaired(repair, "station", "ouagadougou") == "ouagadougou"


@pytest.mark.parametrize(
    ("hypotheses", "known", "value"),
    [
        (["john"], True, "Jon"),
        (["anna lease"], False, "Annaliese"),
        (["anna lease"], True, ""),
        (["carrie"], False, ""),
        (["harry", "gary"], False, "Gary"),
        (["room fifteen"], False, ""),
        (["tie"], False, ""),  # another slot's
    ],
)
def test_a_callers_own_values(hypotheses, known, value):
    spans, lists = inputs("contact", *hypotheses)
    own = [
        "contact\tJon\ncontact\tAnnaliese\ncontact\tBarry Smith\ncontact\tRoom 50\nfood\tThai"
        + "\ncontact\tGary" * (len(hypotheses) > 1)
    ]
    found = repair_to_private(
        spans, tf.constant(["contact"]), tf.constant([known]), lists, tf.constant(own), NORMALISER, SOUNDS
    )
    assert found.numpy()[0].decode() == value
