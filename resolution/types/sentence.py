"""A text in the one spelling that the types read, so that spoken and written forms look alike.

"Pay twenty-five, um, dollars on May 1st." becomes the line " pay 25 dollars on may 1th ". Its words are in lower
case, with no punctuation, apostrophes or fillers, and each knows which characters of the text it came from.
"""

import re
import unicodedata
from datetime import datetime
from functools import lru_cache
from itertools import accumulate

import regex

from ...schema.text.words import Word, folded
from .number_words import find_numerals

_TOKEN = regex.compile(
    r"""
    \d{4}-\d\d-\d\d(?![\w-]) | (?<!-)\d\d?-\d\d?-(?:19|20)?\d\d(?![\w-])  # a date, whose hyphens part nothing
    | (?<=(?<!\p{L})[apAP]\.\ ?)[mM]\.                                # the end of "p.m."
    | (?:(?<![\w.-])[-−]?\p{Sc}?[-−]?\.?(?=\d) | \p{Sc}(?=\d))?
      (?:[\p{L}\p{M}\p{N}] | (?<=\d)[.,:/\u00a0\u202f](?=\d) | (?<=\w)['’](?=\p{L}))+ [\p{Sc}%°]?
    | [\p{Sc}@%]
    """,
    regex.VERBOSE,
)
_FRACTIONS = str.maketrans({"¼": ".25", "½": ".5", "¾": ".75"})
_ROUGHLY = re.compile(r"(.*\d|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|.{3,5}ty|noon)ish")
_PAUSE = re.compile(r"[,.;!?(]")
FILLERS = {"um", "umm", "uh", "uhh", "uhm", "er", "erm", "ah", "eh", "hmm", "hm", "ish"}
_ORDINAL_ENDINGS = {"en": "st|nd|rd|th", "fr": "er|re|e|ème", "nl": "e|de|ste", "es": "o|a", "it": "o|a|°", "pt": "o|a"}


class Sentence:
    def __init__(self, text: str, language: str, now: datetime) -> None:
        self.text, self.language, self.now = text, language, now
        self.words = [word for phrase in _phrases(text, language) for word in _with_numerals(phrase, language)]
        self.texts = [word.text for word in self.words]
        self.line = " ".join(["", *self.texts, ""])
        self.vocabulary = frozenset(self.texts)
        self.has_numeral = any(map(str.isdigit, self.line))
        self.spaces = list(accumulate((len(text) + 1 for text in self.texts), initial=0))
        self.word_after_space = {offset: index for index, offset in enumerate(self.spaces)}

    def word(self, index: int) -> str:
        """Empty beyond either end."""
        return self.texts[index] if 0 <= index < len(self.texts) else ""

    def written(self, first: int, last: int) -> str:
        """The text as sent, from one word to another, both included."""
        return self.text[self.words[first].start : self.words[last].end]

    def gap(self, index: int) -> str:
        """What is written between this word and the one before it."""
        return self.text[self.words[index - 1].end : self.words[index].start] if 0 < index < len(self.words) else " "

    def pauses_before(self, index: int) -> bool:
        return bool(_PAUSE.search(self.gap(index)))


def _phrases(text: str, language: str) -> list[list[Word]]:
    """The words between punctuation marks, since "twenty, five" is two numbers."""
    phrases: list[list[Word]] = [[]]
    end, hesitated = 0, False
    if language != "en":
        text = re.sub(r"(?<=\d) (?=\d{3}\b)", "\u00a0", text)  # 1 250 is one number
    for token in _TOKEN.finditer(text):
        word = Word(_respell(token[0], language), *token.span())
        if language == "en" and (word.text in FILLERS or (word.text == "and" and text.endswith(" and", 0, end))):
            hesitated = True
            continue
        gap = text[end : word.start]
        if gap != " " and not hesitated and _PAUSE.search(gap) and not text.endswith(("thousand", "illion"), 0, end):
            phrases.append([])
        phrases[-1].append(word)
        end, hesitated = word.end, False
    return phrases


def _with_numerals(words: list[Word], language: str) -> list[Word]:
    for start, end, numeral in reversed(list(find_numerals([word.text for word in words], language))):
        words[start:end] = [Word(numeral, words[start].start, words[end - 1].end)]
    return words


@lru_cache(maxsize=20_000)
def _respell(token: str, language: str) -> str:
    word = re.sub(r"['’\s]|\.$", "", folded(token.translate(_FRACTIONS))).replace("−", "-") or "_"
    if language == "en" and (roughly := _ROUGHLY.fullmatch(word)):
        word = roughly[1]
    if not any(map(str.isdecimal, word)):
        return word
    word = re.sub(r"\d", lambda digit: str(unicodedata.decimal(digit[0])), word)
    if language in _ORDINAL_ENDINGS:
        word = re.sub(rf"^(\d+)(?:{_ORDINAL_ENDINGS[language]})$", r"\1th", word)
    if re.fullmatch(r"\d(?:,\d){2,}", word):
        return word.replace(",", "-")
    if language == "en" and not re.search(r"\d,\d\d(?![\d,])", word):
        return re.sub(r",(?=\d{3}(?!\d)|\d\d,\d{3})", "", word)
    return re.sub(r"\.(?=\d{3}(?!\d))", "", word).replace(",", ".")
