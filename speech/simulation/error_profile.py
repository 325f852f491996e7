"""How one ASR release mishears, learnt from transcripts and what it made of them."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..alignment import Phrase, phrase_pairs, word_errors

type Confidences = tuple[float | None, ...]

LONGEST_PHRASE = 3
# A word's own record counts for as much as the usual rate once it has been said this often.
_TRUSTED_AFTER = 3


class AsrPair(NamedTuple):
    said: Phrase
    best: Phrase
    confidences: Confidences  # of its whole list


@dataclass(frozen=True)
class ErrorProfile:
    """A confusion turns a phrase into another, or into nothing. Rates are per word said."""

    confusion_rate: float  # of a word that was never said
    insertion_rate: float
    insertions: Sequence[Phrase]
    # What a new confusion looks like: how many words were said and heard, and whether those are real words.
    shapes: Sequence[tuple[int, int]]
    misspelt_share: float
    # Noise hits a whole utterance, so each one multiplies the rates by one of these.
    difficulties: Sequence[float]
    # The confidences of whole lists, by their best hypothesis's `error_band`.
    lists: dict[int, list[Confidences]]
    confusion_rates: dict[str, float] = field(default_factory=dict)
    confusions: dict[Phrase, list[Phrase]] = field(default_factory=dict)  # with repeats
    scale: float = 1.0

    @classmethod
    def learn(cls, rows: Sequence[AsrPair], real_words: Container[str]) -> "ErrorProfile":
        pairs = [list(phrase_pairs(row.said, row.best)) for row in rows]
        occurrences = Counter(said[0] for row in pairs for said, _ in row if said)
        wrong = Counter((said, heard) for row in pairs for said, heard in row if said != heard)
        confusions, confused = defaultdict(list), Counter[str]()
        for said, heard in wrong.elements():
            confusions[said].append(heard)
            confused.update(said[:1])
        insertions = confusions.pop((), [])
        # Good and Turing: what happened once is the best guide to what has not happened yet.
        once = [pair for pair, count in wrong.items() if count == 1 and pair[0]] or [(("",), ("",))]
        rare = [word for word, count in occurrences.items() if count == 1]
        usual = confused.total() / max(occurrences.total(), 1)
        confusion_rate = _smoothed(sum(confused[word] for word in rare), len(rare), usual)
        rates = {word: _smoothed(confused[word], count, confusion_rate) for word, count in occurrences.items()}
        lists = defaultdict(list)
        for row in rows:
            lists[error_band(row.said, row.best)].append(row.confidences)
        return cls(
            confusion_rate=confusion_rate,
            insertion_rate=len(insertions) / max(occurrences.total(), 1),
            insertions=insertions,
            shapes=[(min(len(said), LONGEST_PHRASE), min(len(heard), LONGEST_PHRASE + 1)) for said, heard in once],
            misspelt_share=sum(_misspelt(*pair, real_words) for pair in once) / len(once),
            difficulties=list(_difficulties(pairs, rates)),
            lists=dict(lists),
            confusion_rates=rates,
            confusions=dict(confusions),
        )

    @classmethod
    def generic(cls, fillers: Sequence[str]) -> "ErrorProfile":
        """Stands for good and poor recognisers alike, and owes nothing to any corpus."""
        shapes = {(1, 0): 8, (1, 1): 45, (1, 2): 10, (2, 1): 9, (2, 2): 16, (2, 3): 4, (3, 2): 3, (3, 3): 4, (3, 4): 1}
        best = {
            band: [min(max(0.85 - 0.07 * band + 0.05 * step, 0.25), 1.0) for step in range(-3, 4)] for band in range(11)
        }
        return cls(
            confusion_rate=0.21,
            insertion_rate=0.015 if fillers else 0.0,
            insertions=[(word,) for word in fillers],
            shapes=list(Counter(shapes).elements()),
            misspelt_share=0.15,
            difficulties=[0.2 * step for step in range(1, 10)],
            lists={
                band: [tuple(round(top / rank, 3) for rank in range(1, 5)) for top in tops]
                for band, tops in best.items()
            },
        )


def error_band(said: Sequence[str], heard: Sequence[str]) -> int:
    """The word error in tenths, from 0 for none to 10."""
    return min(-(-10 * word_errors(said, heard) // max(len(said), 1)), 10)


def _smoothed(confusions: int, occurrences: int, usual: float) -> float:
    return (confusions + _TRUSTED_AFTER * usual) / (occurrences + _TRUSTED_AFTER)


def _misspelt(said: Phrase, heard: Phrase, real_words: Container[str]) -> bool:
    return any(word not in real_words and word not in said for word in heard)


def _difficulties(pairs: list[list[tuple[Phrase, Phrase]]], rates: dict[str, float]) -> Iterator[float]:
    for row in pairs:
        expected = sum(rates[said[0]] for said, _ in row if said)
        yield (1 + sum(said != heard for said, heard in row)) / (1 + expected)
