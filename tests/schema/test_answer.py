import numpy as np

from misheard.resolution.knowledge import Knowledge
from misheard.resolution.resolver import Resolver
from misheard.schema.answer import Alternative, Answer, FoundSlot
from misheard.schema.request import Request
from misheard.schema.signatures import predictions_from

# As 0.1.0 exported them. The second request's slot is padding.
OUTPUTS = {
    "domain": [b"home", b""],
    "intent": [b"lights_on", b"greet"],
    "confidence": [0.123456, 1.0],
    "abstain": [True, False],
    "truncated": [False, False],
    "slot_names": [[b"room"], [b""]],
    "slot_values": [[b"kitchen"], [b""]],
    "slot_heard": [[b"kitchin"], [b""]],
    "slot_starts": [[0], [0]],
    "slot_ends": [[7], [0]],
    "next_domains": [[b""], [b"home"]],
    "next_intents": [[b"greet"], [b"lights_on"]],
    "next_confidences": [[0.1], [0.0]],
}
SLOT = {"name": "room", "value": "kitchen", "start": 0, "end": 7, "heard": "kitchin"}
ANSWER = {
    "domain": "home",
    "intent": "lights_on",
    "confidence": 0.1235,
    "abstain": True,
    "slots": [SLOT | {"resolved": "kitchen", "confidence": None, "alternatives": []}],
    "next_intents": [{"domain": None, "intent": "greet", "confidence": 0.1}],
    "truncated": False,
}


def test_a_model_of_the_first_release_answers_with_the_new_keys():
    first, second = predictions_from({name: np.array(rows, object) for name, rows in OUTPUTS.items()})
    assert Resolver(Knowledge("en", ("room",))).resolve(Request.of_text("kitchin"), first).to_json() == ANSWER
    assert (second.answer.domain, second.answer.slots) == (None, ())


def test_an_answer_that_the_first_release_stored_still_reads():
    assert Answer.from_json(ANSWER | {"slots": [SLOT]}).to_json() == ANSWER


def test_every_field_survives_json():
    other = Alternative("fifteen", {"amount": 15, "currency": None}, 0.4)
    slots = (
        FoundSlot("sum", "nought", 0, 6, "nought", 0, 0.5, (other,), "number", "from", "1"),
        FoundSlot("area", "any", None, None, ""),
    )
    answer = Answer(None, "pay", 1.0, False, slots, (), False)
    assert Answer.from_json(answer.to_json()) == answer
    assert answer.to_json()["slots"][0]["resolved"] == 0
