"""Recognises a training row that has lost its id, or been given another."""

from collections.abc import Iterable

import numpy as np

from ..corpus.splits import row_key
from ..corpus.utterance import SIMULATED, Utterance
from ..text.key_words import key_words

# Beside a SavedModel: the array that `content_keys` gives.
TRAINED_CONTENT_FILE = "assets.extra/trained_content.npy"


def content_keys(training_rows: Iterable[Utterance], language: str) -> np.ndarray:
    """Sorted: the key of every sentence, and each fingerprint that only one row has."""
    sentences: list[int] = []
    fingerprints: list[int] = []
    for row in training_rows:
        said = key_words(row.transcript, language)
        sentences.append(row_key(None, said))
        fingerprints += {_fingerprint(said, ""), *(_fingerprint(said, heard) for heard in _asr_lists(row))}
    keys, counts = np.unique(np.array(fingerprints, np.int64), return_counts=True)
    return np.union1d(np.array(sentences, np.int64), keys[counts == 1])


def is_trained(row: Utterance, keys: np.ndarray, language: str) -> bool:
    """Without an id, a row is known by its words. With one, it may be a new caller saying the same as an old one.

    So it must then be a copy of just one training row: of its words, and of a list of its hypotheses if it has any.
    """
    said = key_words(row.transcript, language)
    own = [row_key(None, said)] if row.id is None else [_fingerprint(said, heard) for heard in _asr_lists(row) or [""]]
    return bool((keys.take(np.searchsorted(keys, own), mode="clip") == own).any())


def _asr_lists(row: Utterance) -> list[str]:
    # Stored examples hold confidences as float32, and give back seven figures of that.
    return [
        repr([(each.text, f"{np.float32(each.confidence or 0):.7g}") for each in hypotheses])
        for release, hypotheses in row.by_release().items()
        if release != SIMULATED
    ]


def _fingerprint(said: list[str], heard: str) -> int:
    return row_key(f"\n{heard}", said)
