import pytest

from ..made_up import answer, distinct, row, samples

SOUND = row("at [time: two]")
BROKEN = row("at [time: two]", transcript=answer("at two", "wrong"))


@pytest.mark.parametrize("copies", [1, 25])
def test_intervals_against_worked_values_however_often_the_rows_are_copied(copies):
    sample = samples(distinct([BROKEN] * 8 + [SOUND] * 32) * copies)["transcript"]
    # Wilson's interval of 8 in 40.
    assert sample.error("intent_error") == pytest.approx((20, 10.50, 34.76), abs=0.01)
    half = 196 * (8 * 1.6**2 + 32 * 0.4**2 + 2) ** 0.5 / 80
    assert sample.error("semer") == pytest.approx((20, 20 - half, 20 + half), abs=0.01)
