import pytest
from hypothesis import given
from hypothesis import strategies as st

from misheard.schema.corpus.utterance import Slot
from misheard.schema.features import NO_SLOT, UNKNOWN
from misheard.schema.text.words import locate_words
from misheard.speech.alignment import align, carry_slots, confused_words, phrase_pairs, word_slot_ids

SAID, SLOT_IDS = ["fly", "to", "new", "york", "today"], [NO_SLOT, NO_SLOT, 0, 0, 1]
MARKS = {NO_SLOT: "-", UNKNOWN: "?", 0: "0", 1: "1"}


@pytest.mark.parametrize(
    ("heard", "marks"),
    [
        ("fly to new york today", "--001"),
        ("fry to knew fork today", "--001"),
        ("fly to newark today", "--01"),
        ("fly to new um york today", "--0001"),
        ("um fly to new york today", "---001"),
        ("fly to um new york today", "--?001"),
        ("fly tunic today", "-?1"),
        ("", ""),
    ],
)
def test_slots_carry_over_where_alignment_is_clear(heard, marks):
    slot_ids, _ = carry_slots(SAID, SLOT_IDS, heard.split())
    assert "".join(MARKS[owner] for owner in slot_ids) == marks


def test_only_word_for_word_positions_have_a_source():
    assert carry_slots(SAID, SLOT_IDS, ["fry", "to", "newark", "today"])[1] == [0, 1, UNKNOWN, 4]


def test_every_word_of_a_token_belongs_to_its_slot():
    assert word_slot_ids(locate_words("at 5:30, ok"), [Slot("time", "5:30", 3, 7)]) == [NO_SLOT, 0, 0, NO_SLOT]


@given(st.lists(st.sampled_from("abc")), st.lists(st.sampled_from("abc")))
def test_blocks_cover_both_texts_in_order(said, heard):
    blocks = align(said, heard)
    assert [at for block in blocks for at in block.said] == list(range(len(said)))
    assert [at for block in blocks for at in block.heard] == list(range(len(heard)))
    assert all([said[at] for at in b.said] == [heard[at] for at in b.heard] for b in blocks if b.right)


@given(*[st.lists(st.sampled_from(["a", "to", "two", "day", "today", "東"]), max_size=6)] * 2)
def test_phrase_pairs_make_up_both_texts(said, heard):
    pairs = list(phrase_pairs(said, heard))
    assert [[word for pair in pairs for word in pair[side]] for side in (0, 1)] == [said, heard]
    assert all(any(pair) for pair in pairs)


def test_a_long_mishearing_is_cut_into_its_phrases_and_confused_words():
    said, heard = ["show", "the", "fares", "today"], ["show", "affairs", "to", "day"]
    assert list(phrase_pairs(["wake", "me", "today"], ["make", "my", "to", "day"])) == [
        (("wake",), ("make",)),
        (("me",), ("my",)),
        (("today",), ("to", "day")),
    ]
    assert confused_words(said[:3], heard[:2]) == [UNKNOWN, 2]
