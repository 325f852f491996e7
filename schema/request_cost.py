"""The most memory that answering a request can take, told from its text alone.

The formulas run on Python's strings and numbers here, and on tensors in `models.request_cost`. Their factors are peak
memory as measured on the default encoder in float32, with a model that begins a slot at every token.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import regex

from . import limits
from .errors import InputError
from .request import HYPOTHESES, Request
from .text.rules import TOKEN

BATCH_COST = 384 << 20  # bytes, for the requests that go through the model together
MOST_COST = limits.REQUEST_MEGABYTES << 20
TOO_COSTLY = (
    f"matching so many private values with so long an utterance could take over {limits.REQUEST_MEGABYTES} MB,"
    " which is the limit; send fewer values"
)
SLOT_NAME = r"(?m)^[^\t\n]*\t"

_SPELLED_OUT = r"[\p{N}\p{Sc}%％°+＋ﷺﷻ]"  # a character that the normaliser turns into words
_LONG_RUN = 12
_MOST_PIECES = 256  # that an encoder reads
_USUAL_INTENTS = 100
_compiled = cache(regex.compile)

type Count = Callable[[Any, str], Any]  # how often a pattern matches in a text


class TextSize(NamedTuple):
    """Of a text, or of a tensor of texts."""

    characters: Any
    tokens: Any
    spelled_out: Any
    long_runs: Any

    @classmethod
    def of(cls, text: Any, characters: Any, count: Count) -> "TextSize":
        return cls(characters, *(count(text, pattern) for pattern in (TOKEN, _SPELLED_OUT, f"[^ ]{{{_LONG_RUN}}}")))

    @property
    def words(self) -> Any:
        return self.tokens + 3 * self.spelled_out

    @property
    def letters(self) -> Any:
        return self.characters + 9 * self.spelled_out


class ValuesSize(NamedTuple):
    """Of a request's private values: all of their text, the lines in it, and the letters of the values alone."""

    characters: Any = 0
    lines: Any = 0
    letters: Any = 0

    @classmethod
    def of(cls, text: Any, without_names: Any, length: Callable[[Any], Any], count: Count) -> "ValuesSize":
        letters = TextSize(length(without_names), 0, count(without_names, _SPELLED_OUT), 0).letters
        return cls(length(text), count(text, r"[^\n]+"), letters)


def is_overlong(best: TextSize, lower: TextSize) -> Any:
    too_many_words = best.words + lower.words > limits.NBEST_WORDS
    return too_many_words | (best.characters + lower.characters > limits.NBEST_CHARACTERS)


def memory_cost(best: TextSize, lower: TextSize, values: ValuesSize, intents: int, minimum: Callable = min) -> Any:
    """In bytes. `lower` is the hypotheses under the best, together."""
    words, letters = best.words + lower.words, best.letters + lower.letters
    # Only ten words of the lower hypotheses reach the encoder.
    pieces = minimum(best.letters + minimum(lower.letters, 50 + _LONG_RUN * lower.long_runs), _MOST_PIECES)
    encoder = (pieces + 2) * (30_000 + 160 * pieces)
    text = letters * (500 + 25 * intents) + 120 * (values.characters + values.letters) + 500 * values.lines
    # Repair pairs each slot with every phrase of the n-best list, and with every private value.
    each_slot = 500 * words + 30 * letters + 250 * values.lines + 60 * values.letters
    return encoder + text + minimum(best.tokens, _MOST_PIECES) * each_slot + 75 * best.letters * values.lines


class Cost(NamedTuple):
    memory: int
    overlong: bool  # and so costed as truncated


def cost_of(hypotheses: Sequence[str], values: str = "", intents: int = _USUAL_INTENTS) -> Cost:
    """`values` are as in the signature. Raises InputError if they take the request past the limit."""
    first, *rest = (text[: limits.TEXT_CHARACTERS] for text in hypotheses or [""])
    best, lower = _size(first), _size(*rest)
    if overlong := is_overlong(best, lower):
        best, lower = _size(first[: limits.TRUNCATED_CHARACTERS]), _size()
    if not values:
        return Cost(memory_cost(best, lower, ValuesSize(), intents), overlong)
    memory = memory_cost(best, lower, ValuesSize.of(values, _compiled(SLOT_NAME).sub("", values), len, _count), intents)
    if memory > MOST_COST:
        raise InputError(TOO_COSTLY)
    return Cost(memory, overlong)


def cost_of_request(request: Request) -> Cost:
    hypotheses = [text for text, _ in request.hypotheses[:HYPOTHESES]]
    return cost_of(hypotheses, "\n".join(map("\t".join, request.values)))


def batches_within_cost(costs: Sequence[int], most_requests: int) -> Iterator[list[int]]:
    """The requests' positions, the costliest first. A batch is padded, so each in it costs as much as its first."""
    order, start = sorted(range(len(costs)), key=costs.__getitem__, reverse=True), 0
    while start < len(order):
        size = min(max(BATCH_COST // costs[order[start]], 1), most_requests)
        yield order[start : start + size]
        start += size


def _size(*texts: str) -> TextSize:
    return TextSize.of(" ".join(texts), sum(map(len, texts)), _count)


def _count(text: str, pattern: str) -> int:
    return _compiled(pattern).subn("", text)[1]
