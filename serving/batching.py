"""Any number of requests, answered a batch at a time."""

from collections.abc import Callable, Sequence

from ..schema.signatures import Answer, Request

Answerer = Callable[[Sequence[Request]], list[Answer]]

_BATCH_SIZE = 64


def answer_in_batches(requests: Sequence[Request], answer_batch: Answerer) -> list[Answer]:
    """Batches requests of similar length, and answers in the order given."""
    order = sorted(range(len(requests)), key=lambda index: _length(requests[index]))
    answers: dict[int, Answer] = {}
    for start in range(0, len(order), _BATCH_SIZE):
        batch = order[start : start + _BATCH_SIZE]
        answers.update(zip(batch, answer_batch([requests[index] for index in batch]), strict=True))
    return [answers[index] for index in range(len(requests))]


def _length(request: Request) -> int:
    return sum(len(text) for text, _ in request.hypotheses[:2])
