import pytest

from misheard.schema.corpus.utterance import Hypothesis, Utterance
from misheard.schema.storage.trained_content import content_keys, is_trained


def said(text, row_id, *confidences):
    return Utterance(text, "x", row_id, asr=tuple(Hypothesis(f"r{each}", text, each) for each in confidences))


TRAINED = [said("lights off", "1", 0.12345679), said("yes", "2", 1.0), said("yes", "3", 1.0), said("yes", "4", 0.7)]


@pytest.mark.parametrize(
    ("row", "trained"),
    [
        (said("Lights off!", None), True),
        (said("yes", None, 0.2), True),
        (said("lights on", None), False),
        (said("lights off", "renamed"), True),
        (said("lights off", "renamed", 0.9, 0.123456789012), True),
        (said("yes", "renamed", 0.7), True),
        (said("lights off", "another caller", 0.9), False),
        (said("yes", "another caller", 1.0), False),
        (said("yes", "another caller"), False),
    ],
)
def test_a_row_is_known_by_its_content(row, trained):
    assert is_trained(row, content_keys(TRAINED, "en"), "en") is trained
