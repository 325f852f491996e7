"""What slot repair must know about a language's words: which are real, and which carry a meaning of their own."""

import string
from functools import cache

import pytz
import wordfreq

from ..schema.text.english_numbers import NUMBER_WORDS
from ..schema.text.words import words
from .sounds import pronunciations

# In other languages we cannot tell a number or a negation from any other word, so no real word is ever changed.
LANGUAGES = ("en", "zh")

# Patterns for RE2, each for a whole normalised word.
NUMBER = "|".join([*NUMBER_WORDS, r".*\p{N}.*", "[〇零一二三四五六七八九十百千万亿两幺半]"])
_NEGATION = "no|not|non|none|never|without|off|free|less|cannot|(?:do|does|did|is|are|was|ca|wo)nt|[不没沒非无無未别勿]"
# A letter, a word with no vowel such as "xl", "aaa", or a Roman numeral.
_LETTERS = r"[\p{Latin}\p{Greek}\p{Cyrillic}]|[b-df-hj-np-tv-xz]+|a+|[ivx]+"
# Its groups keep a word's negating prefix or suffix, and nothing else.
NEGATING_AFFIX = "^(?:(un|non|de|dis|anti|in|im)...+|...+(less|free)|.*)$"


@cache
def protected_words(language: str) -> str:
    """The pattern of the words that repair never adds, drops or changes: numbers, negations and letters."""
    abbreviations = []
    if language == "en":
        sounds = pronunciations()
        spelt = str.maketrans({letter: sounds[letter] for letter in string.ascii_lowercase} | {"a": sounds["day"][1:]})
        abbreviations = [word for word in sounds if sounds[word] == word.translate(spelt)]  # such as "usb"
    return "|".join([NUMBER, _NEGATION, _LETTERS, *abbreviations])


@cache
def zipf_frequencies(language: str) -> dict[str, float]:
    """Every known word and name, with the log10 of its uses in a billion words. Empty if the language has no list."""
    if language not in wordfreq.available_languages():
        return {}
    # Chinese is looked up by pairs of characters, and nearly every pair is somewhere in the large list.
    bands = wordfreq.get_frequency_list(language, "small" if language == "zh" else "best")
    known = dict.fromkeys(pronunciations() if language == "en" else (), 1.0)
    for centibels, band in reversed(list(enumerate(bands))):
        known |= dict.fromkeys((word.replace("'", "") for word in band), 9 - centibels / 100)
    return {word: zipf for word, zipf in known.items() if word.isprintable() and word}


def countries(language: str) -> list[str]:
    """A country has one spelling, so a name that only sounds like it is another place: Colombia and Columbia."""
    return [" ".join(words(name)) for name in pytz.country_names.values()] if language == "en" else []
