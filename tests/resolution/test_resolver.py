"""The step after the model, given predictions written by hand. A slot is marked as in "at [vendor: target]"."""

from copy import replace
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from misheard.evaluation.measures import Score
from misheard.resolution.calibration import fit_weights
from misheard.resolution.knowledge import Knowledge
from misheard.resolution.learning import learn_knowledge
from misheard.resolution.resolver import Resolver
from misheard.schema.answer import SLOTS_PER_WORD, Prediction
from misheard.schema.corpus.slot_lists import SlotLists
from misheard.schema.corpus.utterance import ImpliedSlot, Utterance
from misheard.schema.errors import InputError
from misheard.schema.request import Request
from misheard.schema.text.words import locate_words

from ..made_up import answer, unmarked

SLOTS = ("card", "date", "person", "reference", "vendor")
TRAINING = {
    "spending": [
        "how much did i spend at [vendor: amazon] [date: yesterday]",
        "what did i spend at [vendor: ikea] [date: on monday]",
        "show my spending at [vendor: amazon] please",
        "list my payments to [vendor: amazon]",
    ],
    "transfer": [
        "send $50 to [person: bob] please",
        "transfer ten dollars to [person: ann] [date: tomorrow]",
        "i want to pay [person: bob] with the reference [reference: AB1234]",
    ],
    "pay_card": ["pay my [card: emblem] bill", "will you pay the [card: emblm] bill please"],
}
NOW = "2027-05-07T10:00:00+02:00"


def resolver_with(types=None, **lists):
    rows = [(intent, *unmarked(marked)) for intent, texts in TRAINING.items() for marked in texts]
    utterances = [Utterance(text, intent, slots=slots) for intent, text, slots in rows]
    knowledge = learn_knowledge(utterances, SLOTS, "en", SlotLists.from_json(lists), types or {}, least_uses=3)
    return Resolver(Knowledge.from_bytes(knowledge.to_bytes()))


VENDORS = {"Whole Foods": [], "Best Buy": [], "Starbucks": ["sbux"], "Target": [], "Zalando": []}
LISTS = resolver_with(
    names={"vendor": VENDORS}, synonyms={"emblm": "emblem"}, patterns={"reference": [r"[A-Z]{2}\d{4}"]}
)
TYPED = resolver_with({"amount": "money", "day": "date", "account": "digits", "surname": "code"})


def predicted(marked, intent, probability=0.8, hypothesis=0):
    text, plain = answer(marked, intent)
    slots = tuple(replace(slot, confidence=probability) for slot in plain.slots)
    places, probabilities = [], []
    for word in locate_words(text):
        name = next((slot.name for slot in slots if slot.start <= word.start < slot.end), None)
        places += [SLOTS.index(name) if name else 0] * SLOTS_PER_WORD
        probabilities += [probability if name else 0.0] + [0.0] * (SLOTS_PER_WORD - 1)
    return text, Prediction(replace(plain, slots=slots), hypothesis, tuple(places), tuple(probabilities), "model")


def resolve(resolver, marked, intent, lower=(), confidence=None, probability=0.8, **keys):
    text, prediction = predicted(marked, intent, probability)
    request = Request(((text, confidence), *lower)).with_keys({"now": NOW, **keys})
    slots = resolver.resolve(request, prediction).slots
    assert all(text[slot.start : slot.end] == slot.heard for slot in slots if slot.start is not None)
    return slots


def meant(*arguments, **keys):
    return [(slot.name, slot.resolved) for slot in resolve(*arguments, **keys)]


@pytest.mark.parametrize(
    ("marked", "heard", "resolved"),
    [
        ("what did i spend at [vendor: whole] foods", "whole foods", "Whole Foods"),
        ("what did i spend at [vendor: best] [vendor: buy]", "best buy", "Best Buy"),
        ("what did i spend at [vendor: star] [card: bucks]", "star bucks", "Starbucks"),
        ("what did i spend at wholefoods", "wholefoods", "Whole Foods"),
        ("What did I spend at Target?", "Target", "Target"),
        ("what did i spend at [vendor: target please]", "target", "Target"),
        ("show my sbux spending", "sbux", "Starbucks"),
        ("show zalando's payments", "zalando's", "Zalando"),
        ("target", "target", "Target"),
    ],
)
def test_a_listed_name_is_found_whole(marked, heard, resolved):
    (slot,) = resolve(LISTS, marked, "spending")
    assert (slot.name, slot.heard, slot.resolved) == ("vendor", heard, resolved)


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("did i reach my savings target", "spending"),
        ("is this the best buy", "pay_card"),
        ("will you pay my bill", "pay_card"),
    ],
)
def test_ordinary_words_in_a_list_need_a_reason(text, intent):
    assert meant(LISTS, text, intent, values={"person": ["Will", "Bill"]}) == []


def test_a_listed_name_does_not_take_a_longer_ones_place():
    assert meant(LISTS, "pay [person: john jacob]", "transfer", values={"person": ["John"]}) == [
        ("person", "john jacob")
    ]
    assert meant(LISTS, "spending at [vendor: target two]", "spending") == [("vendor", "target two")]


def test_a_callers_own_name_is_found_untagged():
    assert meant(LISTS, "send it to siobhan", "transfer", values={"person": ["Siobhan"]}) == [("person", "Siobhan")]


def test_near_names_are_offered_and_not_taken():
    values = {"person": ["Jan Smith", "Daniel Smith", "Ann Lee"]}
    (slot,) = resolve(LISTS, "send it to [person: dan smith]", "transfer", values=values)
    assert (slot.resolved, {each.resolved for each in slot.alternatives}) == (
        "dan smith",
        {"Jan Smith", "Daniel Smith"},
    )


def test_a_synonym_keeps_its_words_as_the_value():
    for marked in ("pay my [card: Emblm] bill", "pay my Emblm bill"):
        (slot,) = resolve(LISTS, marked, "pay_card")
        assert (slot.name, slot.value, slot.resolved) == ("card", "Emblm", "emblem")


@pytest.mark.parametrize("said", ["XY9876", "x y nine eight seven six"])
def test_a_regular_expression_reads_written_and_spoken_forms(said):
    assert meant(LISTS, f"use the reference {said} please", "transfer") == [("reference", "XY9876")]
    assert meant(LISTS, "use the reference XY98765", "transfer") == []


def test_an_expression_that_backtracks_for_ever_is_given_up():
    assert meant(resolver_with(patterns={"reference": ["(a|aa)+b"]}), "a" * 2000 + " b", "transfer") == []


USD_250 = {"amount": 250, "currency": "USD"}


@pytest.mark.parametrize(
    ("marked", "slots"),
    [
        ("transfer two hundred and fifty dollars to [person: john]", [("amount", USD_250), ("person", "john")]),
        ("transfer [card: two hundred] and [person: fifty] dollars", [("amount", USD_250)]),
        ("send [person: john $250]", [("person", "john"), ("amount", USD_250)]),
        ("send [person: john] 250", [("person", "john"), ("amount", {"amount": 250, "currency": None})]),
        ("pay the [date: day after] [date: tomorrow]", [("day", "2027-05-09")]),
        ("pay [date: tomorrow]", [("day", "2027-05-08")]),
        ("pay on may 12", [("day", "2027-05-12")]),
        ("may i have that one", []),
        ("oh seven nine double four", [("account", "07944")]),
        ("[person: s m i t h]", [("surname", "SMITH")]),
    ],
)
def test_a_typed_value_comes_whole(marked, slots):
    assert meant(TYPED, marked, "transfer") == slots


def test_what_the_bot_expects_is_a_lean_and_no_filter():
    context = {"expects": ["amount"]}
    expected = [("amount", {"amount": 25, "currency": None})]
    assert meant(TYPED, "[date: twenty five]", "spending", probability=0.99, context=context) == expected
    assert meant(TYPED, "[date: tomorrow]", "spending", context=context) == [("day", "2027-05-08")]


def test_two_slots_of_one_type_are_filled_in_turn_and_with_doubt():
    first, second = resolve(resolver_with({"start": "date", "end": "date"}), "from may 9 until may 12", "spending")
    assert [(slot.name, slot.resolved) for slot in (first, second)] == [("start", "2027-05-09"), ("end", "2027-05-12")]
    assert first.confidence < resolve(TYPED, "from may 9", "spending")[0].confidence


@pytest.mark.parametrize("expects", [[], ["start"]])
def test_slots_of_one_type_are_filled_in_the_order_of_the_sentence(expects):
    resolver, text = resolver_with({"start": "date", "end": "date"}), "from tomorrow to the first of next month"
    assert meant(resolver, text, "spending", context={"expects": expects}) == [
        ("start", "2027-05-08"),
        ("end", "2027-06-01"),
    ]


@pytest.mark.parametrize(("slot", "resolved"), [("count", 5), ("at", "17:00:00"), ("account", "5")])
def test_the_slot_that_the_bot_asked_for_wins_words_that_suit_several(slot, resolved):
    resolver = resolver_with({"count": "number", "at": "time", "account": "digits"})
    assert meant(resolver, "five", "spending", context={"expects": [slot]}) == [(slot, resolved)]


@pytest.mark.parametrize(
    ("text", "expects", "values"),
    [
        ("send fifty no sorry sixty dollars", [], ["sixty dollars"]),
        ("Send $50, I mean $60.", [], ["$60"]),
        ("not today tomorrow", [], ["tomorrow"]),
        ("tomorrow instead of today", [], ["tomorrow"]),
        ("today or tomorrow", [], ["today", "tomorrow"]),
        ("tomorrow no one is home", [], ["tomorrow"]),
        ("send two payments", [], []),
        ("send fifty towards it", [], ["fifty"]),
        ("fifty sounds good", ["amount"], ["fifty"]),
        ("last four are zero zero one seven", ["account"], ["zero zero one seven"]),
    ],
)
def test_a_value_that_is_taken_back_or_counts_something_else_is_no_slot(text, expects, values):
    assert [slot.value for slot in resolve(TYPED, text, "transfer", context={"expects": expects})] == values


@pytest.mark.parametrize("text", ["from thursday to monday", "From May 13th until Monday."])
def test_a_range_of_dates_ends_after_it_starts(text):
    assert meant(TYPED, text, "transfer") == [("day", "2027-05-13"), ("day", "2027-05-17")]


def test_lower_hypotheses_settle_what_the_words_leave_open():
    resolver = resolver_with({"at": "time"})
    assert meant(resolver, "at six", "spending", [("at six a m", 0.001)], 0.5) == [("at", "18:00:00")]
    assert meant(resolver, "at six", "spending", [("at six a m", 0.4)], 0.5) == [("at", "06:00:00")]


@pytest.mark.parametrize(
    ("marked", "listed", "resolved"),
    [
        ("pay [person: jose] [person: garcia]", ["José García"], ["José García"]),
        ("pay [person: Zoë]", ["Zoe"], ["Zoe"]),
        ("pay [person: Zoë]", ["Zoe", "Zoë"], ["Zoë"]),
        ("pay [person: maryann]", ["Mary Ann", "Maryann"], ["Maryann"]),
        ("pay [person: tim] [person: reed]", ["Tom Reed"], ["tim reed"]),
        ("pay [person: tim], [person: reed]", [], ["tim", "reed"]),
        ("pay [person: tim] [person: tom]", ["Tim", "Tom"], ["Tim", "Tom"]),
        ("uh grace please", ["Grace"], ["Grace"]),
    ],
)
def test_a_name_comes_whole_and_as_the_entry_that_was_heard(marked, listed, resolved):
    assert [slot.resolved for slot in resolve(LISTS, marked, "transfer", values={"person": listed})] == resolved


@pytest.mark.parametrize(("language", "text"), [("zh", "查询星巴克的AB1234"), ("de", "zeige 星巴克 mit AB1234")])
def test_lists_and_expressions_work_in_languages_that_lack_types(language, text):
    lists = SlotLists({"vendor": {"星巴克": ()}}, patterns={"reference": (r"[A-Z]{2}\d{4}",)})
    resolver = Resolver(learn_knowledge([], SLOTS, language, lists, {}, least_uses=3))
    assert meant(resolver, text, "spending") == [("vendor", "星巴克"), ("reference", "AB1234")]


def test_a_confidence_next_to_nothing_gives_a_probability():
    (slot,) = resolve(TYPED, "fifty dollars", "transfer", [("fifteen dollars", 1.0)], 1e-320)
    assert 0 < slot.confidence < 1


def test_a_near_tie_shows_as_doubt_with_an_alternative():
    (slot,) = resolve(TYPED, "fifty dollars", "transfer", [("fifteen dollars", 0.40)], 0.41)
    (other,) = slot.alternatives
    assert (slot.resolved["amount"], other.resolved["amount"]) == (50, 15)
    assert 0.35 < other.confidence < slot.confidence < 0.55
    (sure,) = resolve(TYPED, "fifty dollars", "transfer", [("$50", 0.4), ("fifteen dollars", 0.001)], 0.9)
    assert sure.confidence > 0.9 and not sure.alternatives


def test_a_slot_that_only_a_lower_hypothesis_has_is_found_if_that_is_credible():
    def found(resolver, best, lower, confidence):
        return meant(resolver, best, "spending", [(lower, confidence)], 0.5)

    assert found(LISTS, "what did i spend at the land", "what did i spend at zalando", 0.4) == [("vendor", "Zalando")]
    assert found(LISTS, "what did i spend at the land", "what did i spend at zalando", 0.001) == []
    assert found(TYPED, "send nifty collars", "send fifty dollars", 0.4) == [
        ("amount", {"amount": 50, "currency": "USD"})
    ]
    assert found(TYPED, "send", "send tomorrow", 0.4) == [("day", "2027-05-08")]


def test_offsets_count_in_the_first_hypothesis_even_when_it_is_empty():
    text, prediction = predicted("pay [person: bob]", "transfer", hypothesis=1)
    (slot,) = LISTS.resolve(Request((("", None), (text, None))), prediction).slots
    assert (slot.value, slot.start, slot.end, slot.heard) == ("bob", 0, 0, "")


@pytest.mark.parametrize(
    ("marked", "value"),
    [
        ("pay [person: mary]-jane now", "mary-jane"),
        ("pay [person: AC]/[vendor: DC], now", "AC/DC"),
        ("pay [person: bob],now", "bob"),
    ],
)
def test_a_slot_never_cuts_a_written_token(marked, value):
    assert [slot.value for slot in resolve(LISTS, marked, "transfer")] == [value]


def test_typed_values_that_the_corpus_does_not_label_are_not_judged():
    resolver = resolver_with({"amount": "money", "date": "date"})
    text, prediction = predicted("send $5 [date: tomorrow]", "transfer")
    whole = resolver.resolve(Request.of_text(text), prediction)
    assert [[slot.name for slot in each.slots] for each in (whole, resolver.judged(whole))] == [
        ["amount", "date"],
        ["date"],
    ]


@pytest.mark.parametrize("keys", [{"values": {"persn": ["Jon"]}}, {"context": {"expects": ["Person"]}}])
def test_a_mistyped_slot_name_is_refused(keys):
    with pytest.raises(InputError, match='Did you mean "person"'):
        LISTS.check(Request.of_text("hi").with_keys(keys))


def test_no_rare_word_of_training_is_stored():
    rows = [
        Utterance(text, "call", slots=slots) for text, slots in map(unmarked, ["ask zsofia about [person: quillon]"])
    ]
    knowledge = learn_knowledge(rows, SLOTS, "en", SlotLists(), {}, least_uses=3)
    assert "about" in repr(knowledge.usage.cues) and not {"zsofia", "quillon"} & set(repr(knowledge).split("'"))


def test_confidence_is_fitted_to_how_often_a_reading_is_right():
    resolver = resolver_with()
    text, prediction = predicted("pay [person: zed]", "transfer", probability=0.99)
    right, wrong = (Utterance(text, "transfer", slots=unmarked(marked)[1]) for marked in ("pay [person: zed]", text))
    dev = [(row, Request.of_text(text), prediction) for row in [right] * 300 + [wrong] * 700]
    resolver.knowledge.weights = fit_weights(resolver.knowledge, dev)
    assert resolver.resolve(Request.of_text(text), prediction).slots[0].confidence == pytest.approx(0.3, abs=0.02)


WORDS = st.sampled_from(
    [
        "pay",
        "at",
        "to",
        "star",
        "bucks",
        "best",
        "buy",
        "target",
        "$5",
        "fifty",
        "dollars",
        "may",
        "9",
        "s",
        "m",
        "i",
        "t",
        "h",
        "AB1234",
        "wi-fi",
        "北",
    ]
)
TAGGED = st.lists(st.tuples(WORDS, st.sampled_from([*SLOTS, "", "", ""])), max_size=8)
EVERYTHING = resolver_with(TYPED.knowledge.types, names={"vendor": VENDORS}, patterns={"reference": [r"\w*\d+"]})


@given(TAGGED, st.lists(st.lists(WORDS, max_size=8), max_size=3))
def test_slots_never_overlap_and_their_confidences_add_up(tagged, lower):
    marked = " ".join(f"[{slot}: {word}]" if slot else word for word, slot in tagged)
    slots = resolve(EVERYTHING, marked, "transfer", [(" ".join(words), None) for words in lower])
    edges = [edge for slot in slots for edge in (slot.start, slot.end)]
    assert edges == sorted(edges)
    for slot in slots:
        assert slot.value and 0 <= slot.confidence + sum(each.confidence for each in slot.alternatives) <= 1.001


def test_roles_resolved_values_and_implied_slots_are_learnt_answered_and_scored():
    def row(marked, *roles, implied=()):
        text, slots = unmarked(marked)
        labelled = (
            replace(slot, role=role, resolved=slot.value.upper()) for slot, role in zip(slots, roles, strict=True)
        )
        return Utterance(text, "move", slots=tuple(labelled), implied=implied)

    urgent = (ImpliedSlot("speed", "fast"),)
    rows = []
    for first, second in permutations(["visa", "debit", "emblem"], 2):
        rows += [
            row(f"from [card: {first}] to [card: {second}]", "from", "to"),
            row(f"to [card: {first}] from [card: {second}] right now", "to", "from", implied=urgent),
        ]
    resolver = Resolver(Knowledge.from_bytes(learn_knowledge(rows, SLOTS, "en", SlotLists(), {}, 3).to_bytes()))
    marked = "move it to [card: visa] from [card: debit] right now"
    slots = resolve(resolver, marked, "move")
    assert [(slot.name, slot.resolved, slot.role, slot.start) for slot in slots] == [
        ("card", "VISA", "to", 11),
        ("card", "DEBIT", "from", 21),
        ("speed", "fast", None, None),
    ]
    labelled, whole = row(marked, "to", "from", implied=urgent), replace(answer("", "move")[1], slots=slots)
    other = replace(slots[0], resolved="EMBLEM")
    errors = [
        Score.of(labelled, replace(whole, slots=each), "en").slot_errors
        for each in (slots, slots[:2], (other, *slots[1:]))
    ]
    assert errors == [0, 1, 1]
