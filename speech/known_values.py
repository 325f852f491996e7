"""The slot values that a misheard one may be repaired to, and what train says about them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..schema.corpus.utterance import Hypothesis, Utterance
from ..schema.text.words import locate_words, words
from .alignment import carry_slots, word_slot_ids

# A catalogue vouches for its values, however many they are, as much as common use would.
_SHARE_OF_A_LISTED = 0.3


class Value(NamedTuple):
    slot: str
    words: str  # normalised, and joined by spaces

    @property
    def key(self) -> tuple[str, str]:
        """Values that differ only in spaces are one."""
        return self.slot, self.words.replace(" ", "")


class Offer(NamedTuple):
    value: Value
    spelling: str
    share: float  # of its slot's uses
    listed: bool  # in a catalogue


class Mention(NamedTuple):
    """A labelled value, and what stands in its place in the best of some hypotheses."""

    said: Value
    heard: Value
    hypotheses: Sequence[str]


@dataclass
class KnownValues:
    offers: list[Offer] = field(default_factory=list)
    # Said in train but too rarely to offer: it may be one caller's own. Like an offer, it is never changed.
    withheld: list[Value] = field(default_factory=list)
    confusions: list[tuple[Value, int]] = field(default_factory=list)  # what was heard for an offer, with repeats
    new_shares: dict[str, float] = field(default_factory=dict)  # by slot, how often a value is none of these

    @classmethod
    def learn(
        cls,
        rows: Iterable[Utterance],
        catalogues: Mapping[str, Sequence[str]],
        language: str,
        least_uses: float,
        trusted: Callable[[str], bool],
    ) -> "KnownValues":
        """A use is a `group`, or else a sentence, however often it comes. Confusions are from `trusted` releases."""
        users: dict[tuple[str, str], set[str]] = defaultdict(set)
        spellings: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        misheard: list[Mention] = []
        for row in rows:
            user = row.group or " ".join(words(row.transcript, language))
            for slot in row.slots:
                key = value_of(slot.name, slot.value, language).key
                users[key].add(user)
                spellings[key][slot.value] += 1
            for heard in (heard for release, heard in row.by_release().items() if trusted(release)):
                misheard += (
                    m._replace(hypotheses=()) for m in mentions(row, heard, language) if m.heard.key != m.said.key
                )

        known = cls()
        for name in sorted({name for name, _ in users} | set(catalogues)):
            uses = {key: len(users[key]) for key in sorted(users) if key[0] == name and key[1]}
            # The commonest spelling, and of equals the first in the alphabet, so that the order of rows is no matter.
            said = {key: max(sorted(spellings[key]), key=spellings[key].__getitem__) for key in uses}
            known._add_slot(name, uses, said, catalogues.get(name, ()), language, least_uses)
        places = {offer.value.key: place for place, offer in enumerate(known.offers)}
        known.confusions = [(each.heard, places[each.said.key]) for each in misheard if each.said.key in places]
        return known

    def _add_slot(
        self,
        name: str,
        uses: dict[tuple[str, str], int],
        said: dict[tuple[str, str], str],
        catalogue: Sequence[str],
        language: str,
        least_uses: float,
    ) -> None:
        listed = {
            value.key: (value, text) for text in reversed(catalogue) if (value := value_of(name, text, language)).words
        }
        in_train = {key: (value_of(name, text, language), text) for key, text in said.items()}
        offered = {key: entry for key, entry in in_train.items() if uses[key] >= least_uses} | listed
        # Good and Turing: new values are as common as those said once. A catalogue is taken to hold half of them.
        new = (1 + sum(count == 1 and key not in listed for key, count in uses.items())) / (2 if listed else 1)
        total = 1 + sum(uses.values())
        self.new_shares[name] = new / total
        self.offers += (
            Offer(value, text, max(uses.get(key, 0) / total, _SHARE_OF_A_LISTED * (key in listed)), key in listed)
            for key, (value, text) in offered.items()
        )
        self.withheld += (value for key, (value, _) in in_train.items() if key not in offered)


def value_of(slot: str, text: str, language: str) -> Value:
    return Value(slot, " ".join(words(text, language)))


def mentions(row: Utterance, heard: Sequence[Hypothesis], language: str) -> Iterator[Mention]:
    """For each slot that alignment finds in the best hypothesis."""
    if not row.slots:
        return
    located, texts = locate_words(row.transcript, language), [words(each.text, language) for each in heard]
    slot_ids, _ = carry_slots([word.text for word in located], word_slot_ids(located, row.slots), texts[0])
    for index, slot in enumerate(row.slots):
        if found := " ".join(word for word, slot_id in zip(texts[0], slot_ids, strict=True) if slot_id == index):
            yield Mention(
                value_of(slot.name, slot.value, language), Value(slot.name, found), list(map(" ".join, texts))
            )
