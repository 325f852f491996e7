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
_DOUBT_OF_A_CONFUSION = 6
_TUNING_TEXTS, _TUNING_ROUNDS = 2_000, 4


class _Stretch(NamedTuple):
    said: Phrase
    heard: Phrase


class Simulator:
    def __init__(self, profile: ErrorProfile, lexicon: Lexicon, random: Random) -> None:
        self._profile, self._lexicon, self._random = profile, lexicon, random

    def best(self, said: Phrase) -> list[str]:
        return [word for stretch in self._stretches(said) for word in stretch.heard]

    def hypotheses(self, said: Phrase) -> list[Hypothesis]:
        """An n-best list, with the length and the confidences of one that had about as many errors."""
        stretches, lists = self._stretches(said), self._profile.lists
        best = [word for stretch in stretches for word in stretch.heard]
        band = error_band(said, best)
        confidences = self._random.choice(lists[min(lists, key=lambda other: abs(other - band))])
        texts = dict.fromkeys([" ".join(best), *(self._lower(stretches) for _ in confidences[1:] if said)])
        return [Hypothesis(SIMULATED, *heard) for heard in zip(texts, confidences, strict=False)]

    def _stretches(self, said: Phrase) -> list[_Stretch]:
        profile, random = self._profile, self._random
        difficulty, stretches, at = profile.scale * random.choice(profile.difficulties), [], 0
        while at < len(said):
            if random.random() < difficulty * profile.insertion_rate:
                stretches.append(_Stretch((), random.choice(profile.insertions)))
            if random.random() < difficulty * profile.confusion_rates.get(said[at], profile.confusion_rate):
                stretches.append(self._confusion(said[at : at + LONGEST_PHRASE]))
            else:
                stretches.append(_Stretch(said[at : at + 1], said[at : at + 1]))
            at += len(stretches[-1].said)
        return stretches

    def _lower(self, stretches: list[_Stretch]) -> str:
        """As in a real list, it differs from the best in a place or two, mostly where that is wrong."""
        random, heard = self._random, [stretch.heard for stretch in stretches]
        doubt = [1 if stretch.heard == stretch.said else _DOUBT_OF_A_CONFUSION for stretch in stretches]
        for at in random.choices(range(len(stretches)), doubt, k=random.randint(1, 2)):
            said = stretches[at].said
            if not said or (heard[at] != said and random.random() < _RIGHT_FURTHER_DOWN):
                heard[at] = said
            else:
                confusion = self._confusion(said)
                heard[at] = confusion.heard + said[len(confusion.said) :]
        return " ".join(word for part in heard for word in part)

    def _confusion(self, ahead: Phrase) -> _Stretch:
        """Of the first word or more. The fewer the confusions on record for them, the likelier a new one."""
        random, known = self._random, self._profile.confusions
        phrases = [ahead[:length] for length in range(1, len(ahead) + 1) if ahead[:length] in known]
        counts = [len(known[phrase]) for phrase in phrases]
        if phrase := random.choices([*phrases, ()], [*counts, 1 + sum(counts) ** 0.5])[0]:
            return _Stretch(phrase, random.choice(known[phrase]))
        said_length, heard_length = random.choice(self._profile.shapes)
        said = ahead[:said_length]
        if not heard_length:
            return _Stretch(said, ())
        count = max(1, len(said) + heard_length - said_length)
        misspelt = random.random() < self._profile.misspelt_share
        return _Stretch(said, (not misspelt and self._by_sound(said, count)) or self._misspelt(said))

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
