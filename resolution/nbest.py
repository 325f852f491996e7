"""A request's hypotheses as words, lined up with the one that the model tagged."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property

import regex

from ..schema import limits
from ..schema.request import HYPOTHESES
from ..schema.text.rules import PLAIN
from ..schema.text.words import Word, locate_words
from ..speech.alignment import phrase_pairs
from .names import unaccented

_PLAIN = regex.compile(PLAIN)
# What holds the parts of "wi-fi", "AC/DC" or "ann.lee@example.org" together.
_JOINER = regex.compile(r"[-‐‑._@/&+]{1,2}")
_POSSESSIVE = regex.compile(r"['’][sS]\b")
_LEAST_SCORE = 1e-100  # weights relative to a smaller one could overflow


class HeardText:
    """One hypothesis. A span of it is a range of its words."""

    def __init__(self, text: str, language: str, weight: float = 1.0) -> None:
        self.text, self.language, self.weight = text, language, weight
        self._plain = bool(_PLAIN.fullmatch(text))  # most texts are their words joined by spaces
        self.words = text.split() if self._plain else [unaccented(word.text, language) for word in self._located]

    @cached_property
    def _located(self) -> list[Word]:
        return locate_words(self.text, self.language)

    def without_possessives(self) -> list[str]:
        """The words, with "john" for "john's"."""
        if not _POSSESSIVE.search(self.text):
            return self.words
        owners = (_POSSESSIVE.search(self.text, word.start, word.end) for word in self._located)
        return [word.removesuffix("s") if owner else word for word, owner in zip(self.words, owners, strict=True)]

    def span_at(self, start: int, end: int) -> range:
        """The words that those characters touch."""
        if self._plain:
            return range(self.text.count(" ", 0, start + 1), self.text.count(" ", 0, end - 1) + 1)
        first = bisect_right(self._located, start, key=lambda word: word.end)
        return range(first, bisect_left(self._located, end, key=lambda word: word.start)) or range(0)

    def offsets(self, span: range) -> tuple[int, int]:
        """An empty span lies at the end of the word before it."""
        if self._plain:
            end = len(" ".join(self.words[: span.stop]))
            return end - len(" ".join(self.words_of(span))), end
        if span:
            return self._located[span.start].start, self._located[span.stop - 1].end
        end = self._located[span.start - 1].end if span.start else 0
        return end, end

    def text_of(self, span: range) -> str:
        return self.text[slice(*self.offsets(span))]

    def words_of(self, span: range) -> list[str]:
        return self.words[span.start : span.stop]

    def word_before(self, span: range) -> str:
        return self.words[span.start - 1] if span.start else ""

    def whole_tokens(self, span: range) -> range:
        """Widened until it cuts no written token."""
        if self._plain or not span:
            return span
        start, stop = span.start, span.stop
        while start > 0 and self._joined(start):
            start -= 1
        while stop < len(self.words) and self._joined(stop):
            stop += 1
        return range(start, stop)

    def _joined(self, place: int) -> bool:
        """Whether a word is written as one with the word before it."""
        before, word = self._located[place - 1], self._located[place]
        return before.start == word.start or bool(_JOINER.fullmatch(self.text, before.end, word.start))


class NBest:
    """`best` is the hypothesis that the model tagged. Weights are relative to its own, which is 1."""

    def __init__(self, hypotheses: Sequence[tuple[str, float | None]], tagged: int, language: str) -> None:
        hypotheses = hypotheses[:HYPOTHESES] or [("", None)]
        confidences = [confidence for _, confidence in hypotheses if confidence is not None]
        self.scored = len(confidences) == len(hypotheses) and confidences[tagged] > _LEAST_SCORE
        weights = confidences if self.scored else [1 / rank for rank in range(1, len(hypotheses) + 1)]
        self.sentences = [
            HeardText(text[: limits.TEXT_CHARACTERS], language, weight / weights[tagged])
            for (text, _), weight in zip(hypotheses, weights, strict=True)
        ]
        self.best, self.confidence = self.sentences[tagged], hypotheses[tagged][1]
        self.total_weight = sum(sentence.weight for sentence in self.sentences)
        self._alignments: dict[HeardText, list[tuple[range, range]]] = {}

    def from_best(self, span: range, sentence: HeardText) -> range:
        """What stands in another hypothesis in the place of some words of the best."""
        words = self.best.words_of(span)
        for shift in (0, len(sentence.words) - len(self.best.words)):  # mostly the same words, so spare the alignment
            same = range(span.start + shift, span.stop + shift)
            if sentence is self.best or (span and same.start >= 0 and sentence.words_of(same) == words):
                return same
        return _carried(span, self._aligned(sentence), source=0)

    def to_best(self, span: range, sentence: HeardText) -> range:
        return span if sentence is self.best else _carried(span, self._aligned(sentence), source=1)

    def _aligned(self, sentence: HeardText) -> list[tuple[range, range]]:
        if sentence not in self._alignments:
            pairs, at, other_at = [], 0, 0
            for phrase, other in phrase_pairs(self.best.words, sentence.words):
                pairs.append((range(at, at := at + len(phrase)), range(other_at, other_at := other_at + len(other))))
            self._alignments[sentence] = pairs
        return self._alignments[sentence]


def overlap(first: range, second: range) -> bool:
    """Two empty spans overlap when they lie in one place."""
    return (first.start < second.stop and second.start < first.stop) or _ends(first) == _ends(second)


def contains(outer: range, inner: range) -> bool:
    return outer.start <= inner.start and inner.stop <= outer.stop


def _ends(span: range) -> tuple[int, int]:
    return span.start, span.stop


def _carried(span: range, pairs: Sequence[tuple[range, range]], source: int) -> range:
    """From one side of an alignment to the other."""
    first = bisect_left(pairs, span.start, key=lambda pair: pair[source].stop)
    near = pairs[first : bisect_right(pairs, span.stop, key=lambda pair: pair[source].start)]
    touched = [pair[1 - source] for pair in near if overlap(pair[source], span)]
    return range(touched[0].start, touched[-1].stop) if touched else range(0)
