from contextlib import suppress

import pytest
from google.protobuf.message import DecodeError
from hypothesis import given
from hypothesis import strategies as st
from tensorflow_serving.apis.predict_pb2 import PredictRequest

from misheard.schema.errors import InputError
from misheard.serving.server.admission import SMALL_BYTES
from misheard.serving.server.protobuf_parsing import MOST_FIELDS, parse_message

LARGE = PredictRequest(model_spec={"name": "x" * SMALL_BYTES}).SerializeToString()  # two fields


@pytest.mark.parametrize("repeated", [{"string_val": [b""]}, {"variant_val": [{}]}], ids=["strings", "submessages"])
def test_fields_are_counted_at_any_depth(repeated):
    def request(fields):
        """With a map's entry, its key and its value."""
        tensor = {name: value * (fields - 5) for name, value in repeated.items()}
        return LARGE + PredictRequest(inputs={"text": tensor}).SerializeToString()

    assert parse_message(PredictRequest, request(MOST_FIELDS)).inputs
    with pytest.raises(InputError, match="more than 20,000 fields"):
        parse_message(PredictRequest, request(MOST_FIELDS + 1))


def test_packed_numbers_count_too():
    request = PredictRequest(inputs={"confidences": {"float_val": [0.5] * MOST_FIELDS}})
    with pytest.raises(InputError, match="fields"):
        parse_message(PredictRequest, request.SerializeToString())


@given(
    st.binary(max_size=30) | st.lists(st.sampled_from(b"\x00\x01\x02\x08\x0a\x12\x1a\x1d\x80"), max_size=12).map(bytes)
)
def test_any_bytes_are_parsed_or_refused_as_protobuf_does(data):
    ours = theirs = None
    with suppress(DecodeError):
        ours = parse_message(PredictRequest, LARGE + data)
    with suppress(DecodeError):
        theirs = PredictRequest.FromString(LARGE + data)
    assert ours == theirs
