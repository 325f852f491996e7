"""Decides which words are which slot, between the model's tags and what lists and types match."""

import math
from collections.abc import Iterator
from copy import replace
from dataclasses import dataclass
from typing import NamedTuple

from ..schema.text.english_numbers import NUMBER_WORDS
from .matches import Clarity, Match
from .names import key_of
from .nbest import HeardText, contains, overlap
from .turn import EXPECTED, Turn

_LEAST_WEIGHT = 0.25  # of the lower hypotheses that alone have a slot, against the best one's
_FIRM = 0.9
_TIE = 0.5  # in log-odds
_NEVER_DROPPED = frozenset({*NUMBER_WORDS, "no", "not", "non", "without"})


@dataclass(slots=True)
class Mention:
    """A slot at some words of the best hypothesis. They may be none, where only a lower one has it."""

    slot: str
    span: range
    probability: float
    repair: str | None = None  # the value that the model put in the place of what was heard
    match: Match | None = None  # None where only the model speaks for it


class _Likely(NamedTuple):
    match: Match
    span: range  # its place in the best hypothesis
    log_odds: float


def mentions_in(turn: Turn) -> list[Mention]:
    """In the order of the sentence, and with no word in two of them."""
    mentions = _tagged(turn)
    for match, span, log_odds in _likely_matches(turn) if any(turn.matches.values()) else ():
        rivals = [mention for mention in mentions if overlap(mention.span, span)]
        if all(_yields(rival, match, span, turn) for rival in rivals):
            mentions = [mention for mention in mentions if not overlap(mention.span, span)] if rivals else mentions
            mentions += _in_place_of(
                rivals, Mention(match.slot, span, 1 / (1 + math.exp(-log_odds)), None, match), turn
            )
    return sorted(mentions, key=lambda mention: (mention.span.start, mention.span.stop))


def _tagged(turn: Turn) -> list[Mention]:
    """Where two share a written token, or are halves of one name, one mention takes both."""
    best, mentions = turn.nbest.best, list[Mention]()
    for slot in turn.prediction.answer.slots:
        tagged = best.span_at(slot.start or 0, slot.end or 0)
        span = best.whole_tokens(tagged)
        mention = Mention(slot.name, span, slot.confidence or 0, slot.value if slot.value != slot.heard else None)
        if mentions and (overlap(mentions[-1].span, span) or _are_halves(mentions[-1], mention, turn)):
            before = mentions.pop()
            span = range(before.span.start, span.stop)
            mention = max(before, mention, key=lambda each: each.probability)
        mentions.append(mention if span == tagged else replace(mention, span=span, repair=None))
    return mentions


def _are_halves(first: Mention, second: Mention, turn: Turn) -> bool:
    """As "tim" and "reed" are, if training never had that slot twice in a row, and one of them is no known value."""
    best, knowledge = turn.nbest.best, turn.knowledge
    if first.slot != second.slot or first.slot in knowledge.usage.repeating or first.repair or second.repair:
        return False
    between = best.text[best.offsets(first.span)[1] : best.offsets(second.span)[0]]
    return not between.strip() and not (_is_known(first, turn) and _is_known(second, turn))


def _is_known(mention: Mention, turn: Turn) -> bool:
    key = key_of(turn.nbest.best.text_of(mention.span), turn.knowledge.language)
    indexes = turn.private, turn.knowledge.listed, turn.knowledge.trained
    return any(name.slot == mention.slot for index in indexes for name in index.named(key))


def _likely_matches(turn: Turn) -> list[_Likely]:
    """The best hypothesis's own come first, and of those the longest."""
    nbest, candidates = turn.nbest, dict[HeardText, dict[range, list[_Likely]]]()
    in_best = {(match.slot, match.value) for match in turn.matches[nbest.best]}
    weights: dict[tuple[str, str], float] = {}
    for sentence, matches in turn.matches.items():
        for key in {(match.slot, match.value) for match in matches}:
            weights[key] = weights.get(key, 0) + sentence.weight
    for sentence, matches in turn.matches.items():
        for match in matches:
            weight = min(weights[match.slot, match.value], 1)
            if sentence is not nbest.best and (weight < _LEAST_WEIGHT or (match.slot, match.value) in in_best):
                continue
            span = nbest.best.whole_tokens(nbest.to_best(match.span, sentence))
            if (log_odds := turn.log_odds(match, span) + math.log(weight)) > 0:
                candidates.setdefault(sentence, {}).setdefault(match.span, []).append(_Likely(match, span, log_odds))
    chosen = (each for by_span in candidates.values() for each in _best_of_equals(by_span, turn))
    return sorted(
        chosen, key=lambda it: (it.match.sentence is not nbest.best, -it.match.sentence.weight, -len(it.match.span))
    )


def _best_of_equals(by_span: dict[range, list[_Likely]], turn: Turn) -> Iterator[_Likely]:
    """The same words may suit several slots. The one that the bot asked for is filled first, and only once.

    Where nothing tells them apart, each is taken in the order of the sentence, with doubt.
    """
    expects, used, stop = turn.request.context.expects, set[str](), 0
    for span in sorted(by_span, key=lambda each: (each.start, -each.stop)):
        same, filled = by_span[span], used.intersection(expects)
        asked = [it for it in same if it.match.slot in set(expects) - filled and it.match.clarity is not Clarity.WEAK]
        ranked = [(each, each.log_odds - EXPECTED * (each.match.slot in filled)) for each in asked or same]
        highest = max(log_odds for _, log_odds in ranked)
        tied = [each for each, log_odds in ranked if log_odds > highest - _TIE]
        best = next((each for each in tied if each.match.slot not in used), tied[0])
        if span.stop > stop:  # a part of a longer match fills nothing
            used.add(best.match.slot)
            stop = span.stop
        slots = {each.match.slot for each in tied}
        yield best if len(slots) == 1 else best._replace(log_odds=-math.log(len(slots) - 1))


def _yields(rival: Mention, match: Match, span: range, turn: Turn) -> bool:
    """Whether a mention gives way to a match that has some of its words."""
    if rival.match:
        return False
    usage = turn.knowledge.usage
    akin = rival.slot == match.slot or rival.slot in usage.labelled_as.get(match.slot, ())
    if akin and not match.is_name:
        return True
    if match.sentence is not turn.nbest.best:
        return False  # the model's repair has weighed the lower hypotheses against what it tagged
    if rival.slot == match.slot:
        return all(_is_stray(place, rival, turn) for place in rival.span if place not in span)
    if contains(span, rival.span) and (span != rival.span or match.slot in turn.request.context.expects):
        return True
    if rival.probability > 0.5 and _is_known(rival, turn):
        return not usage.fits(rival.slot, turn.intent)
    if match.clarity is Clarity.EXPLICIT and not (contains(rival.span, span) and rival.span != span):
        return True
    return rival.probability < _FIRM or not usage.fits(rival.slot, turn.intent)


def _is_stray(place: int, rival: Mention, turn: Turn) -> bool:
    """A word that the model ran on into. Any other may make it another name, as "John" and "John Jacob" are."""
    word = turn.nbest.best.words[place]
    doubtful = turn.tag_probability(rival.slot, range(place, place + 1)) < _FIRM
    return word not in _NEVER_DROPPED and doubtful and word in turn.knowledge.usage.carrier_words


def _in_place_of(rivals: list[Mention], mention: Mention, turn: Turn) -> list[Mention]:
    """A typed slot keeps the words that the model gave it. Another slot keeps those of its own that are no carriers."""
    assert mention.match
    best, span, kept = turn.nbest.best, mention.span, []
    for rival in rivals:
        rests = range(rival.span.start, span.start), range(span.stop, rival.span.stop)
        if rival.slot == mention.slot and (mention.match.is_name or not _has_another(rests, mention.match, turn)):
            if not mention.match.is_name:
                mention.span = range(min(mention.span.start, rival.span.start), max(span.stop, rival.span.stop))
            mention.probability = max(mention.probability, rival.probability)
        else:
            own = (rest for rest in rests if set(best.words_of(rest)) - turn.knowledge.usage.carrier_words)
            kept += [replace(rival, span=rest, repair=None) for rest in own]
    return [*kept, mention]


def _has_another(spans: tuple[range, range], match: Match, turn: Turn) -> bool:
    """As "monday or friday" has, beside "monday"."""
    others = (each for each in turn.matches[turn.nbest.best] if each.slot == match.slot and not each.is_name)
    return any(contains(span, each.span) for each in others for span in spans if each.clarity is Clarity.EXPLICIT)
