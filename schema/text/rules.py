"""The one table that turns raw text into words. `words` runs it in Python, `models.inputs.normaliser` in the graph.

Text is cut into tokens first, and each token is then respelled on its own as zero or more words, so every word
knows which characters of the raw text it came from. Patterns keep to what RE2 and `regex` read alike: no
lookaround, and no `\\b`, `\\d` or `\\w`, which are ASCII in one and Unicode in the other.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from .english_numbers import spoken_forms

Rewrite = tuple[str, str]

_INVISIBLE = "\u00ad\u034f\u200c\u200d\ufe00-\ufe0f"
_MARK = rf"[\p{{M}}{_INVISIBLE}ﾞﾟ]"
# Scripts written without spaces: each character is a token, so that a slot can start anywhere.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[^\P{{L}}{_UNSPACED}]"
_LETTERS = rf"{_LETTER}(?:{_MARK}|['’＇]*{_LETTER})*"
_NUMBER = r"\p{N}+(?:[.,:/．，：／]\p{N}+)*"
_UNIT = r"[\p{Sc}%％°]"

TOKEN = "|".join(
    [
        rf"(?:{_NUMBER})?[apAP]'+[mM]\.",
        rf"(?:[-−－]?\p{{Sc}}?[-−－]?\.?{_NUMBER}|{_LETTERS})(?:{_NUMBER}|{_LETTERS})*{_UNIT}?",
        rf"[\p{{L}}\p{{N}}]{_MARK}*",
        rf"{_UNIT}|[+＋]",
    ]
)

# Most texts are already their words joined by spaces, and can skip the rules. A lone "m" may end "p m".
PLAIN = "(?:[a-z]{2,}|[a-ln-z])(?: (?:[a-z]{2,}|[a-ln-z]))*"


@dataclass(frozen=True)
class TextRules:
    # Run on the whole text before it is cut. They swap ASCII for ASCII of the same length, so offsets hold.
    guides: tuple[Rewrite, ...]
    # Run on each case-folded token. After each pass the token is split at spaces and looked up in `spoken`.
    passes: tuple[tuple[Rewrite, ...], ...]
    spoken: Mapping[str, str]


_GUIDES = (
    (r"\x00", " "),  # the graph's splitter stops at a null
    (r"([\p{L}\p{M}\p{N}%-])-", r"\1 "),  # a hyphen, not a minus sign
    (r"([\p{L}\p{M}.])\.(\p{N})", r"\1 \2"),  # a full stop, not a decimal point
)
_DROP_SILENT = (f"['’{_INVISIBLE}]", "")
_DROP_PUNCTUATION = (r"[^\p{L}\p{M}\p{N}]", " ")

_BEFORE, _AFTER = r"(^|[^\p{L}\p{M}'’])", r"([^\p{L}\p{M}'’]|$)"
_ENGLISH_GUIDES = (
    # "p.m.", "p m" and "p. m." become one token, joined by apostrophes, which are silent.
    (rf"{_BEFORE}([apAP])[. ]([mM]){_AFTER}", r"\1\2'\3\4"),
    (rf"{_BEFORE}([apAP])\. ([mM]){_AFTER}", r"\1\2''\3\4"),
    (rf"([0-9])\.([0-5][0-9] ?[apAP]'*[mM]){_AFTER}", r"\1:\2\3"),  # "5.30 pm" is a time
)
_ENGLISH_NUMBERS = (
    (r"([ap]m)\.$", r"\1"),
    (r",([0-9]{3})", r"\1"),
    (r"[:.]00([^0-9]|$)", r"\1"),
    (r"^(\p{Sc}?)[-−]", r"minus \1"),
    (r"(\p{Sc})([0-9.]+)", r"\2\1"),  # "$5" is said "five dollars"
    (r"([0-9])\.([0-9]{2})(\p{Sc})", r"\1\3\2"),
    (r"\.([0-9])([0-9]?)([0-9]?)([0-9]?)", r" point \1 \2 \3 \4 "),
    (r"([0-9])(?:st|nd|rd|th)$", r"\1#"),
    (r"[:/,]", " "),
    (r"([0-9]+#?|[\p{Sc}%°+])", r" \1 "),
    (r" ([1-9][0-9]{0,2})000000 ", r" \1 million "),
    (r" ([1-9][0-9]{1,2})([0-9]{3}) ", r" \1 thousand ~\2 "),
)
_DIGIT_BY_DIGIT = (r"([0-9])", r" \1 ")
_ENGLISH_SYMBOLS = {
    "$": "dollars",
    "£": "pounds",
    "€": "euros",
    "¥": "yen",
    "₹": "rupees",
    "¢": "cents",
    "%": "percent",
    "°": "degrees",
    "+": "plus",
}


@cache
def rules_for(language: str) -> TextRules:
    """Only English has its numbers and symbols spelled out."""
    if language != "en":
        return TextRules(_GUIDES, ((_DROP_SILENT, _DROP_PUNCTUATION),), {})
    passes = ((_DROP_SILENT, *_ENGLISH_NUMBERS), (_DROP_PUNCTUATION, _DIGIT_BY_DIGIT))
    return TextRules((*_ENGLISH_GUIDES, *_GUIDES), passes, spoken_forms() | _ENGLISH_SYMBOLS)
