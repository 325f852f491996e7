"""Lines a hypothesis's words up with the transcript's, and carries slots across."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from ..schema.corpus.utterance import Slot
from ..schema.features import NO_SLOT, UNKNOWN
from ..schema.text.words import Word

type Phrase = tuple[str, ...]


class Block(NamedTuple):
    """Positions in each text of a stretch that was heard rightly, or of all that lies between two such."""

    said: range
    heard: range
    right: bool


def align(said: Sequence[str], heard: Sequence[str]) -> list[Block]:
    blocks: list[Block] = []
    for kind, said_start, said_end, heard_start, heard_end in Levenshtein.opcodes(said, heard).as_list():
        if kind != "equal" and blocks and not blocks[-1].right:
            previous = blocks.pop()
            said_start, heard_start = previous.said.start, previous.heard.start
        blocks.append(Block(range(said_start, said_end), range(heard_start, heard_end), kind == "equal"))
    return blocks


def phrase_pairs(said: Sequence[str], heard: Sequence[str]) -> Iterator[tuple[Phrase, Phrase]]:
    """Both texts, cut into the shortest phrases that stand for each other. Either of a pair can be empty."""
    for block in align(said, heard):
        first, second = (tuple(text[at.start : at.stop]) for text, at in ((said, block.said), (heard, block.heard)))
        cuts = [(at, at) for at in range(1, len(first))] if len(first) == len(second) else _shared_spaces(first, second)
        for start, end in pairwise([(0, 0), *cuts, (len(first), len(second))]):
            yield first[start[0] : end[0]], second[start[1] : end[1]]


def confused_words(first: Sequence[str], second: Sequence[str]) -> list[int]:
    """For each word of the second text, the position of another word of the first that it stands for, or UNKNOWN."""
    alignment, at = [], 0
    for said, heard in phrase_pairs(first, second):
        for word in heard:
            nearest = max(said, key=partial(Levenshtein.normalized_similarity, word), default=word)
            alignment.append(UNKNOWN if nearest == word else at + said.index(nearest))
        at += len(said)
    return alignment


def _shared_spaces(first: Phrase, second: Phrase) -> list[tuple[int, int]]:
    """Where the texts' spaces fall together when their letters are lined up, as counts of the words before."""
    first_ends, second_ends = (
        {end - 1: count for count, end in enumerate(accumulate(len(word) + 1 for word in text), 1)}
        for text in (first, second)
    )
    return [
        (first_ends[match.a + offset], second_ends[match.b + offset])
        for match in Levenshtein.opcodes(" ".join(first), " ".join(second)).as_matching_blocks()
        for offset in range(match.size)
        if match.a + offset in first_ends
    ]


def word_errors(said: Sequence[str], heard: Sequence[str]) -> int:
    """Substitutions, insertions and deletions."""
    return Levenshtein.distance(said, heard)


def word_error_rate(pairs: Iterable[tuple[Sequence[str], Sequence[str]]]) -> float:
    """Of what was said and what was heard: the errors for each word said."""
    errors = length = 0
    for said, heard in pairs:
        errors, length = errors + word_errors(said, heard), length + len(said)
    return errors / max(length, 1)


def word_slot_ids(words: Sequence[Word], slots: Sequence[Slot]) -> list[int]:
    """For each word, the index of the slot that it touches, or NO_SLOT."""
    return [
        next((index for index, slot in enumerate(slots) if word.start < slot.end and slot.start < word.end), NO_SLOT)
        for word in words
    ]


def carry_slots(said: Sequence[str], slot_ids: Sequence[int], heard: Sequence[str]) -> tuple[list[int], list[int]]:
    """For each heard word: its slot id, and the position of the word said in its place. Either can be UNKNOWN."""
    carried: list[int] = []
    alignment: list[int] = []
    for block in align(said, heard):
        if len(block.said) == len(block.heard):
            carried += [slot_ids[position] for position in block.said]
            alignment += block.said
            continue
        # Inserted words are judged by their two neighbours.
        around = block.said or (block.said.start - 1, block.said.start)
        candidates = {slot_ids[position] if 0 <= position < len(slot_ids) else NO_SLOT for position in around}
        carried += [candidates.pop() if len(candidates) == 1 else UNKNOWN] * len(block.heard)
        alignment += [UNKNOWN] * len(block.heard)
    return carried, alignment
