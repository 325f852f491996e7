"""The words behind the row keys that models and run folders store: those of version 0.1.0, misreadings and all.

With better words, a row could move to another split, or pass for one that the served model has not seen.
"""

from functools import cache

from .english_numbers import spoken_forms
from .english_rules import SYMBOLS, TIME_GUIDES
from .rules import DIGIT_BY_DIGIT, DROP_PUNCTUATION, DROP_SILENT, GUIDES, TextRules
from .words import locate_by_rules, words

_NUMBERS = (
    (r"([ap]m)\.$", r"\1"),
    (r",([0-9]{3})", r"\1"),
    (r"[:.]00([^0-9]|$)", r"\1"),
    (r"^(\p{Sc}?)[-−]", r"minus \1"),
    (r"(\p{Sc})([0-9.]+)", r"\2\1"),
    (r"([0-9])\.([0-9]{2})(\p{Sc})", r"\1\3\2"),
    (r"\.([0-9])([0-9]?)([0-9]?)([0-9]?)", r" point \1 \2 \3 \4 "),
    (r"([0-9])(?:st|nd|rd|th)$", r"\1#"),
    (r"[:/,]", " "),
    (r"([0-9]+#?|[\p{Sc}%°+])", r" \1 "),
    (r" ([1-9][0-9]{0,2})000000 ", r" \1 million "),
    (r" ([1-9][0-9]{1,2})([0-9]{3}) ", r" \1 thousand ~\2 "),
)


def key_words(text: str, language: str) -> list[str]:
    if language != "en" or (text.isascii() and not any(map(str.isdigit, text))):
        return words(text, language)
    return [word.text for word in locate_by_rules(text, _rules())]


@cache
def _rules() -> TextRules:
    forms = spoken_forms()
    after_thousand = {f"~{number:03}": forms[str(number)] if number else "" for number in range(1000)}
    passes = ((DROP_SILENT, *_NUMBERS), (DROP_PUNCTUATION, DIGIT_BY_DIGIT))
    return TextRules((*TIME_GUIDES, *GUIDES), passes, forms | after_thousand | SYMBOLS)
