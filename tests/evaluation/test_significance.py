from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from misheard.evaluation.significance import guessing_p_value, holm, share_interval, shift_p_value, sign_flip_p_value


def test_ones_give_mcnemars_exact_test():
    assert sign_flip_p_value([1] * 8 + [-1] * 2 + [0] * 90) == pytest.approx((45 + 10 + 1) / 1024)


@given(st.lists(st.integers(-3, 3), max_size=8))
def test_it_equals_trying_every_sign(differences):
    totals = [sum(flipped) for flipped in product(*((size, -size) for size in differences))]
    assert sign_flip_p_value(differences) == pytest.approx(sum(t >= sum(differences) for t in totals) / len(totals))


def test_holm_against_worked_values():
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])


def test_chance_of_guessing_four_balanced_labels():
    assert guessing_p_value(list("aabb"), list("aabb")) == pytest.approx(1 / 16)


def test_wilsons_interval():
    assert share_interval(10, 100) == pytest.approx((5.52, 17.44), abs=0.01)


def test_a_shift_between_samples():
    # Chi-squared is 5 + 1 + 10/3, on two degrees of freedom.
    assert shift_p_value({"a": 30, "b": 10, "c": 10}, {"a": 15, "b": 15, "c": 20}) == pytest.approx(0.0094, abs=1e-4)
    assert shift_p_value({"a": 50}, {"a": 7}) == 1
    assert shift_p_value(dict.fromkeys("abcdef", 1), dict.fromkeys("uvwxyz", 1)) == 1


def test_a_rare_label_is_hard_to_guess():
    labels = ["a"] * 28 + ["b"] * 2
    assert guessing_p_value(labels, labels) == pytest.approx((28 / 30) ** 28 * (2 / 30) ** 2)


def test_an_allowance_comes_off_the_sum():
    # A sum of 8 - 2 or more takes at least 7 of 8 signs.
    assert sign_flip_p_value([1] * 8, allowance=2) == pytest.approx(9 / 256)
    assert sign_flip_p_value([1], allowance=50) == 1
