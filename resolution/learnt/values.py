"""A slot's resolved value, from how training's rows resolved the same words."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract_iter

from ...schema.corpus.utterance import Utterance
from ...schema.text.words import words
from ...speech.sounds import pronunciations
from ..names import key_of
from .privacy import caller_of, hashed, masked, unmasked

type Votes = dict[str, Counter[str]]  # for each spelling, how often it had each value, as JSON

_MAJORITY = 2 / 3
# A slot is closed if training leaves at most this chance that its next value is a new one.
_NEW_VALUE_CHANCE = 1 / 20
_LEAST_LETTERS = 5  # below that, one letter is too much of the word to be a slip


@dataclass(frozen=True)
class Values:
    """Of one slot. A spelling is normalised words with no spaces, so that "steak house" is "steakhouse"."""

    spellings: dict[str, str]  # by the hash of a spelling, the value that it masks
    # Common spellings, which are still recognised after one edit, unless the edit makes one of `real_words`.
    near: list[str]
    real_words: list[str]  # hashed

    def resolve(self, slot: str, heard: str, language: str) -> Any:
        """None where training does not say."""
        if (value := self._value(slot, key := key_of(heard, language))) is not None:
            return value
        found = list(_one_edit_from(key, self.near))
        if not found or len(words(heard, language)) != 1 or hashed(key) in self.real_words:
            return None
        value, *others = (self._value(slot, spelling) for spelling in found)
        return value if all(other == value for other in others) else None

    def _value(self, slot: str, spelling: str) -> Any:
        stored = self.spellings.get(hashed(spelling))
        return unmasked(stored, f"{slot} {spelling}") if stored else None


def fit_values(rows: Sequence[Utterance], language: str, least_uses: int) -> dict[str, Values]:
    """By name, for the slots of which some have a resolved value."""
    names = {slot.name for row in rows for slot in row.slots if slot.resolved is not None}
    mentions: dict[str, list[tuple[str, Any]]] = {name: [] for name in sorted(names)}
    callers = defaultdict[str, set[str]](set)
    for row, slot in ((each, slot) for each in rows for slot in each.slots if slot.name in names):
        mentions[slot.name].append((key_of(slot.value, language), slot.resolved))
        for text in (slot.value, slot.resolved):
            if isinstance(text, str):
                callers[key_of(text, language)].add(caller_of(row, language))
    votes = {name: _votes(each) for name, each in mentions.items()}
    # What "tomorrow" resolves to depends on more than its words, and so nothing is learnt of such a slot.
    agreed = {name: _agreed(each) for name, each in votes.items() if not _mostly_disputed(each)}

    fitted = {}
    for name, own in agreed.items():
        values = {value: json.loads(value) for value in sorted(own.values())}
        # A value's own spelling gives it too, and so does any that another slot has for it.
        known = {key: value for other in agreed.values() for key, value in other.items() if value in values}
        known |= {key_of(text, language): value for value, text in values.items() if isinstance(text, str)}
        known = {key: value for key, value in known.items() if key and key not in votes[name]} | own

        near, real_words = list[str](), set[str]()
        # Only English has a dictionary here, and one edit can turn a number into another.
        is_worded = all(isinstance(text, str) and not any(map(str.isdigit, text)) for text in values.values())
        if language == "en" and is_worded and _is_closed(mentions[name]):
            near = sorted(key for key in known if len(key) >= _LEAST_LETTERS and len(callers[key]) >= least_uses)
            real = [*pronunciations(), *{key for key, _ in mentions[name]}]
            real_words = {word for key in near for word in _one_edit_from(key, real)} - known.keys()
        spellings = sorted((hashed(key), masked(values[value], f"{name} {key}")) for key, value in known.items())
        fitted[name] = Values(dict(spellings), near, sorted(map(hashed, real_words)))
    return fitted


def _votes(mentions: list[tuple[str, Any]]) -> Votes:
    votes: Votes = defaultdict(Counter)
    for key, resolved in mentions:
        if key and resolved is not None:
            votes[key][json.dumps(resolved, sort_keys=True)] += 1
    return votes


def _agreed(votes: Votes) -> dict[str, str]:
    return {
        key: value
        for key, counts in votes.items()
        for value, count in counts.most_common(1)
        if count > _MAJORITY * counts.total()
    }


def _mostly_disputed(votes: Votes) -> bool:
    """Among the spellings that occur more than once. A single dispute may be a slip of the labeller's."""
    repeated = {key: counts for key, counts in votes.items() if counts.total() > 1}
    agreed = len(_agreed(repeated))
    return len(repeated) - agreed > max(1, agreed)


def _is_closed(mentions: list[tuple[str, Any]]) -> bool:
    """Good and Turing: new values are as common as those that occurred once."""
    counts = Counter(key if resolved is None else str(resolved) for key, resolved in mentions)
    return (1 + sum(count == 1 for count in counts.values())) / len(mentions) <= _NEW_VALUE_CHANCE


def _one_edit_from(word: str, choices: list[str]) -> Iterator[str]:
    return (choice for choice, _, _ in extract_iter(word, choices, scorer=OSA.distance, score_cutoff=1))
