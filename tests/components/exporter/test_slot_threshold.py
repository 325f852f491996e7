import pytest

from misheard.components.exporter.slot_threshold import DevPrediction, best_threshold
from misheard.schema.answer import Answer, FoundSlot, Prediction
from misheard.schema.corpus.utterance import Slot, Utterance
from misheard.schema.request import Request

SAID = Utterance("play jazz", "play", slots=(Slot("genre", "jazz", 5, 9),))
RIGHT, MISHEARD, MADE_UP = ("genre", "jazz"), ("genre", "chess"), ("room", "play")


def case(slot, presence):
    answer = Answer(None, "play", 1.0, False, (FoundSlot(*slot, 0, 4, slot[1]),), (), False)
    return DevPrediction(SAID, Request.of_text("play jazz"), Prediction(answer), [presence])


@pytest.mark.parametrize(
    ("found", "threshold"),
    [
        ([], 0.0),
        ([(RIGHT, 0.3), (MISHEARD, 0.45)], 0.0),
        ([(MADE_UP, 0.55), (RIGHT, 0.65)], 0.6),
        ([(MADE_UP, 0.75), *[(MISHEARD, 0.72)] * 5], 0.8),  # an error saved, for 6 times 0.15
        ([(MADE_UP, 0.75), *[(MISHEARD, 0.72)] * 6], 0.0),
    ],
)
def test_slots_are_left_out_only_where_that_pays(found, threshold):
    assert best_threshold([case(*each) for each in found], "en") == threshold
