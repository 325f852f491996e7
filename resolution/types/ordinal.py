"""Places in an order: "the twenty first", "3rd", "number two"."""

import re
from collections.abc import Iterable

from .grammar import MONTH, Candidate, Grammar, Phrase
from .sentence import Sentence

_grammar = Grammar()
_FROM_THE_END = {"last": -1, "final": -1, "penultimate": -2}


@_grammar.rule(r"(?:(?P<place>\d{1,15})th|second|(?P<next>next(?= to )))(?P<backwards>(?: to| from(?: the)?)? last)?")
def _ordinal(phrase: Phrase) -> Candidate | None:
    place = int(phrase["place"] or 2)
    if phrase["backwards"]:
        return phrase.read_as([(-place, 1)])
    if phrase["next"]:
        return None
    in_date = re.fullmatch(MONTH, phrase.before) or re.match(
        f" (?:of )?{MONTH} ", phrase.match.string[phrase.match.end() :][:16]
    )
    # "wait a second" and "first, call john" name no place.
    has_other_sense = phrase.written in ("first", "second") and phrase.before not in ("the", "my", "your", "that")
    return phrase.read_as([(place, 1)], not in_date and (not has_other_sense or phrase.after == "1"))


@_grammar.rule("(?P<word>last|final|penultimate)")
def _from_the_end(phrase: Phrase) -> Candidate:
    return phrase.read_as([(_FROM_THE_END[phrase["word"]], 1)], phrase.after == "1")


@_grammar.rule(r"(?:number )?(?P<place>[1-9]\d{0,3})")
def _cardinal(phrase: Phrase) -> Candidate | None:
    is_pronoun = phrase["place"] == "1" and re.fullmatch(r"\d+th|second|last|final", phrase.before)
    return None if is_pronoun else phrase.read_as([(int(phrase["place"]), 1)], explicit=False)


def find(sentence: Sentence) -> Iterable[Candidate]:
    return _grammar.find(sentence)
