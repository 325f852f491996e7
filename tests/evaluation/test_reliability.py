import pytest

from misheard.evaluation.reliability import Reliability

from ..made_up import answer, cases, row


def reliability(*answers):
    return Reliability.of(cases([row("a", transcript=answer("a", *given)) for given in answers])["transcript"])


def test_worked_values():
    found = reliability(("right", 1.0), ("right", 0.9), ("wrong", 0.95), ("wrong", 0.25))
    assert found.bins == [(25, 0, 1), pytest.approx((95, 200 / 3, 3))]
    assert found.calibration_error == pytest.approx((25 + 3 * 95 - 200) / 4)
    assert (found.abstained, found.error_when_answering) == pytest.approx((25, 100 / 3))
    assert found.trade_off == [(0, 50), pytest.approx((25, 100 / 3)), (50, 50), (75, 0)]


def test_a_model_that_never_answers():
    found = reliability(("right", 0.1))
    assert (found.abstained, found.error_when_answering) == (100, None)
