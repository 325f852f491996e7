"""A pushed model, answering in this process."""

from collections.abc import Sequence
from pathlib import Path

from ..schema.errors import InputError
from ..schema.model_card import ModelCard
from ..schema.signatures import ASR_SIGNATURE, Answer, Request, answers_from, asr_inputs
from .c_api import Session, TensorFlowError

_BATCH_SIZE = 64


class LocalModel:
    def __init__(self, model_dir: Path) -> None:
        self.card = ModelCard.read(model_dir)
        try:
            self._session = Session(model_dir)
        except TensorFlowError as error:
            raise InputError(f"{model_dir} does not load: {error}") from None

    def answer(self, requests: Sequence[Request]) -> list[Answer]:
        """Batches requests of similar length, and answers in the order given."""
        order = sorted(range(len(requests)), key=lambda index: _length(requests[index]))
        answers: dict[int, Answer] = {}
        for start in range(0, len(order), _BATCH_SIZE):
            batch = order[start : start + _BATCH_SIZE]
            outputs = self._session.run(ASR_SIGNATURE, asr_inputs([requests[index] for index in batch]))
            answers.update(zip(batch, answers_from(outputs), strict=True))
        return [answers[index] for index in range(len(requests))]


def _length(request: Request) -> int:
    return sum(len(text) for text, _ in request.hypotheses[:2])
