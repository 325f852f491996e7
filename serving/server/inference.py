"""Runs a signature in batches of bounded cost. Models exported by version 0.1.0 have no such bound of their own."""

import re
from collections.abc import Sequence
from itertools import chain, islice

import numpy as np
from google.protobuf.message import DecodeError
from grpc import StatusCode
from tensorflow.core.example.example_pb2 import Example

from ...schema import limits
from ...schema.errors import InputError
from ...schema.features import UNKNOWN_CONFIDENCE
from ...schema.request import HYPOTHESES
from ...schema.request_cost import Cost, batches_within_cost, cost_of
from ...schema.serving_contract import REQUEST_ROWS, require_known_slot
from ...schema.signatures import CONFIDENCES_INPUT, EXAMPLES_INPUT, HYPOTHESES_INPUT, TEXT_INPUT, VALUES_INPUT
from ...schema.storage.model_card import ModelCard
from ..runtime.c_library import TensorFlowError
from ..status import ServingError
from .admission import Ticket
from .loaded_versions import LoadedModel
from .protobuf_parsing import parse_message

type Columns = dict[str, np.ndarray]  # each with a row a request; strings are bytes

_CODES = {code.value[0]: code for code in StatusCode}


async def infer(ticket: Ticket, model: LoadedModel, signature: str, inputs: Columns) -> Columns:
    """`inputs` have the signature's types and shapes, and an overlong row is truncated in place."""
    costs = await ticket.convert(size_of(inputs), _prepare_rows, inputs, model.card)
    batches = list(batches_within_cost([cost.memory for cost in costs], REQUEST_ROWS)) or [[]]
    parts = []
    for batch in batches:
        rows = {name: column[batch] for name, column in inputs.items()}
        memory = len(batch) * max((costs[row].memory for row in batch), default=0)
        try:
            parts.append(await ticket.compute(memory, model.session.run, signature, rows))
        except TensorFlowError as error:
            raise ServingError(_CODES[error.code], str(error)) from None
    places = np.argsort(list(chain(*batches)))
    outputs = {name: _stacked([part[name] for part in parts])[places] for name in parts[0]}
    return outputs | {"truncated": outputs["truncated"] | np.array([cost.overlong for cost in costs], bool)}


def size_of(columns: Columns) -> int:
    """About how many bytes they take in a message."""
    texts = (column for column in columns.values() if column.dtype == object)
    return sum(4 * column.size for column in columns.values()) + sum(sum(map(len, column.flat)) for column in texts)


def _prepare_rows(inputs: Columns, card: ModelCard) -> list[Cost]:
    costs = []
    for row in range(min(map(len, inputs.values()))):
        try:
            costs.append(_prepare_row(inputs, row, card))
        except InputError as error:
            raise ServingError.invalid(f"row {row}: {error}") from None
    return costs


def _prepare_row(inputs: Columns, row: int, card: ModelCard) -> Cost:
    values = inputs[VALUES_INPUT][row].decode(errors="replace") if VALUES_INPUT in inputs else ""
    _check_values(values, card)
    if TEXT_INPUT in inputs:
        return _fit(inputs[TEXT_INPUT][row : row + 1], [], values, card)
    if EXAMPLES_INPUT not in inputs:
        return _fit(inputs[HYPOTHESES_INPUT][row], inputs[CONFIDENCES_INPUT][row], values, card)
    try:
        example = parse_message(Example, inputs[EXAMPLES_INPUT][row])
    except DecodeError:
        raise InputError("it is not a serialised tf.Example") from None
    features = example.features.feature
    hypotheses, confidences = features[HYPOTHESES_INPUT].bytes_list.value, features[CONFIDENCES_INPUT].float_list.value
    if not len(hypotheses) == len(confidences) == HYPOTHESES:
        raise InputError(f"an example has {HYPOTHESES} {HYPOTHESES_INPUT} and {HYPOTHESES} {CONFIDENCES_INPUT}")
    cost = _fit(hypotheses, confidences, values, card)
    inputs[EXAMPLES_INPUT][row] = example.SerializeToString()
    return cost


def _fit(hypotheses: np.ndarray, confidences: np.ndarray | list[float], values: str, card: ModelCard) -> Cost:
    """The row's cost, after truncating it as `models.request_cost` does."""
    texts = [text.decode(errors="replace") for text in hypotheses]
    cost = cost_of(texts, values, len(card.intents))
    if cost.overlong:
        hypotheses[0] = texts[0][: limits.TRUNCATED_CHARACTERS].encode()
        for rank in range(1, len(hypotheses)):
            hypotheses[rank], confidences[rank] = b"", UNKNOWN_CONFIDENCE
    return cost


def _check_values(values: str, card: ModelCard) -> None:
    """The model would pass over these faults in silence."""
    lines = [line[0].partition("\t") for line in islice(re.finditer("[^\n]+", values), limits.PRIVATE_VALUES + 1)]
    if len(lines) > limits.PRIVATE_VALUES:
        raise InputError(f"it has more private values than the limit of {limits.PRIVATE_VALUES:,}")
    for slot in dict.fromkeys(slot for slot, _, _ in lines):
        require_known_slot(VALUES_INPUT, slot, card.slots)
    if (longest := max((len(value) for _, _, value in lines), default=0)) > limits.LABEL_CHARACTERS:
        raise InputError(f"a private value has {longest:,} characters; the limit is {limits.LABEL_CHARACTERS}")


def _stacked(parts: Sequence[np.ndarray]) -> np.ndarray:
    """One under another, padded to one width as the model pads."""
    if len(parts) == 1 or parts[0].ndim == 1:
        return np.concatenate(parts)
    width, padding = max(part.shape[1] for part in parts), b"" if parts[0].dtype == object else 0
    fillers = (np.full((len(part), width - part.shape[1]), padding, part.dtype) for part in parts)
    return np.vstack([np.hstack(pair) for pair in zip(parts, fillers, strict=True)])
