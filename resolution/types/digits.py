"""Strings of digits, with their leading zeros: "oh seven nine double four", "555-0123"."""

import re
from collections.abc import Iterable

from .grammar import MERIDIEM, MONTH, UNIT, Candidate, Grammar, Phrase
from .sentence import Sentence

_english, _other_languages = Grammar(), Grammar()

REPEATS = {"double": 2, "triple": 3, "treble": 3, "quadruple": 4}
_HOMOPHONES = {"won": "1", "to": "2", "too": "2", "for": "4", "fore": "4", "ate": "8"}
_DIGITS = {"oh": "0", "o": "0"} | _HOMOPHONES
_HOMOPHONE = f"(?:{'|'.join(_HOMOPHONES)})"
_GROUP = (
    rf"(?:(?:{'|'.join(REPEATS)}) )?(?:\d[\d-]*(?:(?:\.\d+){{2,}})?|oh?(?! (?:wait|no|sorry) ))"
    rf"(?! (?:{UNIT}|{MERIDIEM}|clock) )"
)
# A homophone is a digit only among single digits: "one for nine two", and not "1234 for 50".
_BETWEEN = rf"(?:dash |hyphen |(?<= \d ){_HOMOPHONE} (?=\d (?:\d|oh) )|(?<= \d \d ){_HOMOPHONE} (?=\d $))?"
_NAMES_DIGITS = {"number", "account", "pin", "code", "zip", "digits", "ending", "ends", "card", "extension", "id"}
# Dates, quantities and spans of years.
_OTHER_NUMBER = re.compile(r"\d{4}-\d\d-\d\d|\d\d?-\d\d?-\d{4}|\d{1,3}(?:,\d{3})+|(?:19|20)\d\d\W+(?:19|20)\d\d")


@_other_languages.rule(r"\d[\d-]*(?: \d[\d-]*)*")
@_english.rule(rf"{_GROUP}(?: {_BETWEEN}{_GROUP})*")
def _digits(phrase: Phrase) -> Candidate | None:
    sentence = phrase.sentence
    if re.match(r"oh[,.!] \d\d", phrase.written) or not re.search(r"\d", phrase.match[0]):
        return None
    if phrase.follows("from") and " to " in phrase.match[0]:
        phrase.last = sentence.texts.index("to", phrase.first) - 1
    groups, others = [], []
    for index in range(phrase.first, phrase.last + 1):
        word = sentence.word(index)
        if digits := _DIGITS.get(word) or re.sub(r"\D", "", word):
            groups.append(digits[0] * (REPEATS.get(sentence.word(index - 1), 1) - 1) + digits)
            others.append("" if word in _HOMOPHONES else groups[-1])
            # In "one eight hundred five five five", the five seldom belongs to the hundred.
            said = sentence.written(index, index).lower()
            if phrase.last - phrase.first > 1 and re.fullmatch(r"\w+ hundred \w+", said) and word[-2:-1] == "0":
                groups[-1] = f"{word[:-1]}0{word[-1]}"
    found = phrase.read_as([("".join(groups), 0.7), ("".join(others), 0.3)], _is_explicit(phrase, groups))
    has_area_code = sentence.text.endswith("(", 0, found.start) and ")" in phrase.written
    return found._replace(start=found.start - has_area_code)


def _is_explicit(phrase: Phrase, groups: list[str]) -> bool:
    value, written = "".join(groups), phrase.written
    if len(value) < 3 or phrase.follows(MONTH) or _OTHER_NUMBER.fullmatch(written):
        return False
    if not _NAMES_DIGITS.isdisjoint(phrase.sentence.texts[max(0, phrase.first - 3) : phrase.first]):
        return True
    if len(groups) == 1 and "-" not in phrase.match[0]:
        return value[0] == "0" or (len(value) > 4 and written[0].isdigit() and not value.endswith("00"))
    could_be_time_or_year = len(value) == 4 and len(groups[0]) == 2 and "double" not in written
    return len(value) >= 4 and not could_be_time_or_year


def find(sentence: Sentence) -> Iterable[Candidate]:
    grammar = _english if sentence.language == "en" else _other_languages
    return grammar.find(sentence) if sentence.has_numeral else ()
