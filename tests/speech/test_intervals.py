import pytest

from misheard.speech.significance import Rate, chance_of_shift, share_interval
from misheard.speech.slicing import confidence_band, word_error_band


def test_wilsons_interval():
    assert share_interval(10, 100) == pytest.approx((5.52, 17.44), abs=0.01)


def test_a_rate_spreads_by_rows():
    # The residuals are 1.5, -0.5 and -1; their squares are padded with 2.
    assert Rate.of([3, 0, 0], [3, 1, 2]) == Rate(50, pytest.approx(100 * 5.5**0.5 / 6))


def test_a_shift_between_samples():
    # Chi-squared is 5 + 1 + 10/3, on two degrees of freedom.
    assert chance_of_shift({"a": 30, "b": 10, "c": 10}, {"a": 15, "b": 15, "c": 20}) == pytest.approx(0.0094, abs=1e-4)
    assert chance_of_shift({"a": 50}, {"a": 7}) == 1
    assert chance_of_shift(dict.fromkeys("abcdef", 1), dict.fromkeys("uvwxyz", 1)) == 1


def test_the_edges_of_bands():
    assert [confidence_band(value) for value in (0, 0.2, 1, None)] == [
        "0.0 to 0.2",
        "0.2 to 0.4",
        "0.8 to 1.0",
        "unknown",
    ]
    bands = [word_error_band("abcde", heard) for heard in ("abcde", "abcd", "ab", "")]
    assert bands == ["none", "to 20%", "to 60%", "over 60%"]
