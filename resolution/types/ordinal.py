"""Places in an order: "the twenty first", "3rd", "number two"."""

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
    in_date = phrase.follows(MONTH) or phrase.precedes(f"(?:of )?{MONTH}")
    # "wait a second" and "first, call john" name no place.
    is_word = phrase.written in ("first", "second") and not phrase.follows("the|my|your|his|her|our|their|that")
    return phrase.read_as([(place, 1)], not in_date and (not is_word or phrase.precedes("1")))


@_grammar.rule("(?P<word>last|final|penultimate)")
def _from_the_end(phrase: Phrase) -> Candidate:
    return phrase.read_as([(_FROM_THE_END[phrase["word"]], 1)], phrase.precedes("1"))


@_grammar.rule(r"(?:number )?(?P<place>[1-9]\d{0,3})")
def _cardinal(phrase: Phrase) -> Candidate | None:
    is_pronoun = phrase["place"] == "1" and phrase.follows(r"\d+th|second|last|final")
    return None if is_pronoun else phrase.read_as([(int(phrase["place"]), 1)], explicit=False)


def find(sentence: Sentence) -> Iterable[Candidate]:
    return _grammar.find(sentence)
