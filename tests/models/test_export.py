"""What the pushed model makes of raw text."""

import unicodedata

import pytest

from misheard.schema.request import Request
from misheard.serving.runtime.local_model import LocalModel


@pytest.fixture(scope="module")
def model(trained_run):
    return LocalModel(trained_run / "serving/1")


def answers_to(model, *texts):
    return model.answer([Request.of_text(text) for text in texts])


def labels(answer):
    return answer.domain, answer.intent, answer.confidence, [slot.name for slot in answer.slots]


@pytest.mark.parametrize(
    "texts",
    [
        ("switch on the kitchen lights", "Switch on, the kitchen lights.", "SWITCH ON THE KITCHEN LIGHTS"),
        ("set a timer for twelve minutes", "Set a timer for 12 minutes!", "set a timer for １２ minutes"),
        ("wake me at five thirty am", "wake me at 5:30 a.m.", "Wake me at 5.30 AM"),
        ("rain in zürich today", unicodedata.normalize("NFD", "rain in Zürich today"), "rain  in\tZÜRICH today"),
    ],
)
def test_how_text_is_written_makes_no_difference_to_labels(model, texts):
    first, *others = map(labels, answers_to(model, *texts))
    assert first[3]
    assert others == [first] * len(others)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("ßß😀 Set an alarm for 6:30 a.m., please", "6:30 a.m."),
        ("Set a timer for 12 minutes.", "12 minutes"),
        ("Turn on the KITCHEN lights", "KITCHEN"),
    ],
)
def test_slots_are_cut_from_the_text_as_sent(model, text, value):
    (answer,) = answers_to(model, text)
    assert [(slot.value, text[slot.start : slot.end]) for slot in answer.slots] == [(value, value)]


def test_texts_without_words_abstain_and_harm_no_other(model):
    *empty, sound = answers_to(model, "", " \t ", "?!", "pause the music")
    assert [(answer.abstain, answer.slots) for answer in empty] == [(True, ())] * 3
    assert (sound.intent, sound.abstain) == ("music_pause", False)


def test_a_lower_hypothesis_can_supply_the_intent(model):
    alone, with_second = model.answer([Request.of_text("zq xv"), Request((("zq xv", None), ("pause the song", None)))])
    assert (alone.abstain, with_second.intent) == (True, "music_pause")


def test_overlong_text_is_never_cut_in_silence(model):
    assert [answer.truncated for answer in answers_to(model, "play " * 20, "play " * 300, "." * 6000)] == [
        False,
        True,
        True,
    ]


def test_the_intent_belongs_to_the_domain_and_slots_do_not_overlap(model, demo_rows):
    pairs = {(row["domain"], row["intent"]) for row in demo_rows}
    scrambled = [
        " ".join(sorted(row["transcript"].split() + other["transcript"].split()))
        for row, other in zip(demo_rows[:200], demo_rows[-200:], strict=True)
    ]
    for answer in answers_to(model, *scrambled):
        assert {(ranked.domain, ranked.intent) for ranked in (answer, *answer.next_intents)} <= pairs
        edges = [edge for slot in answer.slots for edge in (slot.start, slot.end)]
        assert edges == sorted(set(edges))


def test_a_repaired_slot_gives_what_was_heard_too(model):
    """The tiny encoder tags only some of the words that it has never seen."""
    meant = {
        "kitchenn": "kitchen",
        "kittchen": "kitchen",
        "bedroomm": "bedroom",
        "bathroomm": "bathroom",
        "garagge": "garage",
    }
    texts = [
        frame.format(room)
        for room in meant
        for frame in ("turn on the {} lights", "lights off in the {}", "switch off the {} light")
    ]
    slots = [
        (text, slot) for text, answer in zip(texts, answers_to(model, *texts), strict=True) for slot in answer.slots
    ]
    assert all(text[slot.start : slot.end] == slot.heard for text, slot in slots)
    repairs = {(slot.heard, slot.value) for _, slot in slots if slot.value != slot.heard and slot.heard in meant}
    assert repairs and repairs <= meant.items()


def test_a_requests_own_values_reach_no_other_request(model):
    heard = (("turn on the kitchen lights", None),)
    own = Request(heard, (("room", "The Loft"), ("room", "Kitchenn"), ("room", "Kit Chen")))
    answers = model.answer([Request(heard), own, Request(heard)])
    assert [slot.value for answer in answers for slot in answer.slots] == ["kitchen", "Kit Chen", "kitchen"]


def test_an_empty_first_hypothesis_leaves_the_slots_to_the_next_credible_one(model):
    said = "turn on the kitchen lights"
    lists = [(("", None), (said, None)), ((" . ", 0.5), ("", 0.4), (said, 0.4)), (("", 0.9), (said, 0.001))]
    slots = [[(slot.name, slot.value) for slot in answer.slots] for answer in model.answer(list(map(Request, lists)))]
    assert slots == [[("room", "kitchen")], [("room", "kitchen")], []]


def test_types_and_a_callers_own_names_find_slots_that_training_never_had(model):
    heard = (("order a pizza for twenty five bucks and turn on the zol ar lights", None),)
    (answer,) = model.answer([Request(heard, (("room", "Zolar"),))])
    resolved = {slot.name: slot.resolved for slot in answer.slots}
    assert (resolved["amount"], resolved["room"]) == ({"amount": 25, "currency": "USD"}, "Zolar")
