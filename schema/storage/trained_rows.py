"""Recognises the rows that a model was trained on."""

import io

import numpy as np

from ..corpus.splits import row_key
from ..corpus.utterance import Utterance
from ..errors import InputError
from ..text.key_words import key_words
from .model_card import TRAINED_ROWS_FILE


class TrainedRows:
    def __init__(self, stored: bytes, language: str) -> None:
        """`stored` is the content of a model's TRAINED_ROWS_FILE."""
        try:
            self._sorted_keys, self._language = np.load(io.BytesIO(stored)), language
        except (ValueError, EOFError):
            raise InputError(f"the model's {TRAINED_ROWS_FILE} is damaged") from None

    def __contains__(self, utterance: Utterance) -> bool:
        said = key_words(utterance.transcript, self._language)
        keys = [row_key(utterance.id, said), row_key(None, said)]
        return bool((self._sorted_keys.take(np.searchsorted(self._sorted_keys, keys), mode="clip") == keys).any())
