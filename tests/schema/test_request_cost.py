import pytest
from hypothesis import given
from hypothesis import strategies as st

from misheard.schema import limits
from misheard.schema.errors import InputError
from misheard.schema.request_cost import BATCH_COST, MOST_COST, _size, batches_within_cost, cost_of
from misheard.schema.text.words import words

NAMES = "\n".join(["contact\tKatharine Smith"] * limits.PRIVATE_VALUES)
TEXTS = st.builds(str.__mul__, st.text("ab 79,.$%½明ﷺ", max_size=8), st.sampled_from([1, 30]))


def test_a_worked_cost():
    """Seven characters, two tokens, and so two slots at most."""
    encoder, text, repair = 9 * (30_000 + 160 * 7), 7 * (500 + 25 * 10), 2 * (500 * 2 + 30 * 7)
    assert cost_of(["go home"], intents=10) == (encoder + text + repair, False)


@given(TEXTS)
def test_a_text_is_charged_for_its_words(text):
    assert len(words(text)) <= _size(text).words


@given(st.lists(TEXTS.map(lambda text: text * 100), min_size=1, max_size=10))
def test_any_hypotheses_are_taken_and_cost_under_a_gigabyte(texts):
    assert cost_of(texts).memory < 10**9


def test_ten_hypotheses_as_long_as_a_transcript_are_read_whole():
    assert not cost_of(["letter " * limits.TEXT_WORDS] * 10).overlong
    assert cost_of(["letter " * 2 * limits.TEXT_WORDS] * 10).overlong


def test_the_most_private_values_go_with_a_long_utterance_but_not_with_the_longest():
    assert cost_of(["word " * 100] * 10, NAMES).memory > BATCH_COST
    with pytest.raises(InputError, match=f"over {limits.REQUEST_MEGABYTES} MB"):
        cost_of(["word " * 290] * 10, NAMES)


@given(st.lists(st.integers(1, MOST_COST) | st.integers(1, 1000)), st.integers(1, 5))
def test_every_request_is_in_one_batch_within_the_cost(costs, most):
    batches = list(batches_within_cost(costs, most))
    assert sorted(index for batch in batches for index in batch) == list(range(len(costs)))
    for batch in batches:
        assert len(batch) == 1 or (len(batch) <= most and len(batch) * max(costs[i] for i in batch) <= BATCH_COST)
