"""What reaches a model that, like those of version 0.1.0, has no bound of its own."""

import asyncio
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest
from tensorflow.core.example.example_pb2 import Example

from misheard.schema import limits
from misheard.schema.request_cost import BATCH_COST, cost_of
from misheard.schema.serving_contract import REQUEST_ROWS
from misheard.serving.server.admission import Admission, Ticket
from misheard.serving.server.inference import infer
from misheard.serving.status import ServingError

DIGITS = b"7" * limits.TEXT_CHARACTERS
START = DIGITS[: limits.TRUNCATED_CHARACTERS]


def inferred(**inputs):
    """The batches that the model got, and the outputs."""
    batches = []

    def run(signature, rows):
        batches.append(rows)
        first = next(iter(rows.values()))
        return {"echo": first, "truncated": np.zeros(len(first), bool)}

    card = SimpleNamespace(intents=["x"] * 100, slots=["room", "time"])
    model = SimpleNamespace(session=SimpleNamespace(run=run), card=card)
    columns = {name: np.array(rows, np.float32 if name == "confidences" else object) for name, rows in inputs.items()}
    with closing(Admission()) as admission:
        return batches, asyncio.run(infer(Ticket(admission), model, "", columns))


def test_the_most_rows_of_ten_long_hypotheses_go_in_bounded_batches():
    hypotheses = [[b"%d " % row + b"word " * (row % 200)] * 10 for row in range(REQUEST_ROWS)]
    batches, outputs = inferred(hypotheses=hypotheses, confidences=[[0.5] * 10] * REQUEST_ROWS)
    assert outputs["echo"].tolist() == hypotheses and not outputs["truncated"].any()
    for rows in (batch["hypotheses"] for batch in batches):
        assert len(rows) * max(cost_of([text.decode() for text in row]).memory for row in rows) <= BATCH_COST


def example(hypotheses, confidences):
    feature = {
        "hypotheses": {"bytes_list": {"value": hypotheses}},
        "confidences": {"float_list": {"value": confidences}},
    }
    return Example(features={"feature": feature})


def test_an_overlong_row_is_truncated_in_every_signature():
    _, outputs = inferred(text=[b"stop", DIGITS])
    assert (outputs["echo"].tolist(), outputs["truncated"].tolist()) == ([b"stop", START], [False, True])

    cut = {"hypotheses": [START] + [b""] * 9, "confidences": [0.5] + [-1] * 9}
    (batch,), _ = inferred(hypotheses=[[DIGITS] * 10], confidences=[[0.5] * 10])
    assert {name: column[0].tolist() for name, column in batch.items()} == cut

    _, outputs = inferred(examples=[example([DIGITS] * 10, [0.5] * 10).SerializeToString()])
    assert Example.FromString(outputs["echo"][0]) == example(**cut)


@pytest.mark.parametrize(
    ("text", "values", "cause"),
    [
        (b"go", b"room\tloft\nrom\tden", 'the slot "rom", which the model does not have. Did you mean "room"'),
        (b"go", b"room loft", 'the slot "room loft"'),
        (b"go", b"room\tloft\n" * 2001, "more private values than the limit of 2,000"),
        (b"go", b"room\t" + b"x" * 201, "201 characters; the limit is 200"),
        (b"go " * 200, (b"room\t" + b"x" * 200 + b"\n") * 2000, "over 600 MB"),
    ],
    ids=["slot", "no tab", "count", "length", "cost"],
)
def test_faulty_private_values_are_refused_by_row_and_cause(text, values, cause):
    with pytest.raises(ServingError, match=f"INVALID_ARGUMENT: row 1: .*{cause}"):
        inferred(hypotheses=[[text] * 10] * 2, confidences=[[0.5] * 10] * 2, values=[b"", values])
