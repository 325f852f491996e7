"""Whoever can call a model can read its data, so what few callers said is stored only for those who say it again."""

import hashlib
import json
from functools import lru_cache
from typing import Any

from ...schema.corpus.utterance import Utterance
from ..names import key_of


def caller_of(row: Utterance, language: str) -> str:
    """Without a `group`, each different sentence counts as a caller."""
    return row.group or key_of(row.transcript, language)


@lru_cache(maxsize=20_000)
def hashed(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()


def masked(value: Any, key: str) -> str:
    """A JSON value in a form that cannot be read without the key. A key must mask only one value."""
    return _xor(json.dumps(value).encode(), key).hex()


def unmasked(stored: str, key: str) -> Any:
    return json.loads(_xor(bytes.fromhex(stored), key))


def _xor(data: bytes, key: str) -> bytes:
    mask = hashlib.shake_256(key.encode()).digest(len(data))
    return bytes(first ^ second for first, second in zip(data, mask, strict=True))
