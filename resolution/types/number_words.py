"""Number words to numerals: "two hundred and fifty" is "250". Every ordinal ends in "th", even "21th"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from ...schema.text.english_numbers import spoken_forms

LANGUAGES = ("en", "da", "de", "es", "fr", "it", "nl", "pt")

_SPOKEN = spoken_forms()
_ROUND = (*range(20), *range(20, 100, 10))
_ORDINALS = {_SPOKEN[f"{n}#"]: n for n in _ROUND} | {"twelveth": 12, "nineth": 9}
_SMALL = {_SPOKEN[str(n)]: n for n in _ROUND} | {"nought": 0, "naught": 0, "niner": 9, "fourty": 40} | _ORDINALS
# "twentyfive", as some recognisers and typists have it
_COMPOUNDS = {_SPOKEN[key].replace(" ", ""): key for n in range(21, 100) if n % 10 for key in (f"{n}", f"{n}#")}
_ORDINALS |= {word: int(key[:-1]) for word, key in _COMPOUNDS.items() if key.endswith("#")}
_SMALL |= {word: int(key.removesuffix("#")) for word, key in _COMPOUNDS.items()}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6}
_SCALES |= {"crore": 10**7, "billion": 10**9, "trillion": 10**12}
_ORDINAL_SCALES = {f"{name}th": _SCALES[name] for name in ("hundred", "thousand", "million", "billion")}
_SCALES |= _ORDINAL_SCALES
_UNCOUNTED_SCALES = set(_SCALES)  # "hundreds of them" has no number, but "two lakhs" has
_SCALES |= {f"{name}s": _SCALES[name] for name in ("dozen", "lakh", "million", "crore", "billion")} | {"mil": 10**6}
_ORDINAL_WORDS = {*_ORDINALS, *_ORDINAL_SCALES}
_DIGITS = {word: str(n) for word, n in _SMALL.items() if n < 10 and word not in _ORDINALS} | {"oh": "0", "o": "0"}
_PARTS = dict.fromkeys(("half", "a half", "an half", "one half"), "0.5")
_PARTS |= dict.fromkeys(("quarter", "a quarter", "one quarter"), "0.25")
_PARTS |= dict.fromkeys(("three quarter", "three quarters", "3 quarters"), "0.75")
# What can count a scale word, as in "half a million".
_COUNTS = {"a": "1", "half a": "0.5", "a half": "0.5", "a couple": "2", "a couple of": "2", "couple": "2"}
_COUNTS |= {"a quarter of a": "0.25", "quarter of a": "0.25", "a quarter": "0.25", "three quarters of a": "0.75"}
_OPENERS = {*_SMALL, *_UNCOUNTED_SCALES, *(count.split()[0] for count in _COUNTS), "point"}
_NUMERAL = re.compile(r"[0-9]{1,15}(?:\.[0-9]{1,15})?")

type _Parsed = tuple[Decimal, int] | None  # the value, and the index of the next word


def find_numerals(words: Sequence[str], language: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and numeral of each run of words that is one number."""
    return _in_english(words) if language == "en" else _in_other_languages(words, language)


def _in_english(words: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """text2num would read "one hundred and two hundred" as 102 and 100, and "two point five million" in halves."""
    padded, end = [*words, *[""] * 5], 0
    for start, word in enumerate(words):
        if start < end or not (word in _OPENERS or word[0].isdigit()) or not (parsed := _number(padded, start)):
            continue
        value, end = parsed
        # Written numerals keep their zeros, and a lone "second" may be a unit of time.
        if end - start > 1 or not (word[0].isdigit() or word == "second"):
            yield start, end, f"{value:f}" + ("th" if padded[end - 1] in _ORDINAL_WORDS else "")


def _number(words: list[str], start: int, limit: float = float("inf")) -> _Parsed:
    """The longest number whose scale words are all below `limit`."""
    if not (parsed := _count(words, start)):
        return None
    value, end = parsed
    last = 0
    while words[end - 1] not in _ORDINAL_WORDS and last < (scale := _SCALES.get(words[end], 0)) < limit:
        value, end, last = value * scale, end + 1, scale
        if words[end - 1] in _ORDINAL_WORDS:
            break
        part, after_part = _and_a_part(words, end)
        next_start = end + (words[end] == "and")
        if part:
            value, end = value + part * scale, after_part
        elif scale >= 100 and words[end] not in _SCALES and (rest := _number(words, next_start, scale)):
            following = _SCALES.get(words[rest[1]], 0)
            is_range = following == scale or (following and words[start - 1] == "between")
            if 0 < rest[0] < scale and not is_range:
                value, end = value + rest[0], rest[1]
    return (value.normalize() if last else value), end


def _count(words: list[str], start: int) -> _Parsed:
    """A number with no scale word in it."""
    if words[start] in _SCALES:
        return (
            (Decimal(1), start)
            if words[start] in _UNCOUNTED_SCALES and not any(map(str.isdigit, words[start - 1]))
            else None
        )
    for end in range(start + 4, start, -1):
        if end < len(words) and words[end] in _SCALES and (count := _COUNTS.get(" ".join(words[start:end]))):
            return Decimal(count), end
    parsed = _below_hundred(words, start)
    if not parsed and (words[start] != "point" or words[start - 1] in ("this", "that", "some", "the")):
        return None
    value, end = parsed or (Decimal(0), start)
    if parsed and words[end - 1] in _ORDINALS:
        return parsed
    if words[end] == "point" and "." not in words[start]:
        last = end + 1
        while words[last] in _DIGITS and last - end < 15:
            last += 1
        if decimals := "".join(_DIGITS[word] for word in words[end + 1 : last]):
            return Decimal(f"{value:.0f}.{decimals}"), last
        if (rest := _below_hundred(words, last)) and "." not in words[last] and words[rest[1] - 1] not in _ORDINALS:
            return Decimal(f"{value:.0f}.{words[last] if words[last].isdigit() else rest[0]}"), rest[1]
    part, end = _and_a_part(words, end)
    return (value + part, end) if parsed else None


def _below_hundred(words: list[str], start: int) -> _Parsed:
    word = words[start]
    if word not in _SMALL:
        return (Decimal(word), start + 1) if _NUMERAL.fullmatch(word) else None
    if (
        _SMALL[word] in range(20, 100, 10)
        and word not in _ORDINALS
        and 0 < (units := _SMALL.get(words[start + 1], 0)) < 10
    ):
        return Decimal(_SMALL[word] + units), start + 2
    return Decimal(_SMALL[word]), start + 1


def _and_a_part(words: list[str], start: int) -> tuple[Decimal, int]:
    """The fraction in "and a half", or else zero, and the index of the next word."""
    for end in (start + 2, start + 3):
        if words[start] == "and" and (part := _PARTS.get(" ".join(words[start + 1 : end]))):
            return Decimal(part), end
    return Decimal(0), start


@dataclass
class _Token:
    """What text2num asks of a word."""

    word: str

    def text(self) -> str:
        return self.word

    def nt_separated(self, previous: object) -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return False


def _in_other_languages(words: Sequence[str], language: str) -> Iterator[tuple[int, int, str]]:
    from text_to_num import find_numbers

    for found in find_numbers([_Token(word) for word in words], language, 0):
        yield found.start, found.end, f"{found.value:.0f}th" if found.is_ordinal else found.text.replace(",", ".")
