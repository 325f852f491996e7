import pytest
from google.protobuf import text_format
from tensorflow_metadata.proto.v0 import schema_pb2

from misheard.components.examples import example_of, from_example, to_example
from misheard.schema.corpus.utterance import Hypothesis, ImpliedSlot, Slot, Utterance
from misheard.schema.features import SCHEMA_DIR

ANNOTATED = Utterance(
    "pay Zoë a fiver",
    "pay",
    slots=(Slot("payee", "Zoë", 4, 7), Slot("sum", "fiver", 10, 15, resolved={"amount": 5}, role="owed", group="1")),
    asr=(Hypothesis("r", "play zoe a fiver", 0.5),),
    implied=(ImpliedSlot("urgent", False),),
)


@pytest.mark.parametrize("utterance", [ANNOTATED, Utterance("hello", "greet")])
def test_an_utterance_comes_back_whole_and_the_schema_knows_its_features(utterance):
    example = to_example(3, utterance, "en", 1)
    assert from_example(example) == (3, utterance)
    schema = text_format.Parse((SCHEMA_DIR / "schema.pbtxt").read_text(), schema_pb2.Schema())
    assert set(example.features.feature) <= {feature.name for feature in schema.feature}


def test_an_example_from_before_slots_had_annotations():
    slots = {"slot_name": ["city"], "slot_start": [3], "slot_end": [7]}
    example = example_of({"line": [1], "transcript": ["to York"], "intent": ["go"]} | slots)
    assert from_example(example) == (1, Utterance("to York", "go", slots=(Slot("city", "York", 3, 7),)))
