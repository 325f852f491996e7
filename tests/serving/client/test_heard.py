import numpy as np
import pytest

from misheard.schema.errors import InputError
from misheard.schema.request import Request
from misheard.serving.client.heard import request_from

GOOGLE = {"results": [{"alternatives": [{"transcript": "play jazz", "confidence": 0.5}, {"transcript": "play chess"}]}]}
BOTH = (("play jazz", 0.5), ("play chess", None))


@pytest.mark.parametrize(
    ("heard", "hypotheses"),
    [
        ("play jazz", (("play jazz", None),)),
        (("play jazz", 0.5), BOTH[:1]),
        ({"text": "play jazz", "confidence": 0.5}, BOTH[:1]),
        (("play jazz", "play chess"), (("play jazz", None), ("play chess", None))),
        ([("play jazz", np.float32(0.5)), "play chess"], BOTH),
        ({"asr": [{"text": "play jazz", "confidence": 0.5}, {"text": "play chess"}]}, BOTH),
        (Request(BOTH), BOTH),
        (GOOGLE, BOTH),
        ([], ()),
    ],
)
def test_forms(heard, hypotheses):
    assert request_from(heard) == Request(hypotheses)


@pytest.mark.parametrize(
    ("heard", "cause"),
    [
        ([("play jazz", 87)], "outside 0 to 1"),
        ("\ud800", "surrogate"),
        ({"error": "quota"}, "failed request"),
        ({"words": 3}, "known recogniser"),
        (None, "known recogniser"),
        (b"play jazz", "known recogniser"),
    ],
)
def test_faults(heard, cause):
    with pytest.raises(InputError, match=cause):
        request_from(heard)
