"""Cardinal numbers: "minus three point five", "1,250", "two thirds"."""

import re
from collections.abc import Iterable

from .grammar import MERIDIEM, MONTH, NUMBER, UNIT, Candidate, Grammar, Phrase, json_number
from .sentence import Sentence

_grammar = Grammar()

# "two fifty" and "nineteen oh five". In "two twelve inch pizzas" the first number counts the second.
PAIR = rf"(?P<high>[1-9]\d?) (?P<low>[1-9]\d|(?:oh|o) [1-9])(?! (?:{MERIDIEM}|dollar|pound|minute|ounce|inch|pack) )"
_DENOMINATORS = {"half": 2, "halves": 2, "quarter": 4, "third": 3, "fourth": 4, "fifth": 5, "eighth": 8, "tenth": 10}
_COUNTS = {"a": 1, "an": 1, "single": 1, "once": 1, "twice": 2, "couple": 2, "pair": 2, "none": 0, "half": 0.5}
# "one" is a pronoun after these words, and in other languages it is also the article.
_BEFORE_PRONOUN = re.compile(
    r"this|that|the|which|no|any|every|each|some|another|other|next|last|new|old|same|second|\d+th|\w+est"
)
_DATE_OR_TIME = re.compile(rf"{MONTH}|{MERIDIEM}|[ap]|o|\d+")


def pair_digits(phrase: Phrase) -> tuple[int, int]:
    """The two parts of a `PAIR`."""
    return int(phrase["high"]), int(phrase["low"].split()[-1])


def _stands_alone(phrase: Phrase) -> bool:
    """Whether it is more than a piece of a date, a time or a string of digits."""
    sentence = phrase.sentence
    before = "" if sentence.pauses_before(phrase.first) else phrase.before
    after = "" if sentence.pauses_before(phrase.last + 1) else phrase.after
    if after in ("a", "p"):
        after = after if sentence.word(phrase.last + 2) == "m" else ""
    counts_packs = after.isdigit() and re.fullmatch(UNIT, sentence.word(phrase.last + 2))
    return not (
        before.isdigit() or re.fullmatch(MONTH, before) or (_DATE_OR_TIME.fullmatch(after) and not counts_packs)
    )


@_grammar.rule(rf"(?P<minus>minus |negative |moins |menos |meno |-)?(?P<value>{NUMBER})(?P<k> ?k| grand)?[%°]?")
def _plain(phrase: Phrase) -> Candidate | None:
    if phrase["minus"] == "minus " and phrase.before.isdigit():  # a subtraction
        return None
    value = float(phrase["value"]) * (1000 if phrase["k"] else 1) * (-1 if phrase["minus"] else 1)
    pronoun = (
        value == 1
        and phrase.written.isalpha()
        and (phrase.sentence.language != "en" or _BEFORE_PRONOUN.fullmatch(phrase.before) or phrase.after == "of")
    )
    return phrase.read_as([(json_number(value), 1)], not pronoun and _stands_alone(phrase))


@_grammar.rule(PAIR)
def _in_pairs(phrase: Phrase) -> Candidate | None:
    high, low = pair_digits(phrase)
    return None if phrase.has_pause else phrase.read_as([(100 * high + low, 1)], phrase.before != "at")


@_grammar.rule(r"\d(?: (?:\d|oh)){2,14}(?! \d )")
def _digit_by_digit(phrase: Phrase) -> Candidate:
    return phrase.read_as([(int(phrase.match[0].replace("oh", "0").replace(" ", "")), 1)], explicit=False)


@_grammar.rule(
    r"(?:(?P<whole>\d{1,9}) (?:and )?)?(?P<top>\d)[/⁄](?P<bottom>[1-9]|1[06])",
    rf"(?:(?P<whole>\d{{1,9}}) and )?(?P<top>\d|an?) (?P<bottom>(?:{'|'.join(_DENOMINATORS)})s?|(?:[3-9]|10)th)",
)
def _fraction(phrase: Phrase) -> Candidate:
    name = phrase["bottom"]
    bottom = _DENOMINATORS.get(name) or _DENOMINATORS.get(name[:-1]) or int(name.removesuffix("th"))
    top = int(phrase["top"]) if phrase["top"].isdigit() else 1
    explicit = phrase["top"].isdigit() and top < bottom and not name.endswith("th")
    return phrase.read_as([(json_number(int(phrase["whole"] or 0) + top / bottom), 1)], explicit or phrase["whole"])


@_grammar.rule(rf"(?:a )?(?P<count>{'|'.join(_COUNTS)})")
def _implied(phrase: Phrase) -> Candidate | None:
    english = phrase.sentence.language == "en"
    return phrase.read_as([(_COUNTS[phrase["count"]], 1)], explicit=False) if english else None


def find(sentence: Sentence) -> Iterable[Candidate]:
    may_count = sentence.has_numeral or not sentence.vocabulary.isdisjoint(_COUNTS)
    return _grammar.find(sentence) if may_count else ()
