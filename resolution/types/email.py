"""Email addresses: "john@example.com", "john.smith at gmail.com", "j smith seven at example dot co dot uk"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .code import run_readings, spelled_runs
from .grammar import Candidate
from .sentence import Sentence

_WRITTEN = re.compile(r"(?<![\w.+%'-])\w[\w.+%'-]{0,63}@(?:[^\W_][\w-]{0,62}\.){1,6}[^\W\d_]{2,24}(?!\w| dot )")
_MARKS = {
    "dot": ".",
    "period": ".",
    "point": ".",
    "underscore": "_",
    "dash": "-",
    "hyphen": "-",
    "minus": "-",
    "plus": "+",
}
_TWO_WORDS = {("under", "score"): "_", ("full", "stop"): ".", ("at", "sign"): "@", ("at", "symbol"): "@"}
_PROVIDERS = ("gmail", "googlemail", "yahoo", "hotmail", "outlook", "icloud", "aol", "protonmail")
_ENDINGS = re.compile(r"com|org|net|edu|gov|info|biz|[a-z]{2}")
_DOMAIN = re.compile(r"(?:[^\W_][\w-]*\.)+[^\W\d_]{2,}")
# The words that come before an address, and are no part of it.
_LEAD_IN = re.compile(
    r"is|its|to|at|as|on|of|for|from|with|and|or|the|an|my|me|it|him|her|them|us|be|was|use|try|add|cc|bcc|thats|that|this"
    r"|e?mails?|address|contact|send|write|message|invite|reach|yes|yeah|no|ok|okay|sure|so|well|please|just|actually|sorry"
    r"|mean|said|spelled|under|try|id|username|new|look|forward|notify|tell|ask|dot|plus"
)


class _Part(NamedTuple):
    text: str
    first: int
    last: int
    spelled: bool = False


def find(sentence: Sentence) -> Iterator[Candidate]:
    if "@" in sentence.vocabulary:
        for match in _WRITTEN.finditer(sentence.text):
            yield Candidate(*match.span(), [(match[0].lower(), 1)], explicit=True)
    elif "at" not in sentence.vocabulary:
        return
    parts = _parts(sentence)
    for index, part in enumerate(parts):
        if part.text == "@" and (domain := _domain(parts[index + 1 : index + 13])):
            name = _name(sentence, parts[max(0, index - 12) : index])
            if name:
                yield _address(sentence, name, domain)


def _parts(sentence: Sentence) -> list[_Part]:
    """Spoken marks as their characters, and what is spelled or written in one piece as one part."""
    runs = {run[0].first: run for run in spelled_runs(sentence) if run[-1].last > run[0].first}
    parts, first = list[_Part](), 0
    while word := sentence.word(first):
        last = first
        while sentence.gap(last + 1) in (".", "_", "-", "+"):
            last += 1
        written = sentence.written(first, last).lower()
        if last > first and not re.fullmatch(r"\w(?:-\w)+|\w(?:\.\w){2,}", written):
            parts.append(_Part(written, first, last))
        elif (
            first in runs
            and not {"dash", "hyphen"}.intersection(sentence.texts[first : runs[first][-1].last])
            and runs[first][-1].last >= last
            and sentence.gap(runs[first][-1].last + 1) not in (".", "_")
        ):
            text = max(run_readings(runs[first]), key=lambda reading: reading[1])[0]
            parts.append(_Part(text.lower(), first, runs[first][-1].last, spelled=True))
        elif mark := _TWO_WORDS.get((word, sentence.word(first + 1))):
            parts.append(_Part(mark, first, first + 1))
        elif word.endswith("th") and word[0].isdigit():
            parts.append(_Part(written.replace(" ", ""), first, last))
        else:
            parts.append(
                _Part(
                    "@" if word == "at" else _MARKS.get(word, word),
                    first,
                    first,
                    spelled=len(word) == 1 or word.isdigit(),
                )
            )
        first = parts[-1].last + 1
    return parts


def _domain(parts: list[_Part]) -> _Part | None:
    """Up to three words before the first dot, and one after each."""
    text, found, words = "", None, 0
    for part in parts:
        is_mark = part.text in (".", "-")
        if part.text == "@" or (
            found
            and not is_mark
            and text[-1] not in ".-"
            and "." in found.text
            and text == found.text
            and found.spelled
        ):
            break
        words = 0 if is_mark else words + 1
        text += part.text
        if words > 3:
            break
        if _DOMAIN.fullmatch(text) and ("." in part.text or words == 1 or _ENDINGS.fullmatch(text.rpartition(".")[2])):
            found = _Part(text, parts[0].first, part.last, spelled=True)
        elif text in _PROVIDERS:
            found = _Part(f"{text}.com", parts[0].first, part.last)
    return found


def _name(sentence: Sentence, parts: list[_Part]) -> list[_Part]:
    """The parts before the "at", back to a word that introduces the address."""
    name: list[_Part] = []
    for part in reversed(parts):
        joined = part.text in ".-_+" or (name and name[0].text in ".-_+")
        if part.text == "@" or not re.fullmatch(r"[\w.+-]+", part.text):
            break
        if name and not joined:
            is_written = any(mark in name[0].text for mark in "._") or sentence.gap(name[-1].last + 1) == ""
            pauses = sentence.pauses_before(name[0].first) and not (part.spelled and name[0].spelled)
            words = sum(not other.spelled and other.text not in ".-_+" for other in name)
            if (
                (_LEAD_IN.fullmatch(part.text) and not part.spelled)
                or is_written
                or pauses
                or (words >= 3 and not part.spelled)
            ):
                break
        name.insert(0, part)
    while name and name[0].text in ".-_+":
        del name[0]
    return name


def _address(sentence: Sentence, name: list[_Part], domain: _Part) -> Candidate:
    texts = [part.text for part in name]
    names = [("".join(texts), 0.6)]
    if len(name) > 1 and not name[0].spelled and texts[1].isalpha():  # "john smith" has a dot, or john is no part of it
        names += [("".join(texts[1:]), 0.2), (f"{texts[0]}.{''.join(texts[1:])}", 0 if "." in texts else 0.2)]
    # "look at example.com" is a website.
    is_plain = len(name) == 1 and texts[0].isalpha() and sentence.word(name[-1].last + 1) != "@"
    explicit = not is_plain or not re.fullmatch(
        r"look|looking|shop|shopping|it|me|us|them|online|available|order|account", texts[0]
    )
    readings = [(f"{text}@{domain.text}", weight) for text, weight in names]
    return Candidate(sentence.words[name[0].first].start, sentence.words[domain.last].end, readings, explicit)
