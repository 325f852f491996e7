"""Email addresses: "john@example.com", "john.smith at gmail.com", "j smith seven at example dot co dot uk"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .code import NATO, symbol_at
from .grammar import Candidate
from .sentence import Sentence

_WRITTEN = re.compile(r"(?<![\w.+%'-])\w[\w.+%'-]{0,63}@(?:[^\W_][\w-]{0,62}\.){1,6}[^\W\d_]{2,24}(?![\w@]| dot )")
_SPOKEN = {"at": "@", "at sign": "@", "at symbol": "@", "at the rate": "@", "dot": ".", "period": ".", "full stop": "."}
_SPOKEN |= {"underscore": "_", "under score": "_", "dash": "-", "hyphen": "-", "minus": "-", "plus": "+"}
_SPOKEN |= {"dotcom": ".com", "dot calm": ".com"}
_MARKS = (".", "_", "-", "+")
_PROVIDERS = ("gmail", "googlemail", "yahoo", "hotmail", "outlook", "icloud", "aol", "protonmail")
_DOMAIN = re.compile(r"(?:[^\W_][\w-]*\.)+[^\W\d_]{2,}")
# The words that come before an address, and are no part of it.
_LEAD_IN = re.compile(
    r"is|its|to|as|on|of|for|from|with|and|or|the|an|my|me|it|him|her|them|us|be|was|use|try|add|b?cc|thats|that|this"
    r"|e?mails?|address|contact|send|write|message|invite|reach|forward|notify|tell|ask|under|username|id|spelled"
    r"|yes|yeah|no|ok|okay|sure|so|well|please|just|actually|sorry|mean|said|lowercase|case|word"
)
_BEFORE_WEBSITE = re.compile(r"look(?:ed|ing)?|shop(?:ped|ping)?|it|me|us|them|online|available|order|account|is|are")


class _Part(NamedTuple):
    text: str
    first: int
    last: int

    @property
    def is_word(self) -> bool:
        return len(self.text) > 1 and self.text.isalpha()


def find(sentence: Sentence) -> Iterator[Candidate]:
    if sentence.vocabulary.isdisjoint(("@", "at")):
        return
    edges = {edge for word in sentence.words for edge in (word.start, word.end)}
    for match in _WRITTEN.finditer(sentence.text):
        if edges.issuperset(match.span()):
            yield Candidate(*match.span(), [(match[0].lower(), 1)], explicit=True)
    parts = list(_parts(sentence))
    for index, part in enumerate(parts):
        domain = part.text == "@" and _domain(parts[index + 1 : index + 40])
        if domain and (name := _name(sentence, parts[max(0, index - 64) : index])):
            yield _address(sentence, name, domain)


def _parts(sentence: Sentence) -> Iterator[_Part]:
    spells_in_nato = len(sentence.vocabulary.intersection(NATO)) > 2  # or else "mike" is a name
    first = 0
    while first < len(sentence.words):
        part = _part(sentence, first, spells_in_nato)
        yield part
        first = part.last + 1


def _part(sentence: Sentence, first: int, spells_in_nato: bool) -> _Part:
    """What is written in one piece, or else the characters that the next words stand for."""
    word, last = sentence.word(first), first
    while sentence.gap(last + 1) in _MARKS:
        last += 1
    written = sentence.written(first, last).lower()
    if last > first:  # the marks of "J-O-E" and "A.O.L" only part the letters
        return _Part(re.sub(r"(?<!\w\w)-(?=\w\b)|^(\w)\.(\w)\.(?=\w$)", r"\1\2", written), first, last)
    for length in (3, 2, 1):
        words = sentence.texts[first : first + length]
        if mark := _SPOKEN.get(" ".join(words)):
            return _Part(mark, first, first + len(words) - 1)
    if word == "com" and sentence.word(first - 1) not in ("dot", "period", "stop"):
        return _Part(".com", first, last)
    if said := re.match(r" (?:the )?(?:number|digit) (\d+) ", sentence.line[sentence.spaces[first] :][:40]):
        return _Part(said[1], first, first + len(said[0].split()) - 1)
    if word == "oh":
        return _Part(
            "0" if sentence.word(first - 1).isdigit() or sentence.word(first + 1).isdigit() else "o", first, last
        )
    symbol = symbol_at(sentence, first)
    if symbol and (symbol.last > first or (spells_in_nato and word in NATO)):
        return _Part(symbol.text, first, symbol.last)
    return _Part(written.replace(" ", "") if re.fullmatch(r"\d+th", word) else word, first, last)


def _domain(parts: list[_Part]) -> _Part | None:
    """Up to four words make a name, but one ends the domain: "my own shop dot com please"."""
    text, found, words = "", None, 0
    for index, part in enumerate(parts):
        is_whole = found and found.text == text
        is_spelled_on = len(part.text) == 1 and len(parts[index - 1].text) == 1 and part.text not in "ai"
        words = 0 if part.text in _MARKS else words + part.is_word
        if part.text == "@" or words > 4 or (is_whole and part.text[0] not in ".-" and not is_spelled_on):
            break
        text += part.text
        if _DOMAIN.fullmatch(text):
            found = _Part(text, parts[0].first, part.last)
        elif text in _PROVIDERS:
            found = _Part(f"{text}.com", parts[0].first, part.last)
    return found


def _name(sentence: Sentence, parts: list[_Part]) -> list[_Part]:
    """The parts before the "at", back to a word that introduces the address."""
    name: list[_Part] = []
    for part in reversed(parts):
        if not re.fullmatch(r"[\w.+-]+", part.text):
            break
        if name and part.text not in _MARKS and name[0].text not in _MARKS:
            is_written_whole = re.search(r"[a-z]{2}.*\d|\w[._+]\w", name[0].text) or not sentence.gap(name[-1].last + 1)
            has_enough = sentence.pauses_before(name[0].first) or sum(other.is_word for other in name) >= 3
            # In "smith, s m i t h at ..." the letters repeat the word.
            is_repeated = "".join(other.text for other in name).startswith(part.text) and not name[0].is_word
            if is_written_whole or (part.is_word and (has_enough or is_repeated or _LEAD_IN.fullmatch(part.text))):
                break
        name.insert(0, part)
    while name and name[0].text in _MARKS:
        del name[0]
    return name


def _address(sentence: Sentence, name: list[_Part], domain: _Part) -> Candidate:
    head, rest = name[0].text, "".join(part.text for part in name[1:])
    names = [(head + rest, 0.6)]
    if len(name) > 1 and name[0].is_word and name[1].is_word:  # "john smith" may have a dot, or start at "smith"
        names += [(rest, 0.2), (f"{head}.{rest}", 0 if "." in rest else 0.2)]
    in_words = domain.text  # "formula one dot com"
    for index in range(domain.first, domain.last + 1):
        if sentence.word(index).isdigit():
            in_words = in_words.replace(
                sentence.word(index), sentence.written(index, index).lower().replace(" ", ""), 1
            )
    domains = [(in_words, 0.55), (domain.text, 0.45)]
    readings = [(f"{text}@{host}", weight * share) for text, weight in names for host, share in domains]
    is_website = _BEFORE_WEBSITE.fullmatch(name[-1].text) and not domain.text.startswith(_PROVIDERS)
    return Candidate(sentence.words[name[0].first].start, sentence.words[domain.last].end, readings, not is_website)
