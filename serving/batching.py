"""Any number of requests, answered a batch at a time."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

from ..schema.answer import Answer
from ..schema.request import Request
from ..schema.request_cost import batches_within_cost, cost_of_request

type Answerer = Callable[[Sequence[Request]], list[Answer]]

_BATCH_SIZE = 64


def answer_in_batches(requests: Sequence[Request], answer_batch: Answerer, threads: int = 1) -> list[Answer]:
    """Batches requests of similar cost, and answers in the order given. One past the limit raises InputError first."""
    batches = list(batches_within_cost([cost_of_request(request).memory for request in requests], _BATCH_SIZE))
    if len(batches) <= 1:
        return answer_batch(requests) if requests else []
    with ThreadPoolExecutor(threads) as pool:
        answered = pool.map(answer_batch, ([requests[index] for index in batch] for batch in batches))
        answers = dict(zip(chain(*batches), chain.from_iterable(answered), strict=True))
    return [answers[index] for index in range(len(requests))]
