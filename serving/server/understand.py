"""`POST /v1/understand`: the requests and answers of `predict`, as plain JSON, one or a list."""

import sys

from ...schema.errors import InputError
from ...schema.request import Request
from ...schema.request_cost import cost_of_request
from ...schema.serving_contract import REQUEST_ROWS
from ...schema.signatures import inputs_for, predictions_from
from ..status import ServingError
from ..tensors import as_arrays
from .admission import Ticket
from .inference import Columns, infer, size_of
from .loaded_versions import LoadedModel
from .rest_json import parse_json, write_json


async def understand(ticket: Ticket, model: LoadedModel, body: bytes) -> bytes:
    requests, is_list, cost, size = await ticket.convert(len(body), _parsed, model, body)
    ticket.hold(size)
    if not requests:
        return write_json([])
    signature, rows = await ticket.convert(len(body), inputs_for, requests)
    ticket.hold(size_of(inputs := as_arrays(rows)))
    outputs = await infer(ticket, model, signature, inputs)
    answers, reply_bytes = list[bytes](), size_of(outputs)
    # Each request is a job of its own, so that other clients have a turn between them.
    for row, request in enumerate(requests):
        ticket.hold_reply(reply_bytes)
        answers.append(await ticket.resolve(cost, _answer, model, request, outputs, row))
        reply_bytes += len(answers[-1])
    return b"[%b]\n" % b", ".join(map(bytes.rstrip, answers)) if is_list else answers[0]


def _parsed(model: LoadedModel, body: bytes) -> tuple[list[Request], bool, int, int]:
    """The requests, whether they came as a list, their cost, and their bytes, which can be many times the body's."""
    document = parse_json(body)
    items = document if isinstance(document, list) else [document]
    if len(items) > REQUEST_ROWS:
        raise ServingError.invalid(f"the list has {len(items):,} requests; the limit is {REQUEST_ROWS}")
    requests, size = [], 0
    for place, item in enumerate(items):
        try:
            model.resolver.check(request := Request.parse(item))
        except InputError as error:
            raise ServingError.invalid(f"request {place}: {error}" if items is document else str(error)) from None
        requests.append(request)
        size += sum(sum(map(sys.getsizeof, (pair, *pair))) for pair in (*request.hypotheses, *request.values))
    return requests, items is document, sum(cost_of_request(request).memory for request in requests), size


def _answer(model: LoadedModel, request: Request, outputs: Columns, row: int) -> bytes:
    (prediction,) = predictions_from({name: column[row : row + 1] for name, column in outputs.items()})
    return write_json(model.resolver.resolve(request, prediction).to_json())
