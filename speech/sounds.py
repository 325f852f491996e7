"""How English and Mandarin words sound, a character a phone. `models.slots.sounds` runs these tables in the graph."""

import re
import string
from functools import cache
from importlib import resources

# Groups of phones that recognisers mix up: the vowels, then consonants by manner and place.
_ALIKE = (
    "AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW",
    "P B",
    "T D",
    "K G",
    "F V TH DH",
    "S Z SH ZH",
    "CH JH",
    "M N NG",
    "L R W",
    "Y",
    "HH",
)
# None is a character that a normalised English word can have.
_CODES = dict(zip(" ".join(_ALIKE).split(), string.ascii_uppercase + string.digits + "#%&", strict=True))
TO_GROUP = {ord(_CODES[phone]): ord(_CODES[group.split()[0]]) for group in _ALIKE for phone in group.split()}
# After a word's first syllable, these are two ways to write one weak sound: "Kristin" and "Kristen", "Barb(a)ra".
_WEAK_SOUNDS = ((r"( [AEIOU].*) ER( [AEIOU])", r"\1 R\2"), (r"(?m)( [AEIOU].*) IH( [NLSTD])$", r"\1 AH\2"))

# A rough guess from spelling, for words that the dictionary lacks. "=" stands for a silent e further on.
_SPELLINGS = {
    "AE": "a", "EH": "e", "IH": "i", "AA": "o", "AH": "u", "IY": "y ee ea ie ey e=", "UW": "oo ue ew u=", "AW": "ou",
    "OW": "oa ow o=", "EY": "ai ay ei a=", "OY": "oi oy", "AO": "au aw", "AY": "igh i=", "ER": "er ir ur",
    "B": "b bb", "K": "c cc k ck q kh", "D": "d dd", "F": "f ff ph", "G": "g gg gh", "HH": "h", "JH": "j dg",
    "L": "l ll", "M": "m mm", "N": "n nn kn", "P": "p pp", "R": "r rr wr", "S": "s ss", "T": "t tt", "V": "v",
    "W": "w wh", "K S": "x", "Z": "z zz", "CH": "ch tch ttch", "SH": "sh", "TH": "th", "NG": "ng", "K W": "qu",
    "SH AH N": "tion",
}  # fmt: skip
GRAPHEMES = {
    letters: "".join(map(_CODES.__getitem__, phones.split()))
    for phones, spellings in _SPELLINGS.items()
    for letters in spellings.split()
}
# After these rewrites, a word is its graphemes with a space after each.
RESPELLINGS = (
    (r"c([eiy])", r"s\1"),
    (r"([^aeiou][aeiou])([b-df-hj-np-tvz])e$", r"\1=\2"),
    (r"([aeiou][b-df-hj-np-tv-z]+)e$", r"\1"),
    (f"({'|'.join(sorted(GRAPHEMES, key=len, reverse=True))}|.)", r"\1 "),
)

# A Mandarin syllable is its pinyin in capitals, with one character for each pair of letters below, and its tone.
_PINYIN_PAIRS = {"ZH": "#", "CH": "%", "SH": "&", "NG": "@"}
PINYIN_TO_GROUP = str.maketrans("#%&@L2345", "ZCSNN1111")


@cache
def pronunciations() -> dict[str, str]:
    """The CMU Pronouncing Dictionary, as PocketSphinx ships it, keyed as our words are: without apostrophes."""
    text = (resources.files("pocketsphinx") / "model/en-us/cmudict-en-us.dict").read_text(encoding="utf-8")
    for pattern, replacement in _WEAK_SOUNDS:
        text = re.sub(pattern, replacement, text)
    # "shell" comes after "she'll", so a word keeps its own sounds.
    entries = (line.replace("'", "").split() for line in sorted(text.splitlines(), key=lambda line: "'" not in line))
    return {word: "".join(map(_CODES.__getitem__, phones)) for word, *phones in entries if word.isalpha()}


@cache
def pinyin() -> dict[str, str]:
    """Each character's commonest reading, and for two characters that occur in a word, how both are read there."""
    from pypinyin.constants import PHRASES_DICT, PINYIN_DICT  # slow to load, and for one language
    from pypinyin.contrib.tone_convert import to_tone3

    @cache
    def syllable(reading: str) -> str:
        numbered = to_tone3(reading, neutral_tone_with_five=True).upper()
        return re.sub("|".join(_PINYIN_PAIRS), lambda pair: _PINYIN_PAIRS[pair[0]], numbered)

    table = {chr(code): syllable(readings.split(",")[0]) for code, readings in PINYIN_DICT.items()}
    for word in sorted(PHRASES_DICT, key=len, reverse=True):
        syllables = [syllable(readings[0]) for readings in PHRASES_DICT[word]]
        table |= {word[at : at + 2]: " ".join(syllables[at : at + 2]) for at in range(len(word) - 1)}
    return table


def sounds_of(word: str, language: str) -> str:
    """Of one English word. In any other language, a word's letters stand for its sounds."""
    if language != "en":
        return word
    return pronunciations().get(word) or sounds_of_spelling(word)


def sounds_of_spelling(word: str) -> str:
    for pattern, replacement in RESPELLINGS:
        word = re.sub(pattern, replacement, word)
    return "".join(GRAPHEMES.get(letters, letters) for letters in word.split())
