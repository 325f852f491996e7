"""Plausible recogniser output for a transcript, from how its words sound. It learns nothing from any corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from ..schema.utterance import SIMULATED, Hypothesis
from .alignment import word_errors
from .lexicon import Lexicon

_HYPOTHESES = 4
# Each list draws its chance of a slip at each word from this range, to stand for good and poor recognisers alike.
_SLIP_CHANCES = (0.05, 0.45)
_SPAN_WEIGHTS = (65, 28, 7)  # of one, two and three words
_DROPPED, _ADDED, _MISSPELT = 0.08, 0.07, 0.1
_RIGHT_FURTHER_DOWN = 0.3
_FILLERS = 30


@dataclass
class _Stretch:
    said: Sequence[str]
    heard: Sequence[str]


class Simulator:
    def __init__(self, lexicon: Lexicon, random: Random) -> None:
        self._lexicon, self._random = lexicon, random

    def hypotheses(self, said: Sequence[str]) -> list[Hypothesis]:
        """An n-best list. As in a real one, the lower hypotheses differ from the best in a place or two."""
        random, stretches = self._random, self._stretches(said)
        best = [word for stretch in stretches for word in stretch.heard]
        texts = [" ".join(best)]
        doubt = [1 if stretch.heard == stretch.said else 6 for stretch in stretches]
        for _ in range(_HYPOTHESES - 1 if stretches else 0):
            heard = [stretch.heard for stretch in stretches]
            for at in random.choices(range(len(stretches)), doubt, k=random.randint(1, 2)):
                words = stretches[at].said
                heard[at] = words if heard[at] != words and random.random() < _RIGHT_FURTHER_DOWN else self._slip(words)
            texts.append(" ".join(word for part in heard for word in part))
        error = word_errors(said, best) / max(len(said), 1)
        confidence = min(max(random.gauss(0.85 - 0.7 * error, 0.12), 0.25), 1.0)
        first, *others = dict.fromkeys(texts)
        return [Hypothesis(SIMULATED, first, round(confidence, 3)), *(Hypothesis(SIMULATED, text) for text in others)]

    def _stretches(self, said: Sequence[str]) -> list[_Stretch]:
        chance, stretches, at = self._random.uniform(*_SLIP_CHANCES), [], 0
        while at < len(said):
            slips = self._random.random() < chance
            words = list(said[at : at + (self._random.choices((1, 2, 3), _SPAN_WEIGHTS)[0] if slips else 1)])
            stretches.append(_Stretch(words, self._slip(words) if slips else words))
            at += len(words)
        return stretches

    def _slip(self, words: Sequence[str]) -> list[str]:
        draw = self._random.random()
        if draw < _DROPPED:
            shortest = min(range(len(words)), key=lambda at: len(words[at]))
            return [*words[:shortest], *words[shortest + 1 :]]
        if draw < _DROPPED + _ADDED:
            return [self._random.choice(self._lexicon.commonest[:_FILLERS] or words), *words]
        return (draw >= _DROPPED + _ADDED + _MISSPELT and self._by_sound(words)) or self._misspelt(words)

    def _by_sound(self, words: Sequence[str]) -> list[str]:
        """Cuts the sounds in new places and hears each part as a word. Empty if some part sounds like none."""
        pronunciations = [self._lexicon.sounds(word) for word in words]
        if not all(pronunciations):
            return []
        sounds = "".join(pronunciations)
        fewest = len(words) + self._random.choices((-1, 0, 1), (25, 60, 15))[0]
        for count in (max(fewest, 1), max(fewest, 1) + 1):
            # Parts of at least two sounds each, where there are enough.
            places = range(2, len(sounds) - 1)
            cuts = sorted(self._random.sample(places, min(count - 1, len(places))))
            parts = [sounds[start:end] for start, end in pairwise([0, *cuts, len(sounds)])]
            choices = [self._lexicon.sounding_like(part, words[0] if len(parts) == 1 else "") for part in parts]
            if all(candidates for candidates, _ in choices):
                return [self._random.choices(candidates, cum_weights=weights)[0] for candidates, weights in choices]
        return []

    def _misspelt(self, words: Sequence[str]) -> list[str]:
        """As recognisers that write letter by letter do: a character lost, doubled or changed, spaces included."""
        text = " ".join(words)
        at = self._random.randrange(len(text))
        instead = self._random.choice(["", text[at] * 2, self._random.choice(text), f"{text[at]} "])
        return (text[:at] + instead + text[at + 1 :]).split()
