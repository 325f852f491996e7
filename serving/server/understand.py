"""`POST /v1/understand`: the requests and answers of `predict`, as plain JSON, one or a list."""

from typing import Any

import numpy as np

from ...schema.errors import InputError
from ...schema.request import Request
from ...schema.serving_contract import REQUEST_ROWS
from ...schema.signatures import INPUT_TYPES, inputs_for, predictions_from
from ..status import ServingError
from .admission import Ticket
from .inference import Columns, infer
from .loaded_versions import LoadedModel
from .rest_json import parse_json, write_json


async def understand(ticket: Ticket, model: LoadedModel, body: bytes) -> bytes:
    requests, is_list = await ticket.convert(len(body), _requests, model, body)
    if not requests:
        return write_json([])
    signature, rows = inputs_for(requests)
    inputs = {name: np.array(column, INPUT_TYPES.get(name, object)) for name, column in rows.items()}
    outputs = await infer(ticket, model, signature, inputs)
    # Resolving takes time in proportion to the text, and far more of it than parsing does.
    answers = await ticket.convert(len(body) * 8, _answers, model, requests, outputs)
    return write_json(answers if is_list else answers[0])


def _requests(model: LoadedModel, body: bytes) -> tuple[list[Request], bool]:
    document = parse_json(body)
    items = document if isinstance(document, list) else [document]
    if len(items) > REQUEST_ROWS:
        raise ServingError.invalid(f"the list has {len(items):,} requests; the limit is {REQUEST_ROWS}")
    requests = []
    for place, item in enumerate(items):
        try:
            model.resolver.check(request := Request.parse(item))
        except InputError as error:
            raise ServingError.invalid(f"request {place}: {error}" if items is document else str(error)) from None
        requests.append(request)
    return requests, items is document


def _answers(model: LoadedModel, requests: list[Request], outputs: Columns) -> list[dict[str, Any]]:
    return [answer.to_json() for answer in map(model.resolver.resolve, requests, predictions_from(outputs))]
