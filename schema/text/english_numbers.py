"""How English speakers say what a recogniser writes in digits."""

_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("", "ten", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_ORDINAL_ENDINGS = (
    *(("one", "first"), ("two", "second"), ("three", "third"), ("ve", "fth")),
    *(("eight", "eighth"), ("nine", "ninth"), ("y", "ieth"), ("", "th")),
)


def spoken_forms() -> dict[str, str]:
    """Words for "0" to "9999", minutes ("05") and ordinals ("21#"). Those that could be recent years are read so."""
    cardinals = list(_SMALL)
    for number in range(20, 10_000):
        size, name = (1000, "thousand") if number >= 1000 else (100, "hundred") if number >= 100 else (10, "")
        count, rest = divmod(number, size)
        head = f"{cardinals[count]} {name}" if name else _TENS[count]
        cardinals.append(f"{head} {cardinals[rest]}" if rest else head)

    forms = {str(number): words for number, words in enumerate(cardinals)}
    forms |= {f"0{digit}": f"oh {cardinals[digit]}" for digit in range(1, 10)}
    forms |= {f"{number}#": _ordinal(cardinals[number]) for number in range(1001)}
    for year in map(str, [*range(1901, 2000), *range(2010, 2100)]):
        forms[year] = f"{forms[year[:2]]} {forms[year[2:]]}"
    return forms


def _ordinal(cardinal: str) -> str:
    return next(cardinal.removesuffix(old) + new for old, new in _ORDINAL_ENDINGS if cardinal.endswith(old))


_COUNTING = (*_SMALL, *_TENS[2:], "hundred", "thousand", "million", "billion")
# The words that say which number, time or amount is meant.
NUMBER_WORDS = (
    *_COUNTING,
    *map(_ordinal, _COUNTING),
    *(f"{ten[:-1]}ies" for ten in _TENS[2:]),
    *("oh", "am", "pm", "minus", "point", "half", "quarter", "dozen"),
)
