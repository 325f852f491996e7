"""A pushed model, answering in this process."""

import os
from collections.abc import Sequence
from pathlib import Path

from ...resolution.resolver import Resolver
from ...schema.answer import Answer
from ...schema.errors import InputError
from ...schema.request import Request
from ...schema.signatures import inputs_for, predictions_from
from ...schema.storage.model_card import ModelCard
from ..batching import answer_in_batches
from .c_api import Session
from .c_library import TensorFlowError


class LocalModel:
    def __init__(self, model_dir: Path) -> None:
        try:
            self.card, self._session = ModelCard.read(model_dir), Session(model_dir)
        except (TensorFlowError, ValueError) as error:
            raise InputError(f"{model_dir} does not load: {error}") from None
        self.resolver = Resolver.read(model_dir)

    def answer(self, requests: Sequence[Request]) -> list[Answer]:
        for request in requests:
            self.resolver.check(request)
        return answer_in_batches(requests, self._answer_batch, threads=len(os.sched_getaffinity(0)))

    def _answer_batch(self, requests: Sequence[Request]) -> list[Answer]:
        predictions = predictions_from(self._session.run(*inputs_for(requests)))
        return list(map(self.resolver.resolve, requests, predictions))
