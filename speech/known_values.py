"""The slot values that a misheard one may be repaired to, and how training's recognisers misheard them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from ..schema.corpus.slot_lists import SlotLists
from ..schema.corpus.utterance import Hypothesis, Utterance
from ..schema.features import NO_SLOT
from ..schema.text.words import locate_words, words
from .alignment import carry_slots, word_slot_ids

type Key = tuple[str, str]


class Value(NamedTuple):
    slot: str
    words: str  # normalised, and joined by spaces

    @property
    def key(self) -> Key:
        """Values that differ only in spaces are one."""
        return self.slot, self.words.replace(" ", "")


class Candidate(NamedTuple):
    value: Value
    spelling: str


class Mention(NamedTuple):
    """A labelled value, and what stands in its place in the best hypothesis."""

    said: Value
    heard: Value


class Confusion(NamedTuple):
    """Most of the times that these words were wrongly heard in this slot, they stood for one candidate."""

    heard: Value
    candidate: int
    times: int
    plausible: bool  # as a value of the slot: "north" for "south" is, and "hello" for "halal" is not


@dataclass
class KnownValues:
    candidates: list[Candidate] = field(default_factory=list)
    # Said in train, but so rarely that it may be one caller's own. Like a candidate, it is never changed.
    withheld: list[Value] = field(default_factory=list)
    confusions: list[Confusion] = field(default_factory=list)
    said: Counter[Key] = field(default_factory=Counter)  # how often train has each value

    @classmethod
    def learn(
        cls,
        rows: Iterable[Utterance],
        lists: SlotLists,
        language: str,
        least_uses: int,
        trusted: Callable[[str], bool],
    ) -> "KnownValues":
        """A use is a `group`, or else a sentence, however often it comes. Confusions are from `trusted` releases."""
        users: dict[Key, set[str]] = defaultdict(set)
        spellings: dict[Key, Counter[str]] = defaultdict(Counter)
        misheard, outside_slots = Counter[Mention](), Counter[str]()
        canonical = defaultdict(set, {slot: set(names) for slot, names in lists.names.items()})
        for row in rows:
            located = locate_words(row.transcript, language)
            slot_ids = word_slot_ids(located, row.slots)
            outside_slots.update(word.text for word, at in zip(located, slot_ids, strict=True) if at == NO_SLOT)
            for slot in row.slots:
                key = value_of(slot.name, slot.value, language).key
                users[key].add(row.group or " ".join(word.text for word in located))
                spellings[key][slot.value] += 1
                canonical[slot.name].add(slot.resolved if isinstance(slot.resolved, str) else slot.value)
            for best, *_ in (heard for release, heard in row.by_release().items() if trusted(release)):
                misheard.update(each for each in mentions(row, best, language) if each.heard.key != each.said.key)

        # The commonest spelling, and of equals the first in the alphabet, so that the order of rows is no matter.
        in_train = [(key[0], max(sorted(texts), key=texts.__getitem__)) for key, texts in sorted(spellings.items())]
        common, rare = dict[Key, Candidate](), dict[Key, Candidate]()
        for key, candidate in _by_key(in_train, language).items():
            (common if len(users[key]) >= least_uses else rare)[key] = candidate
        candidates = common | _by_key(reversed(list(_listed(lists, canonical))), language)
        known = cls(list(candidates.values()), [each.value for key, each in rare.items() if key not in candidates])
        known.said.update({key: texts.total() for key, texts in spellings.items()})
        known.confusions += _confusions(misheard, {key: place for place, key in enumerate(candidates)}, outside_slots)
        return known


def value_of(slot: str, text: str, language: str) -> Value:
    return Value(slot, " ".join(words(text, language)))


def mentions(row: Utterance, best: Hypothesis, language: str) -> Iterator[Mention]:
    """For each slot that alignment finds in the hypothesis."""
    if not row.slots:
        return
    located, heard = locate_words(row.transcript, language), words(best.text, language)
    slot_ids, _ = carry_slots([word.text for word in located], word_slot_ids(located, row.slots), heard)
    for index, slot in enumerate(row.slots):
        if found := " ".join(word for word, slot_id in zip(heard, slot_ids, strict=True) if slot_id == index):
            yield Mention(value_of(slot.name, slot.value, language), Value(slot.name, found))


def _listed(lists: SlotLists, canonical: Mapping[str, set[str]]) -> Iterator[tuple[str, str]]:
    """Each name and synonym, with its slot. A synonym that names no slot goes to all that have its canonical value."""
    for slot in sorted(canonical):
        names = lists.names.get(slot, {})
        synonyms = (spelling for spelling, value in lists.synonyms.items() if value in canonical[slot])
        yield from ((slot, text) for text in chain(names, *names.values(), synonyms))


def _by_key(spellings: Iterable[tuple[str, str]], language: str) -> dict[Key, Candidate]:
    """Of those that are one value, the last is kept."""
    candidates = (Candidate(value_of(slot, text, language), text) for slot, text in spellings)
    return {candidate.value.key: candidate for candidate in candidates if candidate.value.words}


def _confusions(misheard: Counter[Mention], places: Mapping[Key, int], outside: Counter[str]) -> Iterator[Confusion]:
    """Words are no plausible value if they split or join those that were said, or are said more outside slots."""
    wrongly_heard = Counter[Key]()
    for mention, times in misheard.items():
        wrongly_heard[mention.heard.key] += times
    for (said, heard), times in sorted(misheard.items()):
        if said.key in places and 2 * times > wrongly_heard[heard.key]:
            said_words, heard_words = said.words.split(), heard.words.split()
            ordinary = all(outside[word] > 2 * times for word in heard_words if word not in said_words)
            other_ending = said.words.startswith(heard.words) or heard.words.startswith(said.words)
            plausible = other_ending or (len(said_words) == len(heard_words) and not ordinary)
            yield Confusion(heard, places[said.key], times, plausible)
