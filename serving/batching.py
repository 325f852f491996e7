"""Any number of requests, answered a batch at a time."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import batched, chain

from ..schema.answer import Answer
from ..schema.request import Request

type Answerer = Callable[[Sequence[Request]], list[Answer]]

_BATCH_SIZE = 64


def answer_in_batches(requests: Sequence[Request], answer_batch: Answerer, threads: int = 1) -> list[Answer]:
    """Batches requests of similar length, and answers in the order given."""
    if len(requests) <= _BATCH_SIZE:
        return answer_batch(requests) if requests else []
    order = sorted(range(len(requests)), key=lambda index: _length(requests[index]))
    batches = batched((requests[index] for index in order), _BATCH_SIZE, strict=False)
    with ThreadPoolExecutor(threads) as pool:
        answers = dict(zip(order, chain.from_iterable(pool.map(answer_batch, batches)), strict=True))
    return [answers[index] for index in range(len(requests))]


def _length(request: Request) -> int:
    return sum(len(text) for text, _ in request.hypotheses[:2])
