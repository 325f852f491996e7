"""Spelled letters and digits: "S-M-I-T-H", "b as in bravo double l seven", "AB12 3CD"."""

import re
from collections.abc import Iterator
from itertools import product
from math import prod
from typing import NamedTuple

from .digits import REPEATS
from .grammar import UNIT, Candidate
from .sentence import Sentence

NATO = (
    *("alpha", "alfa", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel", "india", "juliet", "juliett"),
    *("kilo", "lima", "mike", "november", "oscar", "papa", "quebec", "romeo", "sierra", "tango", "uniform", "victor"),
    *("whiskey", "whisky", "xray", "yankee", "zulu"),
)
_NAMES = {word: word[0] for word in (*NATO, "ay", "bee", "cee", "dee", "ee", "gee", "jay", "kay", "pee", "tee", "vee")}
_NAMES |= {word: word[1] for word in ("ef", "eff", "el", "ell", "em", "en", "ar", "es", "ess", "ex")}
_NAMES |= {"aitch": "h", "haitch": "h", "oh": "o", "zed": "z", "zee": "z"}
_HOMOPHONES = {"be": "b", "see": "c", "sea": "c", "eye": "i", "pea": "p", "queue": "q", "cue": "q", "are": "r"}
_HOMOPHONES |= {"tea": "t", "you": "u", "why": "y", "for": "4", "to": "2", "too": "2"}
_MARKS = {"dash", "hyphen", "space", "slash", "apostrophe"}
_PREFIXES = REPEATS | dict.fromkeys(("capital", "uppercase", "lowercase", "letter"), 1)
# Letters that a recogniser ran together, and the words that look like them.
_RUN_TOGETHER = re.compile(r"[b-df-hj-np-tv-xz]{2,4}|abcd?|xyz")
_ABBREVIATIONS = {"ok", "id", "pin", "zip", "am", "pm", "mr", "mrs", "ms", "dr", "st", "hr", "hrs", "lb", "lbs", "tv"}
_EXAMPLE = re.compile(r" (?:(?P<sure>as in|like in)|as|like|(?:is |as )?for) (?:an? |the )?(?P<word>[a-z]{2,}|x ray) ")
# Letters that are words of the sentence.
_WORD = re.compile(r" (?:i (?:think|am|was|need|want|have|had|would|will|said|mean|believe|guess|can|do)|oh? clock) ")
_QUANTITY = re.compile(r"(?:a )?(?:\d\d? )?\d+ ?(?:th|s|k|[ap] ?m|h|mins?|hrs?|kg|km|mph|ml|[mg]b)")


class Symbol(NamedTuple):
    """The characters that some words spell."""

    text: str
    first: int
    last: int
    evidence: float = 0  # of spelling: 1 for "b", less for "hotel", and none for "a" or a number
    edge: bool = True  # whether a code can start or end with it


def find(sentence: Sentence) -> Iterator[Candidate]:
    for run in _runs(sentence):
        first, last = run[0].first, run[-1].last
        text = "".join(symbol.text for symbol in run)
        # Letters add up, but "JOHN SMITH" is no more a code than "SMITH" is.
        evidence = sum(symbol.evidence for symbol in run if len(symbol.text) == 1)
        evidence += max((symbol.evidence for symbol in run if len(symbol.text) > 1), default=0)
        is_all_said = first == 0 and last == len(sentence.words) - 1
        if not is_all_said and evidence < 0.75 and (len(text) < 2 or text.isalpha()):
            continue
        readings = list(_readings(sentence, run))
        if first and len(run) > 2 and sentence.written(first, first) == "a":  # "it's a b four" may have an article
            readings += [(value[1:], weight / 3) for value, weight in readings]
        evidence += 0.25 * (len(text) >= 4 and not text.isalpha())
        is_spelled = evidence >= 1 and (len(text) >= 3 or max(symbol.evidence for symbol in run) > 1)
        is_quantity = _QUANTITY.fullmatch(" ".join(sentence.texts[first : last + 1]))
        yield Candidate(sentence.words[first].start, sentence.words[last].end, readings, is_spelled and not is_quantity)


def _runs(sentence: Sentence) -> Iterator[list[Symbol]]:
    index, run = 0, list[Symbol]()
    while index <= len(sentence.words):
        symbol = symbol_at(sentence, index)
        if symbol and (symbol.edge or not symbol.text or _is_among_letters(sentence, index)):
            run.append(symbol)
        elif run:
            if edges := [position for position, symbol in enumerate(run) if symbol.edge]:
                yield [symbol for symbol in run[edges[0] : edges[-1] + 1] if symbol.text]
            run = []
        index = (symbol.last if symbol else index) + 1


def _is_among_letters(sentence: Sentence, index: int) -> bool:
    """As "are" is in "m a are k", and not in "i see a"."""
    around = [sentence.word(index + step) for step in (-1, 1, -2, 2)]
    singles = [word for word in around if len(word) == 1 or word in _NAMES or word in _HOMOPHONES]
    is_digit = _HOMOPHONES.get(sentence.word(index), "").isdigit()
    return singles[:2] == around[:2] and len(singles) >= 3 + is_digit and not set(around[:2]) <= {"a", "i"}


def symbol_at(sentence: Sentence, first: int) -> Symbol | None:
    word, after = sentence.word(first), sentence.word(first + 1)
    if word in _PREFIXES and after not in _PREFIXES and (inner := symbol_at(sentence, first + 1)) and inner.text:
        text = inner.text[0] * (_PREFIXES[word] - 1) + inner.text
        return Symbol(text, first, inner.last, evidence=text.isalpha() and after != "oh")
    if word in _MARKS:
        return Symbol("", first, first, edge=False)
    if word.isdigit():
        return None if re.fullmatch(UNIT, after) else Symbol(word, first, first)
    if len(word) == 1 or word in _NAMES or word in _HOMOPHONES:
        return _letter(sentence, first) if word.isalpha() else None
    written = sentence.written(first, first) if word else ""
    if written.isalnum() and not written.isalpha() and not re.fullmatch(r"\d+th", word):
        return Symbol(written.lower(), first, first, evidence=1)
    # Capitals stand out unless the recogniser writes nothing else.
    in_capitals = written.isupper() and (not sentence.text.isupper() or sentence.text.count(" ") < 2)
    if written.isalpha() and (in_capitals or _RUN_TOGETHER.fullmatch(word)) and word not in _ABBREVIATIONS:
        return Symbol(word, first, first, evidence=0.75)
    return None


def _letter(sentence: Sentence, first: int) -> Symbol | None:
    word, after = sentence.word(first), sentence.word(first + 1)
    letter = _NAMES.get(word) or _HOMOPHONES.get(word, word)
    example = _EXAMPLE.match(sentence.line, sentence.spaces[first + 1])
    if example and (example["sure"] or example["word"][0] == letter) and letter.isalpha():
        # The example is heard more surely than the letter.
        return Symbol(example["word"][0], first, sentence.word_after_space[example.end() - 1] - 1, evidence=2)
    if (word, after) == ("x", "ray"):
        return Symbol("x", first, first + 1, evidence=0.5)
    opens_clause = sentence.pauses_before(first) and not sentence.pauses_before(first + 1) and len(after) > 1
    is_word = word in ("a", "i") and opens_clause and after.isalpha() and after not in _PREFIXES
    is_word |= word == "oh" and sentence.pauses_before(first + 1) and not first
    if is_word or _WORD.match(sentence.line, sentence.spaces[first]):
        return None
    evidence = 0 if word in ("a", "i", "o", "oh") or word in _HOMOPHONES else 0.5 if word in _NAMES else 1
    return Symbol(letter, first, first, evidence, edge=word not in _HOMOPHONES)


def _readings(sentence: Sentence, run: list[Symbol]) -> Iterator[tuple[str, float]]:
    choices = [_choices(sentence, run, index) for index in range(len(run))]
    doubtful = [index for index, options in enumerate(choices) if len(options) > 1]
    for index in doubtful[3:]:  # eight readings are as many as anyone can be asked about
        choices[index] = [max(choices[index], key=lambda choice: choice[1])]
    for chosen in product(*choices):
        yield "".join(text for text, _ in chosen).upper(), prod(weight for _, weight in chosen)


def _choices(sentence: Sentence, run: list[Symbol], index: int) -> list[tuple[str, float]]:
    text, said = run[index].text, sentence.word(run[index].last)
    if text == "uu" and said != text:
        return [("w", 0.8), ("uu", 0.2)]
    if said not in ("o", "oh"):
        return [(text, 1)]
    # "oh" is the letter among letters, and zero among digits.
    before = "".join(symbol.text for symbol in run[max(0, index - 3) : index]).rstrip("o")
    after = "".join(symbol.text for symbol in run[index + 1 : index + 4]).lstrip("o")
    neighbours = before[-1:] + after[:1]
    if not any(map(str.isdigit, neighbours)):
        return [(text, 1)]
    zero = 0.85 if neighbours.isdigit() else 0.65 if said == "oh" else 0.35
    return [("0" * len(text), zero), (text, 1 - zero)]
