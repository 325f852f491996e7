"""Decides which words are which slot, between the model's tags and what lists and types match."""

import math
from collections.abc import Iterator
from copy import replace
from dataclasses import dataclass

from ..schema.text.english_numbers import NUMBER_WORDS
from .matches import Clarity, Match
from .names import key_of
from .nbest import HeardText, contains, overlap
from .turn import Turn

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


def mentions_in(turn: Turn) -> list[Mention]:
    """In the order of the sentence, and with no word in two of them."""
    mentions = _tagged(turn)
    for match, span, log_odds in _likely_matches(turn) if any(turn.matches.values()) else ():
        rivals = [mention for mention in mentions if overlap(mention.span, span)]
        if all(_yields(rival, match, span, turn) for rival in rivals):
            mentions = [mention for mention in mentions if mention not in rivals]
            mentions += _in_place_of(
                rivals, Mention(match.slot, span, 1 / (1 + math.exp(-log_odds)), None, match), turn
            )
    return sorted(mentions, key=lambda mention: (mention.span.start, mention.span.stop))


def _tagged(turn: Turn) -> list[Mention]:
    """Where two share a written token, one mention takes both."""
    best, mentions = turn.nbest.best, list[Mention]()
    for slot in turn.prediction.answer.slots:
        tagged = best.span_at(slot.start or 0, slot.end or 0)
        span = best.whole_tokens(tagged)
        mention = Mention(slot.name, span, slot.confidence or 0, slot.value if slot.value != slot.heard else None)
        if mentions and overlap(mentions[-1].span, span):
            before = mentions.pop()
            span = range(before.span.start, span.stop)
            mention = max(before, mention, key=lambda each: each.probability)
        mentions.append(mention if span == tagged else replace(mention, span=span, repair=None))
    return mentions


def _likely_matches(turn: Turn) -> Iterator[tuple[Match, range, float]]:
    """With their places in the best hypothesis and their log-odds. Its own come first, and of those the longest."""
    nbest, candidates = turn.nbest, list[tuple[Match, range, float]]()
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
                candidates.append((match, span, log_odds))
    candidates.sort(key=lambda each: (each[0].sentence is not nbest.best, -each[0].sentence.weight, -len(each[0].span)))
    return _best_of_equals(candidates)


def _best_of_equals(candidates: list[tuple[Match, range, float]]) -> Iterator[tuple[Match, range, float]]:
    """The same words may suit several slots. Where nothing tells them apart, each is taken in turn, with doubt."""
    by_words: dict[tuple[HeardText, range], list[tuple[Match, range, float]]] = {}
    for each in candidates:
        by_words.setdefault((each[0].sentence, each[0].span), []).append(each)
    used: set[str] = set()
    for same in by_words.values():
        highest = max(log_odds for *_, log_odds in same)
        tied = [each for each in same if each[2] > highest - _TIE]
        match, span, log_odds = next((each for each in tied if each[0].slot not in used), tied[0])
        used.add(match.slot)
        slots = {each[0].slot for each in tied}
        yield match, span, log_odds if len(slots) == 1 else -math.log(len(slots) - 1)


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
    key = key_of(turn.nbest.best.text_of(rival.span), turn.knowledge.language)
    indexes = turn.private, turn.knowledge.listed, turn.knowledge.trained
    if rival.probability > 0.5 and any(name.slot == rival.slot for index in indexes for name in index.named(key)):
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
