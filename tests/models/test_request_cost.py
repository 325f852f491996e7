"""The bound in the exported model, around a small function in the model's place."""

import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from misheard.models.flat import padded, split
from misheard.models.request_cost import _costed, answer_within_cost
from misheard.schema import limits
from misheard.schema.request import Request
from misheard.schema.request_cost import BATCH_COST, batches_within_cost, cost_of
from misheard.schema.signatures import inputs_for

SPECS = {
    "hypotheses": tf.TensorSpec([None, 10], tf.string),
    "confidences": tf.TensorSpec([None, 10], tf.float32),
    "values": tf.TensorSpec([None], tf.string),
}


def echo(inputs):
    """Gives back what it was asked, the best hypothesis's words, and the size of the batch."""
    rows = tf.shape(inputs["values"])[0]
    words = padded(*split(inputs["hypotheses"][:, 0], tf.range(rows)), rows)
    words.set_shape([None, None])
    return inputs | {"words": words, "batch": tf.fill([rows], rows), "truncated": tf.zeros([rows], tf.bool)}


bounded = tf.function(lambda inputs: answer_within_cost(echo, inputs, 100), input_signature=[SPECS], autograph=False)
costed = tf.function(lambda inputs: _costed(inputs, 100), input_signature=[SPECS], autograph=False)


def columns(*lists, values=()):
    inputs = {"values": [b""] * len(lists)}
    inputs |= inputs_for([Request(tuple((text, 0.5) for text in texts), values) for texts in lists])[1]
    return {name: tf.constant(column) for name, column in inputs.items()}


def answered(*lists, values=()):
    return {name: column.numpy().tolist() for name, column in bounded(columns(*lists, values=values)).items()}


@pytest.mark.parametrize("rows", [1, 64])
def test_light_requests_are_one_batch(rows):
    outputs = answered(*[["set an alarm for six am"] * 10] * rows)
    assert (outputs["batch"], outputs["truncated"]) == ([rows] * rows, [False] * rows)


def test_heavy_requests_are_answered_in_bounded_batches_and_in_order():
    lists = [[f"row{row} " + "word " * (row * 7 % 200)] * 10 for row in range(60)]
    outputs, costs = answered(*lists), [cost_of(texts).memory for texts in lists]
    sizes = {row: len(batch) for batch in batches_within_cost(costs, len(lists)) for row in batch}
    assert outputs["batch"] == [sizes[row] for row in range(60)]
    assert all(size * cost <= BATCH_COST for size, cost in zip(outputs["batch"], costs, strict=True))
    words = [texts[0].encode().split() for texts in lists]
    assert outputs["words"] == [each + [b""] * (max(map(len, words)) - len(each)) for each in words]


@pytest.mark.parametrize("text", ["a " * 300, "7" * 200, "明" * 400, "x" * 4000], ids=lambda text: text[0])
def test_an_overlong_list_is_truncated_and_harms_no_other(text):
    outputs = answered(["stop", "top"], [text] * 5 + [text * 2] * 5)
    assert outputs["truncated"] == [False, True]
    assert outputs["hypotheses"][0][:2] == [b"stop", b"top"]
    assert outputs["hypotheses"][1] == [text[: limits.TRUNCATED_CHARACTERS].encode()] + [b""] * 9
    assert outputs["confidences"][1] == [0.5] + [-1] * 9


def test_private_values_past_the_limit_fail_the_call():
    values = (("contact", "x" * 200),) * limits.PRIVATE_VALUES
    assert answered(["call jon"], values=values)["batch"] == [1]
    with pytest.raises(tf.errors.InvalidArgumentError, match="send fewer values"):
        answered(["call jon " * 100], values=values)


def test_no_rows():
    empty = {name: tf.zeros([0, *spec.shape[1:]], spec.dtype) for name, spec in SPECS.items()}
    assert bounded(empty)["truncated"].shape == [0]


TEXTS = st.builds(str.__mul__, st.text("ab é7½$%.'-明ﷺ😀", max_size=12), st.sampled_from([1, 3, 600]))


@given(st.lists(TEXTS, min_size=1, max_size=10), st.lists(st.text("ab é7", min_size=1), max_size=3))
def test_the_graph_and_python_agree_on_the_cost(texts, values):
    inputs = columns(texts, values=tuple(("slot", value) for value in values))
    _, (memory,), (overlong,) = costed(inputs)
    assert (int(memory), bool(overlong)) == cost_of(texts, inputs["values"][0].numpy().decode())
