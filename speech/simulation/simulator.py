"""Plausible recogniser output for a transcript: a profile's own confusions, and new ones from how words sound."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random
from typing import NamedTuple

from ...schema.corpus.utterance import SIMULATED, Hypothesis
from ..alignment import Phrase, word_errors
from ..lexicon import Lexicon
from .error_profile import LONGEST_PHRASE, ErrorProfile, error_band

_RIGHT_FURTHER_DOWN = 0.3
_CONFUSION_WEIGHT = 6
_TUNING_TEXTS, _TUNING_ROUNDS = 2_000, 4


class _PhrasePair(NamedTuple):
    said: Phrase
    heard: Phrase


class Simulator:
    def __init__(self, profile: ErrorProfile, lexicon: Lexicon, random: Random) -> None:
        self._profile, self._lexicon, self._random = profile, lexicon, random

    def best(self, said: Phrase) -> list[str]:
        return [word for pair in self._phrase_pairs(said) for word in pair.heard]

    def hypotheses(self, said: Phrase) -> list[Hypothesis]:
        """An n-best list, with the length and the confidences of one that had about as many errors."""
        pairs, lists = self._phrase_pairs(said), self._profile.lists
        best = [word for pair in pairs for word in pair.heard]
        band = error_band(said, best)
        confidences = self._random.choice(lists[min(lists, key=lambda other: abs(other - band))])
        texts = dict.fromkeys([" ".join(best), *(self._alternative(pairs) for _ in confidences[1:] if said)])
        return [Hypothesis(SIMULATED, *heard) for heard in zip(texts, confidences, strict=False)]

    def _phrase_pairs(self, said: Phrase) -> list[_PhrasePair]:
        profile, random = self._profile, self._random
        difficulty, pairs, at = profile.scale * random.choice(profile.difficulties), [], 0
        while at < len(said):
            if random.random() < difficulty * profile.insertion_rate:
                pairs.append(_PhrasePair((), random.choice(profile.insertions)))
            if random.random() < difficulty * profile.confusion_rates.get(said[at], profile.confusion_rate):
                pairs.append(self._confusion(said[at : at + LONGEST_PHRASE]))
            else:
                pairs.append(_PhrasePair(said[at : at + 1], said[at : at + 1]))
            at += len(pairs[-1].said)
        return pairs

    def _alternative(self, pairs: list[_PhrasePair]) -> str:
        """As in a real list, it differs from the best in a place or two, mostly where that is wrong."""
        random, heard = self._random, [pair.heard for pair in pairs]
        weights = [1 if pair.heard == pair.said else _CONFUSION_WEIGHT for pair in pairs]
        for at in random.choices(range(len(pairs)), weights, k=random.randint(1, 2)):
            said = pairs[at].said
            if not said or (heard[at] != said and random.random() < _RIGHT_FURTHER_DOWN):
                heard[at] = said
            else:
                confusion = self._confusion(said)
                heard[at] = confusion.heard + said[len(confusion.said) :]
        return " ".join(word for part in heard for word in part)

    def _confusion(self, ahead: Phrase) -> _PhrasePair:
        """Of the first word or more. The fewer the confusions on record for them, the likelier a new one."""
        random, known = self._random, self._profile.confusions
        phrases = [ahead[:length] for length in range(1, len(ahead) + 1) if ahead[:length] in known]
        counts = [len(known[phrase]) for phrase in phrases]
        if phrase := random.choices([*phrases, ()], [*counts, 1 + sum(counts) ** 0.5])[0]:
            return _PhrasePair(phrase, random.choice(known[phrase]))
        said_length, heard_length = random.choice(self._profile.shapes)
        said = ahead[:said_length]
        if not heard_length:
            return _PhrasePair(said, ())
        count = max(1, len(said) + heard_length - said_length)
        misspelt = random.random() < self._profile.misspelt_share
        return _PhrasePair(said, (not misspelt and self._by_sound(said, count)) or self._misspelt(said))

    def _by_sound(self, words: Phrase, count: int) -> Phrase:
        """Cuts the sounds in new places and hears each part as a word. Empty if some part sounds like none."""
        sounds = "".join(map(self._lexicon.sounds, words))
        places = range(2, len(sounds) - 1)  # parts of at least two sounds each
        for parts_wanted in (count, count + 1):
            cuts = sorted(self._random.sample(places, min(parts_wanted - 1, len(places))))
            parts = [sounds[start:end] for start, end in pairwise([0, *cuts, len(sounds)])]
            choices = [self._lexicon.sounding_like(part, words[0] if len(parts) == 1 else "") for part in parts]
            if all(candidates for candidates, _ in choices):
                return tuple(self._random.choices(options, cum_weights=weights)[0] for options, weights in choices)
        return ()

    def _misspelt(self, words: Phrase) -> Phrase:
        """As recognisers that write letter by letter do: a character lost, doubled or changed, spaces included."""
        text = " ".join(words)
        at = self._random.randrange(len(text))
        instead = self._random.choice(["", text[at] * 2, self._random.choice(text), f"{text[at]} "])
        return tuple((text[:at] + instead + text[at + 1 :]).split())


def tuned(profile: ErrorProfile, lexicon: Lexicon, transcripts: Sequence[Phrase], word_error: float) -> ErrorProfile:
    """With its rates scaled until its word error on the transcripts is `word_error`, a fraction."""
    sample = [transcripts[index % len(transcripts)] for index in range(_TUNING_TEXTS)]
    wanted = word_error * sum(map(len, sample))
    for _ in range(_TUNING_ROUNDS):
        simulator = Simulator(profile, lexicon, Random(0))
        made = sum(word_errors(said, simulator.best(said)) for said in sample)
        profile = replace(profile, scale=profile.scale * wanted / max(made, 1))
    return profile
