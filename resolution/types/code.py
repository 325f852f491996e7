"""Spelled letters and digits: "S-M-I-T-H", "b as in bravo double l seven", "AB12 3CD"."""

import re
from collections.abc import Iterator
from itertools import product
from math import prod
from typing import NamedTuple

from .digits import REPEATS
from .grammar import UNIT, Candidate, Readings
from .sentence import Sentence

_NATO = (
    *("alpha", "alfa", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel", "india", "juliet", "juliett"),
    *("kilo", "lima", "mike", "november", "oscar", "papa", "quebec", "romeo", "sierra", "tango", "uniform", "victor"),
    *("whiskey", "whisky", "xray", "yankee", "zulu"),
)
_LETTERS = {
    word: word[0] for word in (*_NATO, "bee", "cee", "dee", "gee", "jay", "kay", "pee", "tee", "vee", "zed", "zee")
}
_LETTERS |= {"ay": "a", "ee": "e", "ef": "f", "eff": "f", "aitch": "h", "haitch": "h", "el": "l", "ell": "l", "em": "m"}
_LETTERS |= {"en": "n", "ar": "r", "es": "s", "ess": "s", "ex": "x"}
# Ordinary words, which are letters only inside a code.
_HOMOPHONES = {"be": "b", "see": "c", "sea": "c", "eye": "i", "pea": "p", "queue": "q", "cue": "q", "are": "r"}
_HOMOPHONES |= {"tea": "t", "you": "u", "why": "y"}
_SILENT = {"dash", "hyphen", "space", "slash", "apostrophe"}
_CASES = {"capital", "uppercase", "lowercase", "letter"}
_EXAMPLE = re.compile(r" (?:as in|as|like in|like|for|is for) (?:an? |the )?([a-z]{2,})(?: ray)?(?= )")
_AFTER_PRONOUN = re.compile(r"think|am|was|need|want|have|had|would|will|said|mean|believe|guess|can|do|did|dont|just")
_NO_CODE = re.compile(r"(?:\d+ )*\d+ ?(?:th|s|k|[ap] ?m|h|min|hrs?|kg|km|mph|ml|[mg]b)|a \d+")


class Symbol(NamedTuple):
    """The characters that some words spell. A `loose` one may be an ordinary word, so no code starts or ends there."""

    text: str
    first: int
    last: int
    loose: bool = False


def find(sentence: Sentence) -> Iterator[Candidate]:
    for run in spelled_runs(sentence):
        first, last = run[0].first, run[-1].last
        said = " ".join(sentence.texts[first : last + 1])
        text = "".join(symbol.text for symbol in run)
        has_example = any(symbol.last - symbol.first > 1 for symbol in run)
        if len(text) < 2 and not has_example and len(sentence.words) > 1:
            continue
        is_mixed = re.search(r"\d", text) and len(text) >= 4
        explicit = (
            not text.isdigit()
            and not _NO_CODE.fullmatch(said)
            and (len(run) >= 3 or is_mixed or has_example or (len(text) >= 3 and len(run) == 2))
        )
        readings = list(run_readings(run))
        if sentence.written(first, first) == "a" and first and len(run) > 2:  # "it's a b four" may have an article
            readings += [(value[1:], weight / 3) for value, weight in readings]
        yield Candidate(sentence.words[first].start, sentence.words[last].end, readings, bool(explicit))


def run_readings(run: list[Symbol]) -> Readings:
    choices = [_choices(run, index) for index in range(len(run))]
    doubtful = [index for index, options in enumerate(choices) if len(options) > 1]
    for index in doubtful[3:]:  # eight readings are as many as anyone can be asked about
        choices[index] = choices[index][:1]
    for chosen in product(*choices):
        yield "".join(text for text, _ in chosen).upper(), prod(weight for _, weight in chosen)


def _choices(run: list[Symbol], index: int) -> list[tuple[str, float]]:
    text = run[index].text
    if text == "uu":
        return [("w", 0.8), ("uu", 0.2)]
    if text[0] not in "◯○":
        return [(text, 1)]
    # "oh" is the letter among letters, and zero among digits.
    neighbours = [run[index - 1].text[-1] if index else "", run[index + 1].text[0] if index + 1 < len(run) else ""]
    digits, letters = sum(map(str.isdigit, neighbours)), sum(map(str.isalpha, neighbours))
    if not digits and (text[0] == "○" or not any(symbol.text.isdigit() for symbol in run)):
        return [("o" * len(text), 1)]
    zero = 0.2 if not digits else 0.85 if not letters else 0.65 if text[0] == "◯" else 0.35
    return sorted([("0" * len(text), zero), ("o" * len(text), 1 - zero)], key=lambda choice: -choice[1])


def spelled_runs(sentence: Sentence) -> Iterator[list[Symbol]]:
    index, run = 0, list[Symbol]()
    while index <= len(sentence.words):
        if symbol := _symbol(sentence, index):
            run.append(symbol)
            index = symbol.last + 1
            continue
        if firm := [position for position, symbol in enumerate(run) if not symbol.loose]:
            yield [symbol for symbol in run[firm[0] : firm[-1] + 1] if symbol.text]
        index, run = index + 1, []


def _symbol(sentence: Sentence, first: int) -> Symbol | None:
    word, after = sentence.word(first), sentence.word(first + 1)
    if word in REPEATS or word in _CASES:
        if (
            (after in REPEATS and word in REPEATS)
            or after in _CASES
            or not (inner := _symbol(sentence, first + 1))
            or not inner.text
        ):
            return None
        return Symbol(inner.text[0] * (REPEATS.get(word, 1) - 1) + inner.text, first, inner.last)
    if word in _SILENT:
        return Symbol("", first, first, loose=True)
    letter = (
        word
        if len(word) == 1 and word.isalpha()
        else "o"
        if word == "oh"
        else _LETTERS.get(word) or _HOMOPHONES.get(word)
    )
    if letter:
        example = _EXAMPLE.match(sentence.line, sentence.spaces[first + 1])
        if example and (example[1][0] == letter or " as in " in example[0]):
            # The example is heard more surely than the letter.
            return Symbol(example[1][0], first, sentence.word_after_space[example.end()] - 1)
        if word == "x" and after == "ray":
            return Symbol("x", first, first + 1)
        is_word = (word == "i" and _AFTER_PRONOUN.fullmatch(after)) or (
            word == "oh" and sentence.pauses_before(first + 1) and not first
        )
        is_word = is_word or (
            word in ("a", "i")
            and sentence.gap(first).strip() in (",", ".")
            and sentence.gap(first + 1) == " "
            and len(after) > 1
            and not after.isdigit()
        )
        return Symbol({"oh": "◯", "o": "○"}.get(word, letter), first, first, bool(is_word) or word in _HOMOPHONES)
    if word.isdigit():
        return Symbol(word, first, first, loose=bool(re.fullmatch(UNIT, after)))
    if word.isalnum() and not word.isalpha():
        written = sentence.written(first, first)
        return (
            Symbol(written.lower(), first, first)
            if written.isalnum() and not written.isalpha() and not word.endswith("th")
            else None
        )
    if (
        word
        and (written := sentence.written(first, first)).isupper()
        and written.isalpha()
        and (not sentence.text.isupper() or len(sentence.words) <= 2)
    ):
        return Symbol(word, first, first, loose=word in ("ok", "id", "pin"))
    return None
