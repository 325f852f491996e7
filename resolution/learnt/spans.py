"""Slots as runs of normalised words, in a transcript and in what recognisers made of it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...schema.corpus.utterance import Slot, Utterance
from ...schema.text.words import locate_words, words
from ...speech.alignment import carry_slots, word_slot_ids


class LocatedSlot(NamedTuple):
    """`start` and `end` count words. `place` is the index of the slot among those that were given."""

    slot: Slot
    start: int
    end: int
    place: int


class Tagged(NamedTuple):
    """The spans are in the order of the words. A slot that has no word has no span."""

    words: list[str]
    spans: list[LocatedSlot]


def tagged(text: str, slots: Sequence[Slot], language: str) -> Tagged:
    located = locate_words(text, language)
    return _tagged([word.text for word in located], word_slot_ids(located, slots), slots)


def as_heard(utterance: Utterance, texts: Sequence[str], language: str) -> Iterator[Tagged]:
    """Hypotheses, with the transcript's slots carried over."""
    located = locate_words(utterance.transcript, language)
    said, slot_ids = [word.text for word in located], word_slot_ids(located, utterance.slots)
    for text in texts:
        heard = words(text, language)
        yield _tagged(heard, carry_slots(said, slot_ids, heard)[0], utterance.slots)


def _tagged(its_words: list[str], slot_ids: list[int], slots: Sequence[Slot]) -> Tagged:
    spans: dict[int, LocatedSlot] = {}
    for at, place in enumerate(slot_ids):
        if place >= 0:
            spans[place] = LocatedSlot(slots[place], spans[place].start if place in spans else at, at + 1, place)
    return Tagged(its_words, list(spans.values()))
