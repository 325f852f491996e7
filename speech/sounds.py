"""How English words sound, a character a phone. `models.slots.sounds` runs the same tables in the graph."""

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

# A rough guess from spelling, for words that the dictionary lacks.
_SPELLINGS = {
    "AE": "a", "EH": "e", "IH": "i", "AA": "o", "AH": "u", "IY": "y ee ea ie ey", "UW": "oo ue ew", "AW": "ou",
    "OW": "oa ow", "EY": "ai ay ei", "OY": "oi oy", "AO": "au aw", "AY": "igh", "ER": "er ir ur",
    "B": "b bb", "K": "c cc k ck q kh", "D": "d dd", "F": "f ff ph", "G": "g gg gh", "HH": "h", "JH": "j dg",
    "L": "l ll", "M": "m mm", "N": "n nn kn", "P": "p pp", "R": "r rr wr", "S": "s ss", "T": "t tt", "V": "v",
    "W": "w wh", "K S": "x", "Z": "z zz", "CH": "ch tch", "SH": "sh", "TH": "th", "NG": "ng", "K W": "qu",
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
    (r"([aeiou][b-df-hj-np-tv-z]+)e$", r"\1"),
    (f"({'|'.join(sorted(GRAPHEMES, key=len, reverse=True))}|.)", r"\1 "),
)


@cache
def pronunciations() -> dict[str, str]:
    """The CMU Pronouncing Dictionary, as PocketSphinx ships it, keyed as our words are: without apostrophes."""
    file = resources.files("pocketsphinx") / "model/en-us/cmudict-en-us.dict"
    entries = (line.replace("'", "").split() for line in file.read_text(encoding="utf-8").splitlines())
    return {word: "".join(map(_CODES.__getitem__, phones)) for word, *phones in entries if word.isalpha()}


def sounds_of(word: str, language: str) -> str:
    """In any other language, a word's letters stand for its sounds."""
    if language != "en":
        return word
    if listed := pronunciations().get(word):
        return listed
    for pattern, replacement in RESPELLINGS:
        word = re.sub(pattern, replacement, word)
    return "".join(GRAPHEMES.get(letters, letters) for letters in word.split())
