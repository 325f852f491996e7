"""The one table that turns raw text into words. `words` runs it in Python, `models.inputs.normaliser` in the graph.

Text is cut into tokens first, and each token is then respelled on its own as zero or more words, so every word
knows which characters of the raw text it came from. Patterns keep to what RE2 and `regex` read alike: no
lookaround, and no `\\b`, `\\d` or `\\w`, which are ASCII in one and Unicode in the other.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from .english_rules import AFTER_CODE, AMOUNT_GUIDES, BEFORE_UNIT, JOIN, NUMBERS, TIME_GUIDES, spoken_table

type Rewrite = tuple[str, str]

_INVISIBLE = "\u00ad\u034f\u200c\u200d\ufe00-\ufe0f"
_MARK = rf"[\p{{M}}{_INVISIBLE}ﾞﾟ]"
# Scripts written without spaces: each character is a token, so that a slot can start anywhere.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[^\P{{L}}{_UNSPACED}]"
_LETTERS = rf"{_LETTER}(?:{_MARK}|['’＇]*{_LETTER})*"
_NUMBER = r"\p{N}+(?:[.,:/．，：／]\p{N}+)*"
_UNIT = r"[\p{Sc}%％°]"
_SIGNS = rf"{AFTER_CODE}?[-−－]?(?:\p{{Sc}}{JOIN}?)?[-−－]?"

TOKEN = "|".join(
    [
        rf"(?:{_NUMBER})?[apAP]'+[mM]\.",
        rf"(?:{_SIGNS}\.?{_NUMBER}|{_LETTERS})(?:{_NUMBER}|{JOIN}?{_LETTERS})*(?:{_UNIT}|{BEFORE_UNIT})?",
        rf"[\p{{L}}\p{{N}}]{_MARK}*",
        rf"{_UNIT}|[+＋]",
    ]
)

# Most texts are already their words joined by spaces, and can skip the rules. A lone "m" may end "p m".
PLAIN = "(?:[a-z]{2,}|[a-ln-z])(?: (?:[a-z]{2,}|[a-ln-z]))*"


@dataclass(frozen=True, eq=False)
class TextRules:
    # Run on the whole text before it is cut. They swap ASCII for ASCII of the same length, so offsets hold.
    guides: tuple[Rewrite, ...]
    # Run on each case-folded token. After each pass the token is split at spaces and looked up in `spoken`.
    passes: tuple[tuple[Rewrite, ...], ...]
    spoken: Mapping[str, str]


GUIDES = (
    (r"[\x00-\x03]", " "),  # the graph's splitter stops at a null, and the others are our own marks
    (r"([\p{L}\p{M}\p{N}%-])-", r"\1 "),  # a hyphen, not a minus sign
    (r"([\p{L}\p{M}.])\.(\p{N})", r"\1 \2"),  # a full stop, not a decimal point
)
DROP_SILENT = (f"['’{_INVISIBLE}]", "")
DROP_PUNCTUATION = (r"[^\p{L}\p{M}\p{N}]", " ")
DIGIT_BY_DIGIT = (r"([0-9])", r" \1 ")


@cache
def rules_for(language: str) -> TextRules:
    """Only English has its numbers and symbols spelled out."""
    if language != "en":
        return TextRules(GUIDES, ((DROP_SILENT, DROP_PUNCTUATION),), {})
    passes = ((DROP_SILENT, *NUMBERS), (DROP_PUNCTUATION, DIGIT_BY_DIGIT))
    return TextRules((*TIME_GUIDES, *GUIDES, *AMOUNT_GUIDES), passes, spoken_table())
