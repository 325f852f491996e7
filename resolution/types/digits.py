"""Strings of digits, with their leading zeros: "oh seven nine double four", "555-0123"."""

import re
from collections.abc import Iterable

from .grammar import MERIDIEM, MONTH, UNIT, Candidate, Grammar, Phrase
from .sentence import Sentence

_grammar = Grammar()

REPEATS = {"double": 2, "triple": 3, "treble": 3, "quadruple": 4}
_ZEROS = {"oh": "0", "o": "0", "nil": "0"}
_HOMOPHONES = {"won": "1", "to": "2", "too": "2", "for": "4", "fore": "4", "ate": "8"}
_GROUP = rf"(?:(?:{'|'.join(REPEATS)}) )?(?:\d[\d-]*(?:(?:\.\d+){{2,}})?|oh|o|nil)(?! (?:{UNIT}|{MERIDIEM}|clock) )"
# A homophone is a digit only among single digits: "one for nine two", and not "1234 for 50".
_HOMOPHONE = f"(?:{'|'.join(_HOMOPHONES)})"
_BETWEEN = rf"(?:dash |hyphen |(?<= \d ){_HOMOPHONE} (?=\d (?:\d|oh) )|(?<= \d \d ){_HOMOPHONE} (?=\d $))?"
_NAMES_DIGITS = {"number", "account", "pin", "code", "zip", "digits", "ending", "ends", "card", "extension", "id"}


@_grammar.rule(rf"{_GROUP}(?: {_BETWEEN}{_GROUP})*")
def _digits(phrase: Phrase) -> Candidate | None:
    sentence = phrase.sentence
    if (
        sentence.word(phrase.first) == "oh"
        and sentence.pauses_before(phrase.first + 1)
        and len(sentence.word(phrase.first + 1)) > 1
    ):
        return None  # "Oh, 4417"
    if phrase.before == "from" and " to " in phrase.match[0]:
        phrase.last = sentence.texts.index("to", phrase.first) - 1
    groups, other, repeat = [], [], 1
    for index in range(phrase.first, phrase.last + 1):
        word = sentence.word(index)
        digits = _ZEROS.get(word) or _HOMOPHONES.get(word) or re.sub(r"\D", "", word)
        if digits:
            groups.append(digits[0] * (repeat - 1) + digits)
            other.append("" if word in _HOMOPHONES else _split_at_hundred(sentence, index) or groups[-1])
        repeat = REPEATS.get(word, 1)
    value = "".join(groups)
    if not any(
        sentence.word(index)[0].isdigit() or sentence.word(index) in REPEATS
        for index in range(phrase.first, phrase.last + 1)
    ):
        return None
    # In "one eight hundred five five five ..." the five does not belong to the hundred.
    split_first = len("".join(other)) in (10, 11) and len(value) < 10
    readings = [(value, 0.3 if split_first else 0.7), ("".join(other), 0.7 if split_first else 0.3)]
    return phrase.read_as(readings, _is_explicit(phrase, groups))


def _split_at_hundred(sentence: Sentence, index: int) -> str | None:
    word, said = sentence.word(index), sentence.written(index, index).lower().split()
    if len(word) == 3 == len(said) and said[1] == "hundred" and word[1] == "0":
        return f"{word[0]}00{word[2]}"
    return None


def _is_explicit(phrase: Phrase, groups: list[str]) -> bool:
    value, written = "".join(groups), phrase.written
    if (
        len(value) < 3
        or re.fullmatch(MONTH, phrase.before)
        or re.fullmatch(r"\d{4}-\d\d-\d\d|\d{1,3}(?:,\d{3})+", written)
    ):
        return False
    if not _NAMES_DIGITS.isdisjoint(phrase.sentence.texts[max(0, phrase.first - 3) : phrase.first]):
        return True
    is_quantity = (
        len(groups) == 1 and value[0] != "0" and (len(value) < 5 or value.endswith("00") or not written.isdigit())
    )
    is_time_or_year = (
        len(groups) in (2, 3) and len(value) == 4 and len(groups[0]) == 2 and not written.replace("-", "").isdigit()
    )
    return len(value) >= 4 and not is_quantity and not is_time_or_year


def find(sentence: Sentence) -> Iterable[Candidate]:
    return _grammar.find(sentence) if sentence.has_numeral else ()
