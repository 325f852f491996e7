"""A transcript as a voice should read it. Left to itself, the voice says "$500" as "dollar five hundred"."""

from itertools import groupby

import regex

from ...schema.text.words import locate_words

_NOT_SPELLED = regex.compile(r"[\p{N}\p{Sc}%％°+＋]")
_NEXT_WORD = regex.compile(r"[\p{L}\p{N}\p{S}%]|[-.]+[\p{N}\p{S}%]")
# In capitals, or the voice says the verb "am".
_LETTERS = ("am", "pm")


def spoken_text(text: str, language: str) -> str:
    """English numbers and symbols become the words that the model reads; case and punctuation stay, for the tune."""
    if language != "en":
        return text
    parts, at, after_number = [], 0, False
    for (start, end), words in groupby(locate_words(text), lambda word: (word.start, word.end)):
        said = [word.text for word in words]
        is_number = bool(_NOT_SPELLED.search(text, start, end))
        if is_number or (after_number and said[0] in _LETTERS):
            spelled = " ".join(word.upper() if word in _LETTERS else word for word in said)
            parts += [text[at:start], spelled, " " * bool(_NEXT_WORD.match(text, end))]
            at = end
        after_number = is_number
    return "".join([*parts, text[at:]])
