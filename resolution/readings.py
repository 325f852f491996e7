"""What a mention may mean, by each hypothesis and by the names near it, and the evidence for each reading."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..schema.text.words import words
from .matches import Match, Source
from .mentions import Mention
from .names import key_of
from .nbest import HeardText, overlap
from .turn import Turn

_NEAR_DECAY = 8.0  # a name that is a tenth unlike what was heard weighs e^-0.8 of it
_SMALL = 1e-3


class Evidence(NamedTuple):
    """The values here are the usual weights, from which the fit on dev starts."""

    constant: float = 0.0
    mention: float = 0.6  # the log-odds that these words are this slot
    share: float = 1.0  # the log of its share of the list
    confidence_gap: float = 0.5  # the log of its best hypothesis's weight, where the recogniser scored them all
    rank_gap: float = 0.5  # the same, where ranks stand in for scores
    known: float = 1.5  # a list, a type or training has the value
    repaired: float = 1.0
    untagged: float = -1.0  # a value of training that only a lower hypothesis has
    recogniser_doubt: float = -1.0  # 1 less the best hypothesis's confidence
    length: float = -0.3  # the log of its count of words
    # An implied slot has these two alone.
    implied: float = 0.0
    implied_odds: float = 0.8


@dataclass(slots=True)
class Reading:
    value: str
    resolved: Any
    source: Source | None = None  # None where nothing but the tags vouches for it
    weight: float = 0.0  # of all the hypotheses that have it
    best_weight: float = 0.0
    repaired: bool = False

    def key(self, language: str) -> str:
        """Readings with the same key are one. Digits and a caller's own names differ by more than their letters do."""
        is_worded = isinstance(self.resolved, str) and not any(map(str.isdigit, self.resolved))
        return (
            key_of(self.resolved, language) if is_worded and self.source is not Source.PRIVATE else repr(self.resolved)
        )


def readings_of(mention: Mention, turn: Turn) -> list[Reading]:
    """The one to answer comes first. It is what the best hypothesis has, unless that lacks a match or was repaired."""
    nbest, language = turn.nbest, turn.knowledge.language
    first = mention.match.sentence if mention.match else nbest.best
    readings: dict[str, Reading] = {}

    def add(reading: Reading, weight: float) -> Reading:
        reading = readings.setdefault(reading.key(language), reading)
        reading.weight, reading.best_weight = reading.weight + weight, max(reading.best_weight, weight)
        return reading

    repair = add(_looked_up(mention.slot, mention.repair, turn), 0) if mention.repair else None
    heard = [
        add(reading, sentence.weight * probability)
        for sentence in sorted(nbest.sentences, key=lambda each: each is not first)
        for reading, probability in _in_sentence(mention, sentence, turn)
    ]
    if repair and repair is not heard[0]:
        repair.weight, repair.best_weight, repair.repaired = repair.weight + heard[0].weight, 1.0, True
    if heard[0].source is None:
        for index in (turn.private, turn.knowledge.listed):
            for name, likeness in index.near(mention.slot, key_of(heard[0].value, language)) if index.keys else ():
                if all(name.canonical != each.resolved for each in readings.values()):
                    weight = heard[0].weight * math.exp(_NEAR_DECAY * (likeness - 1))
                    add(Reading(name.spelling, name.canonical), weight)
    if mention.match and mention.match.source is Source.TYPE:
        # Lower hypotheses may settle what the words leave open: "at six" beside "at six a m".
        likeliest = max(heard[: len(mention.match.meanings)], key=lambda each: each.weight)
        return sorted(readings.values(), key=lambda each: each is not likeliest)
    return list(readings.values())


def evidence_for(reading: Reading, mention: Mention, turn: Turn) -> Evidence:
    nbest = turn.nbest
    gap = math.log(min(max(reading.best_weight, _SMALL), 1))
    return Evidence(
        constant=1.0,
        mention=_log_odds(mention.probability),
        share=math.log(max(reading.weight / nbest.total_weight, _SMALL**2)),
        confidence_gap=gap * nbest.scored,
        rank_gap=gap * (not nbest.scored),
        known=reading.source is not None,
        repaired=reading.repaired,
        untagged=mention.match is not None and mention.match.source is Source.TRAINED,
        recogniser_doubt=0.0 if nbest.confidence is None else 1 - nbest.confidence,
        length=math.log(max(len(mention.span), 1)) * (mention.match is None),
        implied=0.0,
        implied_odds=0.0,
    )


def evidence_for_implied(probability: float) -> Evidence:
    return Evidence._make([0.0] * len(Evidence._fields))._replace(implied=1.0, implied_odds=_log_odds(probability))


def _log_odds(probability: float) -> float:
    probability = min(max(probability, _SMALL), 1 - _SMALL)
    return math.log(probability / (1 - probability))


def confidences(evidence: Sequence[Evidence], weights: Mapping[str, float]) -> list[float]:
    """A softmax over the readings and "none of them", whose score is 0."""
    fitted = Evidence(**weights)
    odds = [math.exp(min(math.sumprod(each, fitted), 30)) for each in evidence]
    return [each / (1 + sum(odds)) for each in odds]


def _in_sentence(mention: Mention, sentence: HeardText, turn: Turn) -> Iterator[tuple[Reading, float]]:
    match, nbest = mention.match, turn.nbest
    own = match is not None and match.sentence is sentence
    span = match.span if match and own else nbest.from_best(mention.span, sentence)
    if not own:
        match = (
            _counterpart(mention, span, turn.matches[sentence])
            if match or mention.slot in turn.knowledge.types
            else None
        )
    if match and match.source is Source.TRAINED:
        yield _looked_up(mention.slot, sentence.text_of(span), turn), 1.0
    elif match:
        value = match.value
        if sentence is nbest.best and not match.is_name:
            value = sentence.text_of(mention.span)
        elif match.source is not Source.PRIVATE and words(value, sentence.language) == sentence.words_of(span):
            value = sentence.text_of(span)  # only the writing differs, which is no repair
        for resolved, probability in match.meanings:
            yield Reading(value, resolved, match.source), probability
    elif span and (mention.match is None or mention.match.is_name):
        yield _looked_up(mention.slot, sentence.text_of(span), turn), 1.0


def _counterpart(mention: Mention, span: range, matches: Sequence[Match]) -> Match | None:
    """The longest match of the same slot and kind at those words."""
    is_name = mention.match is not None and mention.match.is_name
    same = (each for each in matches if each.slot == mention.slot and each.is_name == is_name)
    there = (each for each in same if (each.span == span if is_name else overlap(each.span, span)))
    return max(there, key=lambda each: len(each.span), default=None)


def _looked_up(slot: str, value: str, turn: Turn) -> Reading:
    knowledge = turn.knowledge
    key = key_of(value, knowledge.language)
    for source, index in ((Source.PRIVATE, turn.private), (Source.LISTED, knowledge.listed)):
        for name in index.spelt_like(key, value, knowledge.language):
            if name.slot == slot:
                return Reading(value, name.canonical, source)
    if key in knowledge.synonyms:
        return Reading(value, knowledge.synonyms[key], Source.LISTED)
    if slot not in knowledge.types and (learnt := knowledge.learnt_slots.resolved(slot, value)) is not None:
        return Reading(value, learnt, Source.TRAINED)
    trained = any(name.slot == slot for name in knowledge.trained.named(key))
    return Reading(value, value, Source.TRAINED if trained else None)
