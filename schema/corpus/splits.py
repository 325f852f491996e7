"""Which split a row of a one-file corpus belongs to, and how a row is recognised later."""

import hashlib
from collections.abc import Container

from ..text.key_words import key_words
from .utterance import Utterance

TRAIN, DEV, TEST = SPLITS = ("train", "dev", "test")
_SPLIT_OF_TENTH = (*[TRAIN] * 8, DEV, TEST)


def split_key(utterance: Utterance, language: str) -> int:
    """Rows with the same key stay together."""
    if utterance.group is not None:
        return _hash("group", utterance.group)
    return row_key(None, key_words(utterance.transcript, language))


def split_of(key: int, pinned_to_train: Container[int] = ()) -> str:
    return TRAIN if key in pinned_to_train else _SPLIT_OF_TENTH[key % 10]


def row_key(row_id: str | None, transcript_words: list[str]) -> int:
    """Identifies a row across corpora. Without an id, every row with the same words counts as that row."""
    return _hash("row", row_id or "", *transcript_words)


def _hash(*parts: str) -> int:
    """63 bits, to fit a tf.Example's integers. Stored with models, so it must never change."""
    return int.from_bytes(hashlib.blake2b("\n".join(parts).encode(), digest_size=8).digest()) >> 1
