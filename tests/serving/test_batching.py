import pytest

from misheard.schema import limits
from misheard.schema.request import Request
from misheard.schema.serving_contract import REQUEST_BYTES
from misheard.schema.signatures import inputs_for
from misheard.serving.batching import answer_in_batches


def batches_of(requests):
    batches = []
    assert answer_in_batches(requests, lambda batch: batches.append(batch) or list(batch)) == requests
    return batches


def test_light_requests_go_64_at_a_time_and_heavy_ones_apart_from_them():
    heavy = Request((("word " * 200, None),) * 10)
    light = [Request.of_text(f"room {number}") for number in range(100)]
    assert list(map(len, batches_of([*light[:50], heavy, heavy, *light[50:]]))) == [1, 1, 64, 36]
    assert batches_of([]) == []


@pytest.mark.parametrize("value", [("contact", "😀" * 200), ("😀" * 200, "x")], ids=["value", "name"])
def test_a_batch_with_many_private_values_fits_in_one_call(value):
    for batch in batches_of([Request((("", None),), (value,) * limits.PRIVATE_VALUES)] * 20):
        assert sum(map(len, inputs_for(batch)[1]["values"])) < REQUEST_BYTES
