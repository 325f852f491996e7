import json
import re
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from misheard.resolution.learnt import slots as learnt_slots
from misheard.resolution.learnt.linear import Linear
from misheard.resolution.learnt.privacy import hashed
from misheard.resolution.learnt.slots import LearntSlots, fit
from misheard.resolution.nbest import NBest
from misheard.schema.corpus.utterance import Hypothesis, ImpliedSlot, Slot, Utterance


def row(marked, intent="any", **others):
    """Slots are written [words|name|role|group]."""
    text, slots = "", []
    for number, part in enumerate(re.split(r"[\[\]]", marked)):
        if number % 2:
            part, name, role, group = [*part.split("|"), "", ""][:4]
            slots.append(Slot(name, part, len(text), len(text) + len(part), role=role or None, group=group or None))
        text += part
    return Utterance(text, intent, slots=tuple(slots), **others)


def mention(name, value, resolved, group=None):
    return Utterance(value, "any", slots=(Slot(name, value, 0, len(value), resolved=resolved),), group=group)


def nbest(*hypotheses):
    return NBest(hypotheses, 0, "en")


def learnt(rows, language="en"):
    return LearntSlots(json.loads(json.dumps(fit(rows, language, 3))), language)


def assert_labels_come_back(model, marked):
    expected = row(marked)
    bare = [replace(slot, role=None, group=None) for slot in expected.slots]
    labels = [(slot.role, slot.group) for slot in expected.slots]
    assert model.roles_and_groups(expected.transcript, bare) == labels
    assert model.roles_and_groups(expected.transcript, bare[::-1]) == labels[::-1]


def test_plain_slots_teach_nothing():
    said = row("play [jazz|genre]")
    assert fit([said], "en", 3) == fit([], "en", 3) == {}
    model = LearntSlots({}, "en")
    assert model.resolved("genre", "jazz") is None and model.implied(nbest(("play", None)), "any") == []
    assert model.roles_and_groups(said.transcript, said.slots) == [(None, None)]


def test_probabilities_against_worked_values():
    model = Linear(["a", "b"], [-1.0, 0.0], {hashed("x"): [(0, 4.0)], hashed("y"): [(1, -1e6)]})
    assert model.probabilities({"x": 0.5, "y": 1, "z": 1}) == pytest.approx({"a": 0.7310586, "b": 0})


@pytest.fixture(scope="module")
def values():
    countries = ("Austria", "Gambia", "Zambia", "Portugal", "Peru")
    return learnt(
        [
            *(mention("country", name, name, caller) for name in countries for caller in "abcdefghij"),
            mention("price", "moderately", "moderate"),
            mention("price", "steak house", "high"),
            mention("budget", "middling", "moderate"),
            mention("budget", "free", 0),
            mention("sum", "five dollars", {"amount": 5}),
            mention("friend", "Tamika", "user-1"),
            *(mention("friend", "Sam", each) for each in ("user-2", "user-3")),
            *(mention("day", word, f"2027-01-0{day}") for word in ("today", "tomorrow") for day in (1, 2)),
            mention("day", "monday", "2027-01-04"),
        ]
    )


@pytest.mark.parametrize(
    ("name", "value", "resolved"),
    [
        ("price", "Moderately,", "moderate"),
        ("price", "steakhouse", "high"),
        ("price", "MODERATE", "moderate"),
        ("price", "middling", "moderate"),
        ("price", "free", None),
        ("budget", "free", 0),
        ("sum", "$5", {"amount": 5}),
        ("country", "portugual", "Portugal"),
        ("country", "portgual", "Portugal"),
        ("country", "australia", None),
        ("country", "gambit", None),  # another word
        ("country", "xambia", None),  # as near to two
        ("country", "perru", None),  # too short to tell
        ("country", "portugal b", None),
        ("friend", "tamiko", None),  # there are new friends all the time
        ("friend", "sam", None),
        ("day", "monday", None),
        ("genre", "jazz", None),
        ("price", "", None),
    ],
)
def test_resolved_values(values, name, value, resolved):
    assert values.resolved(name, value) == resolved


TRANSFERS = [
    "move [ten|sum] from [checking|account|from] to [savings|account|to]",
    "take it from [savings|account|from]",
    "pay into my [checking|account|to]",
    "send [five|sum] to [brokerage|account|to] from my [savings|account|from]",
    "top it up and send it to my [savings|account|to]",
    "what is my [checking|account] balance",
    "show my [savings|account] balance",
]
PIZZAS = [
    "a [big|size||1] with [ham|topping||1] and a [small|size||2] with [egg|topping||2]",
    "one [small|size||1] pizza with [corn|topping||1] and one [medium|size||2] with [tuna|topping||2]",
    "a [big|size] with [ham|topping]",
]


@pytest.fixture(scope="module")
def bot():
    return learnt(map(row, TRANSFERS + PIZZAS))


@pytest.mark.parametrize(
    "marked",
    [
        "from [checking|account|from] to [savings|account|to]",
        "To [savings|account|to], from [checking|account|from].",
        "to [checking|account|to] from my old [pension|account|from] send [$20|sum]",
        "[savings|account|from] to [checking|account|to]",
        "tell me my [pension|account] balance",
        "a [small|size||1] with [egg|topping||1] and [ham|topping||1] and a [big|size||2] with [corn|topping||2]",
        "a [big|size||1] [ham|topping||1], a [big|size||2] [egg|topping||2] and a [small|size||3] [egg|topping||3]",
        "just a [small|size] with [tuna|topping] and [egg|topping]",
    ],
)
def test_roles_and_groups_of_new_sentences(bot, marked):
    assert_labels_come_back(bot, marked)


def test_roles_are_learnt_from_mishearings_too():
    def heard(marked, text):
        return row(marked, asr=(Hypothesis("r", text),))

    rows = [heard("to [York|city|to]", "two york"), heard("from [Hull|city|from]", "form hull")]
    model = learnt([*rows, heard("from [York|city|from]", "from york")])
    assert_labels_come_back(model, "two [Hull|city|to]")


def test_groups_that_have_names_in_a_script_without_spaces():
    rows = ["[周一|day||out]去[周五|day||back]回", "[周日|day||back]回", "[明天|day||out]去"]
    assert_labels_come_back(learnt(map(row, rows), "zh"), "[后天|day||back]回，[今天|day||out]去")


@settings(max_examples=50, derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(["to", "and", "[a|account]", "[?|account]", "[b|size]", "[5:30|topping]", "[c|new]"])))
def test_any_slots_get_one_answer_each_and_only_labels_that_they_can_have(bot, pieces):
    said = row(" ".join(pieces))
    for slot, (role, group) in zip(said.slots, bot.roles_and_groups(said.transcript, said.slots), strict=True):
        assert role in ((None, "from", "to") if slot.name == "account" else (None,))
        assert group is None or slot.name in ("size", "topping")


ANYWHERE, VEGAN = ImpliedSlot("area", "any"), ImpliedSlot("diet", {"meat": False})
DINING = [
    *(row(text, "find", implied=(ANYWHERE,)) for text in ("anywhere", "anywhere is fine", "oh anywhere please")),
    *(row(text, "find", implied=(VEGAN,)) for text in ("no meat", "no meat please", "oh no meat is fine")),
    *(row(text, "find") for text in ("north please", "south is fine", "oh the west", "with meat", "no", "east")),
    *(row(text, "bye") for text in ("thanks", "bye", "i am not going anywhere")),
]


def test_implied_slots_are_drawn_from_the_whole_list():
    model = learnt(DINING * 3)

    def probability(*hypotheses, intent="find"):
        return dict(model.implied(nbest(*hypotheses), intent, least=0))[ANYWHERE]

    assert {slot for slot, _ in model.implied(nbest(("Anywhere, but no meat.", None)), "find")} == {ANYWHERE, VEGAN}
    assert model.implied(nbest(("north", None)), "find") == model.implied(nbest(), "find") == []
    assert probability(("any wear", 0.3), ("anywhere", 0.3), ("anywhere is", 0.3)) > 0.5
    assert probability(("north", 0.9), ("anywhere", 0.001)) < 0.2
    assert probability(("north", 0.0)) < probability(("north", 0.9), ("anywhere", None)) < 0.5
    assert probability(("going anywhere", None), intent="bye") < probability(("going anywhere", None))


def test_a_slot_that_every_row_implies():
    [(slot, probability)] = learnt(DINING[:3]).implied(nbest(("whatever", None)), "find")
    assert (slot, probability) == (ANYWHERE, pytest.approx(4 / 5, abs=0.01))


def test_a_rare_label_survives_the_thinning_of_a_large_corpus(monkeypatch):
    monkeypatch.setattr(learnt_slots, "_MOST_ROWS", 10)
    rows = [row(f"north {number}", "find") for number in range(200)]
    rows[1:4] = DINING[:3]
    assert [slot for slot, _ in learnt(rows).implied(nbest(("anywhere", None)), "find")] == [ANYWHERE]


def test_applying_needs_neither_scikit_learn_nor_tensorflow():
    script = (
        "import json, sys; from misheard.resolution.learnt.slots import LearntSlots\n"
        "from misheard.resolution.nbest import NBest\n"
        "assert LearntSlots(json.load(sys.stdin), 'en').implied(NBest([('anywhere', None)], 0, 'en'), 'find')\n"
        "assert not {'sklearn', 'tensorflow', 'pocketsphinx'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], input=json.dumps(fit(DINING, "en", 3)), text=True, check=True)


def test_what_few_callers_said_is_stored_as_no_text_and_is_still_resolved():
    rows = [mention("city", "Lisbon", "Lisbon", str(caller)) for caller in range(200)]
    rows += [mention("city", "Quillon", "Xanthe House", "one")] * 5 + [mention("city", "Lisbonx", None)]
    rows += [row("zsofia sends it to [Vrenna|city|to]"), row("from [Lisbon|city|from]"), *DINING]
    rows += [row(f"ymir {count}", group="one", implied=(ImpliedSlot("pin", "odalys"),)) for count in range(5)]
    rows += [row("anywhere near thessaly", implied=(ANYWHERE,))] * 5
    stored = json.dumps(fit(rows, "en", 3)).lower()
    assert "lisbon" in stored
    assert not re.findall("quillon|xanthe|lisbonx|zsofia|vrenna|ymir|odalys|thessaly", stored)
    assert [learnt(rows).resolved("city", each) for each in ("quillon", "lisbonn", "lisbonx")] == [
        "Xanthe House",
        "Lisbon",
        None,
    ]


def test_a_caller_may_change_a_resolved_value(values):
    values.resolved("sum", "five dollars").clear()
    assert values.resolved("sum", "five dollars") == {"amount": 5}
