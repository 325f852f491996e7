from copy import replace

import pytest

from misheard.evaluation.harm import Harm, SlotErrors, harm_by_label, harm_by_slot, slot_errors
from misheard.schema.corpus.utterance import ImpliedSlot

from ..made_up import answer, cases, row


def test_harm_is_counted_against_the_transcripts_of_the_same_rows():
    wrong = answer("x", "wrong")
    rows = [
        row("at [time: two]", domain="alarm", new=answer("at [place: you]", "wrong")),
        row("play", domain="music", transcript=wrong, new=wrong),
        row("unheard", domain="music", transcript=wrong),
    ]
    heard = cases(rows)["new"]
    assert harm_by_label(heard, "domain") == [Harm("alarm", 1, 0, 3), Harm("music", 1, 1, 1)]
    assert harm_by_slot(heard, "en") == [Harm("place", 0, 0, 1), Harm("time", 1, 0, 1)]


@pytest.mark.parametrize(
    ("heard", "misheard", "wrong_tags"),
    [
        ("Order [count: 2] [item: Pizza].", 0, 0),
        ("order [count: two] [item: heater]", 1, 0),
        ("order [count: two] heater", 1, 0),
        ("order [count: two] [item: pizzas]", 1, 0),
        ("border [count: two] pizza", 0, 1),
        ("border 2 [item: pizza]", 0, 1),
        ("[shop: border] [count: two] [item: heater]", 1, 1),
        ("", 2, 0),
    ],
)
def test_a_wrong_slot_is_the_recognisers_fault_or_the_models(heard, misheard, wrong_tags):
    views = cases([row("order [count: two] [item: pizza]", new=answer(heard))])
    assert slot_errors(views["new"], "en") == SlotErrors(misheard, wrong_tags)


def test_nothing_is_misheard_in_a_transcript():
    views = cases([row("order [item: pizza]s", transcript=answer("order pizzas"))])
    assert slot_errors(views["transcript"], "en") == SlotErrors(0, 1)


def test_a_wrongly_resolved_or_implied_value_is_not_blamed_on_the_recogniser():
    utterance, answers = row("order [item: pizza]", new=answer("border [item: pizza]"))
    slots = (replace(utterance.slots[0], resolved="P-17"),)
    heard = cases([(replace(utterance, slots=slots, implied=(ImpliedSlot("count", 1),)), answers)])["new"]
    assert slot_errors(heard, "en") == SlotErrors(0, 2)
    assert harm_by_slot(heard, "en") == [Harm("count", 1, 1, 1), Harm("item", 1, 1, 1)]
