"""The mishearings that cost most."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...schema.features import NO_SLOT
from ...schema.text.words import locate_words
from ...speech.alignment import align, word_slot_ids
from ..cases import Case
from ..measures import INTENT_ERROR

_Pair = tuple[str, str]  # said, heard
_EXAMPLES = 2


class AlignedPair(NamedTuple):
    """One column of an aligned example. Either side can be empty."""

    said: str
    heard: str
    positions: range  # in the transcript's words


@dataclass(frozen=True)
class Mishearing:
    said: str
    heard: str
    broke: int  # utterances with more errors than their transcript has
    times: int  # utterances in which it happened
    examples: list[Case]

    def __str__(self) -> str:
        if self.said and self.heard:
            return f'"{self.said}" heard as "{self.heard}"'
        return f'"{self.said}" not heard' if self.said else f'"{self.heard}" heard but not said'


def aligned_pairs(case: Case) -> Iterator[AlignedPair]:
    """Word against word where both sides have as many, and otherwise phrase against phrase."""
    for block in align(case.said, case.heard):
        said, heard = case.said[block.said.start : block.said.stop], case.heard[block.heard.start : block.heard.stop]
        if len(said) == len(heard):
            yield from map(AlignedPair, said, heard, (range(position, position + 1) for position in block.said))
        else:
            yield AlignedPair(" ".join(said), " ".join(heard), block.said)


def costliest_mishearings(cases: Sequence[Case], language: str, limit: int) -> list[Mishearing]:
    times: Counter[_Pair] = Counter()
    broken: dict[_Pair, list[tuple[int, Case]]] = defaultdict(list)
    for case in cases:
        if case.said == case.heard:
            continue
        wrong = [column for column in aligned_pairs(case) if column.said != column.heard]
        times.update({column[:2] for column in wrong})
        if case.gap() > 0:
            suspects = {column[:2] for column in _suspects(case, wrong, language)}
            for pair in suspects:
                broken[pair].append((len(suspects), case))

    def cost(pair: _Pair) -> float:
        # Blame is shared among an utterance's suspects, and one that is usually harmless was probably a bystander.
        return sum(1 / suspects for suspects, _ in broken[pair]) * len(broken[pair]) / times[pair]

    found = []
    for pair in sorted(broken, key=lambda pair: (-cost(pair), pair))[:limit]:
        clearest = sorted(broken[pair], key=lambda item: (item[0], len(item[1].said)))[:_EXAMPLES]
        found.append(Mishearing(*pair, len(broken[pair]), times[pair], [case for _, case in clearest]))
    return sorted(found, key=lambda mishearing: -mishearing.broke)


def _suspects(case: Case, wrong: list[AlignedPair], language: str) -> list[AlignedPair]:
    """When only slots broke, the mishearings inside slots, if there are any."""
    if case.gap(INTENT_ERROR) > 0:
        return wrong
    slot_ids = word_slot_ids(locate_words(case.utterance.transcript, language), case.utterance.slots)
    return [column for column in wrong if any(slot_ids[at] != NO_SLOT for at in column.positions)] or wrong
