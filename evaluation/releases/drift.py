"""What can be told without labels: how one sample of requests, and the model's answers, differs from another."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from scipy.spatial.distance import jensenshannon

from ...schema.answer import Answer
from ...schema.request import Request
from ...schema.text.words import words
from ..significance import ENOUGH_ROWS, holm, shift_p_value
from ..slicing import confidence_band

CONFIDENCE, NEW_WORDS, ABSTENTIONS, INTENTS = "ASR confidence", "new words", "abstentions", "predicted intents"
YES, NO = "yes", "no"
# On large logs any change is significant. This much is about a rise from 5% to 9%.
_LEAST_DIVERGENCE = 0.004
_LISTED = 8


@dataclass(frozen=True)
class Profile:
    name: str
    requests: int
    mean_confidence: float | None
    counts: dict[str, Counter[str]]  # by signal, then by class
    unknown_words: Counter[str]

    @classmethod
    def of(cls, name: str, answered: Sequence[tuple[Request, Answer]], known: Set[str], language: str) -> "Profile":
        """`known` has the words of the training transcripts, or is empty when they are no longer there."""
        best = [request.hypotheses[0] for request, _ in answered]
        confidences = [confidence for _, confidence in best if confidence is not None]
        unknown = [[word for word in words(text, language) if word not in known] for text, _ in best]
        counts = {
            CONFIDENCE: Counter(map(confidence_band, confidences)),
            NEW_WORDS: Counter(YES if found else NO for found in unknown if known),
            ABSTENTIONS: Counter(YES if answer.abstain else NO for _, answer in answered),
            INTENTS: Counter(answer.intent for _, answer in answered),
        }
        present = {signal: classes for signal, classes in counts.items() if classes}
        mean = fmean(confidences) if confidences else None
        return cls(name, len(answered), mean, present, Counter(word for found in unknown for word in found))

    def share(self, signal: str, name: str) -> float:
        """In percent."""
        return 100 * self.counts[signal][name] / self.counts[signal].total()


@dataclass(frozen=True)
class Signal:
    name: str
    divergence: float
    p_value: float  # corrected for the number of signals
    drifted: bool


@dataclass(frozen=True)
class Drift:
    now: Profile
    before: Profile | None
    signals: list[Signal]
    too_small: bool = False

    @classmethod
    def between(cls, now: Profile, before: Profile | None, significance: float) -> "Drift":
        if before is None:
            return cls(now, None, [])
        names = [name for name in now.counts if name in before.counts]
        sizes = {name: divergence(now.counts[name], before.counts[name]) for name in names}
        p_values = holm([shift_p_value(now.counts[name], before.counts[name]) for name in names])
        signals = [
            Signal(name, sizes[name], p_value, p_value < significance and sizes[name] >= _LEAST_DIVERGENCE)
            for name, p_value in zip(names, p_values, strict=True)
        ]
        return cls(now, before, signals, min(now.requests, before.requests) < ENOUGH_ROWS)

    @property
    def profiles(self) -> list[Profile]:
        return [self.before, self.now] if self.before else [self.now]

    @property
    def drifted(self) -> list[str]:
        return [signal.name for signal in self.signals if signal.drifted]

    @property
    def abstains_more(self) -> bool:
        """The one signal that has a worse direction."""
        return ABSTENTIONS in self.drifted and self._change(ABSTENTIONS, YES) > 0

    @property
    def new_words(self) -> dict[str, int]:
        """The commonest that neither the training transcripts nor the earlier sample has."""
        if not (self.before or NEW_WORDS in self.now.counts):
            return {}
        earlier = self.before.unknown_words if self.before else Counter()
        return dict([item for item in self.now.unknown_words.most_common() if item[0] not in earlier][:_LISTED])

    @property
    def intents(self) -> list[str]:
        """Those whose share moved most."""
        names = {name for profile in self.profiles for name in profile.counts[INTENTS]}
        return sorted(names, key=lambda name: (-abs(self._change(INTENTS, name)), name))[:_LISTED]

    def _change(self, signal: str, name: str) -> float:
        return self.now.share(signal, name) - (self.before.share(signal, name) if self.before else 0)


def divergence(first: Counter[str], second: Counter[str]) -> float:
    """Jensen-Shannon, from 0 to 1, as TFDV's drift comparator gives it. SciPy gives its square root."""
    classes = sorted({*first, *second})
    with np.errstate(invalid="ignore"):  # rounding can take a divergence of 0 just below it
        distance = jensenshannon([first[name] for name in classes], [second[name] for name in classes], base=2)
    return float(np.nan_to_num(distance) ** 2)


def one_view_per_row[T](views: Sequence[Mapping[int, T]]) -> list[T]:
    """The views take turns. A row's several hearings would pass for independent evidence of what people say."""
    lines = sorted({line for view in views for line in view})
    hearings = ([view[line] for view in views if line in view] for line in lines)
    return [heard[turn % len(heard)] for turn, heard in enumerate(hearings)]


def without_copies(turns: Sequence[dict[str, Request]]) -> list[dict[str, Request]]:
    """A line that repeats another says nothing more about a recogniser. Silences are alike without being copies."""
    distinct = {}
    for line, turn in enumerate(turns):
        heard = tuple((release, tuple(request.hypotheses)) for release, request in sorted(turn.items()))
        silent = not any(text for _, hypotheses in heard for text, _ in hypotheses)
        distinct[line if silent else heard] = turn
    return list(distinct.values())
