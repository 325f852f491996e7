"""What a type finds, and the patterns that most types find it with."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from .sentence import Sentence

type Readings = Iterable[tuple[Any, float]]  # JSON values, each with a weight

NUMBER = r"(?:\d{1,15}(?:\.\d{1,15})?|\.\d{1,15})"
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
MONTH = f"(?:{'|'.join(MONTHS)}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
MERIDIEM = r"(?:[ap] ?m|oh? ?clock)"
# Words that make the number before them a quantity, and so no day, hour or digit.
UNIT = (
    r"(?:(?:dollar|buck|euro|pound|cent|sec|second|min|minute|hour|day|night|week|month|year|degree|mile|kilo|gram"
    r"|ounce|time|star|point|ticket|seat|guest|adult|kid|person)s?|quid|grand|percent|%|people|inch|inches|pack)"
)
NO_NOUN = (
    "on|in|at|to|for|from|with|and|or|but|so|if|then|no|not|i|we|is|please|thanks|sharp|instead"
    r"|this|next|every|tomorrow|tonight|\w+days?"
)
_HEDGES = {"about", "around", "approximately", "roughly", "exactly", "like", "say"}
_compiled = cache(re.compile)


class Candidate(NamedTuple):
    start: int
    end: int
    readings: Readings
    explicit: bool


class TypedSpan(NamedTuple):
    """`start` and `end` count characters of the text as sent.

    `readings` are JSON values with their probabilities, best first. `explicit` says that the words themselves show the
    type, as "fifty dollars" does; "fifty" only could be money.
    """

    type: str
    start: int
    end: int
    readings: tuple[tuple[Any, float], ...]
    explicit: bool

    @classmethod
    def longest(cls, type: str, candidates: Iterable[Candidate]) -> Iterator["TypedSpan"]:
        """Of candidates that overlap, the longest wins, and of equal ones the first.

        One with no readings, such as "February 30th", keeps its parts from being read.
        """
        taken: set[int] = set()
        for start, end, readings, explicit in sorted(candidates, key=lambda found: found.start - found.end):
            if taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                if probabilities := _normalised(readings):
                    yield cls(type, start, end, probabilities, explicit)


def _normalised(readings: Readings) -> tuple[tuple[Any, float], ...]:
    merged: dict[str, tuple[Any, float]] = {}
    for value, weight in readings:
        if weight:
            merged[repr(value)] = value, weight + merged.get(repr(value), (None, 0))[1]
    total = sum(weight for _, weight in merged.values())
    return tuple(sorted(((value, weight / total) for value, weight in merged.values()), key=lambda pair: -pair[1]))


class Phrase:
    """The words of a sentence that a pattern matched."""

    def __init__(self, sentence: Sentence, match: re.Match[str]) -> None:
        self.sentence, self.match, self.today = sentence, match, sentence.now.date()
        self.first = sentence.word_after_space[match.start()]
        self.last = sentence.word_after_space[match.end()] - 1
        self.groups = match.groupdict("")

    def __getitem__(self, group: str) -> str:
        """Empty if the group matched nothing, or the pattern has none of that name."""
        return self.groups.get(group, "")

    def follows(self, pattern: str) -> bool:
        """Whether the word before matches, passing over a hedge: "at about six"."""
        index = self.first - 1 - (self.sentence.word(self.first - 1) in _HEDGES)
        return bool(_compiled(pattern).fullmatch(self.sentence.word(index)))

    def precedes(self, pattern: str) -> bool:
        """Whether the words after match, with no punctuation before them."""
        found = _compiled(f" (?:{pattern}) ").match(self.sentence.line, self.match.end())
        return bool(found) and not self.sentence.pauses_before(self.last + 1)

    @property
    def ends_clause(self) -> bool:
        """Whether no noun follows for the phrase to count or describe."""
        return not self.precedes(r"\S+") or self.precedes(NO_NOUN)

    @property
    def written(self) -> str:
        return self.sentence.written(self.first, self.last).lower()

    @property
    def has_pause(self) -> bool:
        return any(map(self.sentence.pauses_before, range(self.first + 1, self.last + 1)))

    def read_as(self, readings: Readings, explicit: object = True) -> Candidate:
        words = self.sentence.words
        return Candidate(words[self.first].start, words[self.last].end, list(readings), bool(explicit))


type Rule = Callable[[Phrase], Candidate | None]


class Grammar:
    """Patterns over whole words of a sentence's line, each with the function that reads what it matched."""

    def __init__(self) -> None:
        self._rules: list[tuple[re.Pattern[str], Rule]] = []

    def rule(self, *patterns: str) -> Callable[[Rule], Rule]:
        def register(read: Rule) -> Rule:
            self._rules += [(re.compile(f" (?:{pattern})(?= )", re.ASCII), read) for pattern in patterns]
            return read

        return register

    def find(self, sentence: Sentence) -> Iterator[Candidate]:
        for pattern, read in self._rules:
            position = 0
            while match := pattern.search(sentence.line, position):
                phrase = Phrase(sentence, match)
                try:
                    candidate = read(phrase)
                except (ValueError, OverflowError):  # a million years from now
                    candidate = None
                if candidate:
                    yield candidate
                position = sentence.spaces[phrase.last + 1] if candidate else match.start() + 1


def json_number(value: float) -> int | float:
    """250 and not 250.0, and without the noise of binary fractions."""
    return int(value) if value == int(value) else float(f"{value:.15g}")
