"""A slot's resolved value, from how training's rows resolved the same words."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract_iter

from ...schema.corpus.utterance import Slot
from ...schema.text.words import words
from ...speech.sounds import pronunciations

type Votes = dict[str, Counter[str]]  # for each spelling, how often it had each value, as JSON

_MAJORITY = 2 / 3
# A slot is closed if training leaves at most this chance that its next value is a new one.
_NEW_VALUE_CHANCE = 1 / 20
_LEAST_LETTERS = 5  # below that, one letter is too much of the word to be a slip


@dataclass(frozen=True)
class Values:
    """Of one slot. A spelling is normalised words with no spaces, so that "steak house" is "steakhouse"."""

    spellings: dict[str, Any]
    # Spellings that are still recognised after one edit, unless the edit makes one of `real_words`.
    near: list[str]
    real_words: list[str]

    def resolve(self, heard: Sequence[str]) -> Any:
        """None where training does not say."""
        if (key := "".join(heard)) in self.spellings:
            return self.spellings[key]
        if len(heard) != 1 or not (found := list(_one_edit_from(key, self.near))) or key in self.real_words:
            return None
        value, *others = (self.spellings[spelling] for spelling in found)
        return value if all(other == value for other in others) else None


def fit_values(slots: Iterable[Slot], language: str) -> dict[str, Values]:
    """By name, for the slots of which some have a resolved value."""
    slots = list(slots)
    names = {slot.name for slot in slots if slot.resolved is not None}
    mentions: dict[str, list[tuple[str, Any]]] = {name: [] for name in sorted(names)}
    for slot in slots:
        if slot.name in names:
            mentions[slot.name].append((_spelling(slot.value, language), slot.resolved))
    votes = {name: _votes(each) for name, each in mentions.items()}
    # What "tomorrow" resolves to depends on more than its words, and so nothing is learnt of such a slot.
    agreed = {name: _agreed(each) for name, each in votes.items() if not _mostly_disputed(each)}

    fitted = {}
    for name, own in agreed.items():
        values = {value: json.loads(value) for value in sorted(own.values())}
        # A value's own spelling gives it too, and so does any that another slot has for it.
        known = {key: value for other in agreed.values() for key, value in other.items() if value in values}
        known |= {_spelling(text, language): value for value, text in values.items() if isinstance(text, str)}
        known = {key: value for key, value in known.items() if key and key not in votes[name]} | own

        near, real_words = list[str](), set[str]()
        # Only English has a dictionary here, and one edit can turn a number into another.
        is_worded = all(isinstance(text, str) and not any(map(str.isdigit, text)) for text in values.values())
        if language == "en" and is_worded and _is_closed(mentions[name]):
            near = sorted(key for key in known if len(key) >= _LEAST_LETTERS)
            real = [*pronunciations(), *{key for key, _ in mentions[name]}]
            real_words = {word for key in near for word in _one_edit_from(key, real)} - known.keys()
        fitted[name] = Values({key: values[known[key]] for key in sorted(known)}, near, sorted(real_words))
    return fitted


def _spelling(text: str, language: str) -> str:
    return "".join(words(text, language))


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
