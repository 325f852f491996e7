from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from misheard.speech.significance import chance_of_excess, chance_of_guessing, holm


def test_ones_give_mcnemars_exact_test():
    assert chance_of_excess([1] * 8 + [-1] * 2 + [0] * 90) == pytest.approx((45 + 10 + 1) / 1024)


@given(st.lists(st.integers(-3, 3), max_size=8))
def test_it_equals_trying_every_sign(differences):
    totals = [sum(flipped) for flipped in product(*((size, -size) for size in differences))]
    assert chance_of_excess(differences) == pytest.approx(sum(t >= sum(differences) for t in totals) / len(totals))


def test_holm_against_worked_values():
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])


def test_chance_of_guessing_four_balanced_labels():
    assert chance_of_guessing(list("aabb"), list("aabb")) == pytest.approx(1 / 16)
