"""Slot repair, from training rows, catalogues and private values to the value in an answer."""

from functools import cache
from random import Random

import pytest
import tensorflow as tf

from misheard.components.exporter.repair_fitting import safe_confusions
from misheard.models.inputs.normaliser import Normaliser, split_joined
from misheard.models.slots.private_values import repair_to_private
from misheard.models.slots.repair import Repair
from misheard.models.slots.sounds import Sounds
from misheard.models.slots.value_index import Lists, spans_of
from misheard.schema.corpus.slot_lists import SlotLists
from misheard.schema.corpus.utterance import Hypothesis, Slot, Utterance
from misheard.schema.features import UNKNOWN_CONFIDENCE
from misheard.schema.text.words import words
from misheard.speech.known_values import KnownValues, value_of
from misheard.speech.lexicon import lexicon_of

sounds, normaliser = cache(Sounds), cache(Normaliser)


def rows(slot, value, times=4, heard=None, group=None):
    return [
        Utterance(
            f"{opening} {value}",
            "x",
            group=group,
            slots=(Slot(slot, value, len(opening) + 1, len(opening) + 1 + len(value)),),
            asr=(Hypothesis("r", f"{opening} {heard}"),) if heard else (),
        )
        for opening in ["please", "now", "i want", "get", "and then"][:times]
    ]


def catalogue(slot, *values):
    return SlotLists({slot: dict.fromkeys(values, ())})


class Fitted:
    def __init__(self, slots, train=(), lists=None, language="en"):
        self.slots, self.language = slots, language
        known = KnownValues.learn(train, lists or SlotLists(), language, 3, lambda release: True)
        known.confusions = safe_confusions(known, [], sounds(language))
        self.repair = Repair(known, slots, sounds(language))

    def __call__(self, slot, *hypotheses):
        spans, lists = inputs(self.slots, slot, hypotheses, self.language)
        return self.repair(spans, lists, tf.constant([""]))[0].numpy()[0].decode()


def inputs(slots, slot, hypotheses, language):
    """A hypothesis is a text, or a text and its confidence. The first is the slot's value."""
    texts, confidences = zip(*(h if isinstance(h, tuple) else (h, UNKNOWN_CONFIDENCE) for h in hypotheses), strict=True)
    word, rank = split_joined(tf.constant([" ".join(words(text, language)) for text in texts]))
    return spans_of([value_of(slot, texts[0], language)], slots), Lists(
        word, 0 * rank, rank, tf.gather(confidences, rank)
    )


def privately(values, *hypotheses, known=False, language="en"):
    spans, lists = inputs(("a",), "a", hypotheses, language)
    own = tf.constant(["\n".join(value if "\t" in value else f"a\t{value}" for value in values)])
    arguments = spans, tf.constant(["a"]), tf.constant([known]), lists, own, normaliser(language), sounds(language)
    return repair_to_private(*arguments).numpy()[0].decode()


def by_every_list(listed, *hypotheses, language="en"):
    """The new values that training, a catalogue and a private list give, with "" for no change."""
    shared = Fitted(("a", "b"), rows("a", listed), catalogue("b", listed), language)
    return {shared("a", *hypotheses), shared("b", *hypotheses), privately([listed], *hypotheses, language=language)}


@pytest.mark.parametrize(
    ("heard", "twin"),
    [
        ("Mauritius", "Mauritania"),
        ("Australia", "Austria"),
        ("Mary Johnson", "Gary Johnson"),
        ("Dan Smith", "Jan Smith"),
        ("Daniel Brown", "Danielle Brown"),
        ("Siobhan Kelly", "Siobhan Kerry"),
        ("north hampton", "Southampton"),
        ("upper deck", "lower deck"),
        ("butter", "salted butter"),
        ("meeting", "meetings"),
        ("Gwalior", "Gwadar"),
    ],
)
def test_a_real_word_or_name_stays(heard, twin):
    assert by_every_list(twin, heard) == {""}


@pytest.mark.parametrize(
    ("heard", "twin"),
    [
        ("quarter to seven", "quarter past seven"),
        ("seventy minutes", "seventeen minutes"),
        ("five miles", "five mils"),
        ("bedroom", "bedroom 2"),
        ("flat to", "flat 2"),
        ("one one kitchin", "one one one kitchen"),
        ("vitamin C", "vitamin D"),
        ("vitamin bee", "vitamin B"),
        ("AAA batteries", "AA batteries"),
        ("size XL", "size XXL"),
        ("USB", "USD"),
        ("Henry VIII", "Henry VII"),
        ("decaffeinated", "caffeinated"),
        ("unsalted", "salty"),
        ("unsaltid", "salted"),
        ("non stick pan", "stick pan"),
        ("atypical", "typical"),
        ("wireless", "wired"),
        ("with milk", "without milk"),
    ],
)
def test_no_evidence_changes_a_number_a_letter_or_a_negation(heard, twin):
    assert by_every_list(twin, (heard, 0.4), (twin, 0.4)) == {""}
    assert Fitted(("a",), rows("a", twin, heard=heard))("a", heard) == ""


@pytest.mark.parametrize(
    ("hypotheses", "value"),
    [
        (["john"], "Jon"),
        (["catherine"], "Katharine"),
        (["leads"], "Leeds"),
        (["night street"], "Knight Street"),
        (["kittchen"], "kitchen"),
        (["padington"], "Paddington"),
        (["northamton"], "Northampton"),
        (["platfom 19"], "Platform 19"),
        (["pudding tin"], "Paddington"),
        (["morning tin crescent"], "Mornington Crescent"),
        ([("reharna", 0.6)], "Rihanna"),
        ([("mary", 0.45), ("gary", 0.44)], "Gary"),
        ([("australia", 0.5), "austria"], "Austria"),
        (["mary", "gary", "a gary"], "Gary"),
    ],
)
def test_a_misheard_value_is_mended(hypotheses, value):
    assert by_every_list(value, *hypotheses) == {value}


@pytest.mark.parametrize(
    "hypotheses",
    [
        [("mary", 0.95), ("gary", 0.001)],
        [("mary", 0.92), ("gary", 0.9)],
        ["mary", ("gary", 0.001)],
        [("mary", 0.0), ("gary", 0.0)],
        [("mary", 0.98), "gary", "a gary", "the gary"],
        ["mary", "gary"],
        [("mary", 0.3), ("a mary", 0.3), ("the mary", 0.2), ("gary", 0.2)],
    ],
)
def test_a_weak_lower_hypothesis_is_no_evidence(hypotheses):
    assert by_every_list("Gary", *hypotheses) == {""}


def test_a_country_is_not_respelt_as_another_place():
    assert Fitted(("a",), lists=catalogue("a", "Columbia"))("a", "Colombia") == ""


@pytest.mark.parametrize(
    ("heard", "listed", "mended"),
    [
        ("常沙火车站", "长沙火车站", True),  # 长 has two readings
        ("王晓明", "王小明", True),
        ("白石乔南站", "白石桥南站", True),
        ("白诗桥南站", "白石桥南站", True),
        ("新从路小学", "新冲路小学", True),  # c for ch, and another tone
        ("山西大学", "陕西大学", False),  # a real word, with another tone
        ("张伟", "张薇", False),
        ("人民东路", "人民西路", False),
        ("民主士路小学", "民主四路小学", False),
        ("布锈钢市场", "不锈钢市场", False),
    ],
)
def test_mandarin_is_mended_by_sound(heard, listed, mended):
    assert by_every_list(listed, heard, language="zh") == {listed if mended else ""}


def test_no_real_word_changes_in_a_language_whose_numbers_we_do_not_know():
    assert by_every_list("quince", ("quinze", 0.4), ("quince", 0.4), language="es") == {""}
    assert by_every_list("habitación", "habitasión", language="es") == {"habitación"}


@pytest.fixture(scope="module")
def trained():
    train = [
        *rows("food", "halal", times=1, heard="hello") + rows("food", "halal"),
        *[Utterance("hello", "greet")] * 3,
        *rows("drink", "latte", heard="lotto"),
        *rows("drink", "mocha", times=1, heard="cocoa") + rows("drink", "mocha"),
        *rows("contact", "Katharine", times=2) * 5,
        *rows("contact", "Stephenson", times=5, group="one caller"),
    ]
    lists = SlotLists({"card": {"Emblem": ("emblm", "Knight Card")}}, {"lattay": "latte"})
    return Fitted(("card", "contact", "drink", "food"), train, lists)


@pytest.mark.parametrize(
    ("slot", "heard", "value"),
    [
        ("food", "hello", "halal"),  # once is enough for a word that is said outside slots
        ("drink", "lotto", "latte"),
        ("drink", "cocoa", ""),
        ("food", "lotto", ""),  # another slot's
        ("contact", "catherine", ""),  # in two sentences, however often
        ("contact", "stevenson", ""),  # one caller's
        ("card", "emblm", ""),
        ("card", "night card", "Knight Card"),
        ("drink", "lattay", ""),
    ],
)
def test_what_training_and_synonyms_teach(trained, slot, heard, value):
    assert trained(slot, heard) == value


def test_a_withheld_value_is_not_in_the_model_as_text(trained):
    strings = [each.numpy() for each in trained.repair.variables if each.dtype == tf.string]
    stored = b" ".join(text for each in strings for text in each).lower()
    assert b"halal" in stored and b"katharine" not in stored and b"stephenson" not in stored


def test_no_confusion_is_trusted_where_real_values_are_mixed_up_as_often():
    train = rows("a", "irish", heard="polish") + rows("a", "danish", heard="spanish")
    assert Fitted(("a",), train)("a", "polish") == "irish"
    assert Fitted(("a",), train + rows("a", "spanish"))("a", "polish") == ""


def test_an_entry_is_found_among_a_hundred_thousand():
    random, common = Random(0), lexicon_of("en").commonest[2000:]
    names = [" ".join(random.sample(common, 2)) for _ in range(100_000)]
    repair = Fitted(("a",), lists=catalogue("a", *names, "Mornington Crescent"))
    assert repair("a", "morning tin present") == "Mornington Crescent"
    assert repair("a", "ouagadougou") == ""


@pytest.mark.parametrize(
    ("heard", "known", "value"),
    [
        ("john", True, "Jon"),
        ("anna lease", False, "Annaliese"),
        ("anna lease", True, ""),
        ("jo anne", True, "JoAnne"),
        ("dan smith", False, ""),
        ("tie", False, ""),  # another slot's
    ],
)
def test_a_callers_own_values(heard, known, value):
    others = [f"{name} Smith" for name in lexicon_of("en").commonest[5000:5200]]
    own = [*others, "Jon", "Annaliese", "JoAnne", "Jan Smith", "Daniel Smith", "b\tThai", "", "?"]
    assert privately(own, heard, known=known) == value
