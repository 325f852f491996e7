"""Cardinal numbers: "minus three point five", "1,250", "two thirds"."""

from collections.abc import Iterable

from .grammar import MERIDIEM, MONTH, NUMBER, UNIT, Candidate, Grammar, Phrase, json_number
from .sentence import Sentence

_grammar = Grammar()

# "two fifty" and "nineteen oh five". In "two twelve inch pizzas" the first number counts the second.
PAIR = rf"(?P<high>[1-9]\d?) (?P<low>[1-9]\d|(?:oh|o) [1-9])(?! (?:{MERIDIEM}|dollar|pound|minute|ounce|inch|pack) )"
SCALES = {"k": 10**3, "grand": 10**3, "thousand": 10**3, "lakh": 10**5, "m": 10**6, "million": 10**6}
SCALES |= {"bn": 10**9, "billion": 10**9}
_DENOMINATORS = {"half": 2, "quarter": 4, "third": 3, "fourth": 4, "fifth": 5, "eighth": 8, "tenth": 10}
_COUNTS = {
    "a": 1,
    "an": 1,
    "single": 1,
    "once": 1,
    "twice": 2,
    "couple": 2,
    "pair": 2,
    "few": 3,
    "none": 0,
    "nil": 0,
    "half": 0.5,
}
# "one" is a pronoun after these words, and in other languages it is also the article.
_BEFORE_PRONOUN = r"this|that|the|which|no|any|every|each|some|another|other|next|last|new|old|same|second|\d+th|\w+est"
# Unlike "the blue one": "the volume to one", "the number one".
_VALUE_OF = "to|at|by|of|is|for|number|level|channel|page|floor|gate|option"


def pair_digits(phrase: Phrase) -> tuple[int, int]:
    """The two parts of a `PAIR`."""
    return int(phrase["high"]), int(phrase["low"].split()[-1])


def _stands_alone(phrase: Phrase) -> bool:
    """Whether it is more than a piece of a date, a time or a string of digits."""
    continues = phrase.follows(rf"{MONTH}|\d+") and not phrase.sentence.pauses_before(phrase.first)
    return phrase.precedes(UNIT) or not (continues or phrase.precedes(rf"{MONTH}|{MERIDIEM}|\d+(?! {UNIT} )"))


@_grammar.rule(
    rf"(?P<minus>minus |negative |moins |menos |meno |-)?(?P<value>{NUMBER})(?P<scale> ?k| grand|m|bn)?[%°]?"
)
def _plain(phrase: Phrase) -> Candidate | None:
    if phrase["minus"] == "minus " and phrase.follows(r"\d+"):  # a subtraction
        return None
    value = float(phrase["value"]) * SCALES.get(phrase["scale"].strip(), 1) * (-1 if phrase["minus"] else 1)
    may_be_word = phrase.sentence.language != "en" or phrase.follows(_BEFORE_PRONOUN) or phrase.precedes("of")
    may_be_word |= (
        phrase.sentence.word(phrase.first - 2) in ("the", "that", "this", "a")
        and not phrase.follows(_VALUE_OF)
        and phrase.ends_clause
    )
    is_word = (value == 1 and phrase.written.isalpha() and may_be_word) or phrase["scale"] == "m"  # or metres
    return phrase.read_as([(json_number(value), 1)], not is_word and _stands_alone(phrase))


@_grammar.rule(rf"{PAIR}(?P<decimals>\.\d{{1,9}})?")
def _in_pairs(phrase: Phrase) -> Candidate | None:
    high, low = pair_digits(phrase)
    value = json_number(float(f"{100 * high + low}{phrase['decimals']}"))
    return None if phrase.has_pause else phrase.read_as([(value, 1)], not phrase.follows(f"at|{MONTH}"))


@_grammar.rule(r"\d(?: (?:\d|oh)){2,14}(?! \d )")
def _digit_by_digit(phrase: Phrase) -> Candidate:
    return phrase.read_as([(int(phrase.match[0].replace("oh", "0").replace(" ", "")), 1)], explicit=False)


@_grammar.rule(
    r"(?:(?P<whole>\d{1,9}) (?:and )?)?(?P<top>\d{1,3})/(?P<bottom>[1-9]\d{0,2})",
    r"(?:(?P<whole>\d{1,9}) and )?(?P<top>1|an?) (?P<bottom>half|quarter|(?:[3-9]|10)th)",
    rf"(?:(?P<whole>\d{{1,9}}) and )?(?P<top>[2-9]) (?P<bottom>{'|'.join(_DENOMINATORS)})s",
)
def _fraction(phrase: Phrase) -> Candidate:
    name = phrase["bottom"]
    bottom = _DENOMINATORS.get(name) or int(name.removesuffix("th"))
    top = int(phrase["top"]) if phrase["top"].isdigit() else 1
    explicit = phrase["top"].isdigit() and top < bottom <= 10 and not name.endswith("th")
    return phrase.read_as([(json_number(int(phrase["whole"] or 0) + top / bottom), 1)], explicit or phrase["whole"])


@_grammar.rule(rf"(?:a )?(?P<count>{'|'.join(_COUNTS)})")
def _implied(phrase: Phrase) -> Candidate | None:
    english = phrase.sentence.language == "en"
    return phrase.read_as([(_COUNTS[phrase["count"]], 1)], explicit=False) if english else None


def find(sentence: Sentence) -> Iterable[Candidate]:
    may_count = sentence.has_numeral or not sentence.vocabulary.isdisjoint(_COUNTS)
    return _grammar.find(sentence) if may_count else ()
