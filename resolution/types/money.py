"""Amounts of money: "$1,250.50", "twelve dollars and fifty cents", "two grand"."""

import re
from collections.abc import Iterable

from .grammar import MERIDIEM, MONTH, NUMBER, UNIT, Candidate, Grammar, Phrase, json_number
from .number import PAIR, SCALES, pair_digits
from .sentence import Sentence

_grammar = Grammar()

_NAMES = {
    "USD": r"\$|us ?\$|(?:us |u s |american )?dollars?|bucks?|d[oó]lar(?:es)?|dollar[io]",
    "EUR": r"€|euros?",
    "GBP": r"£|(?:british )?pounds?(?: sterling)?|quid|sterling|pfund|libras?|sterline|pond|pund",
    "CAD": r"ca?\$|canadian(?: dollars?)?|dollars canadi[ae]ns?",
    "AUD": r"au?\$|(?:australian|aussie) dollars?",
    "NZD": r"nz\$|new zealand dollars?",
    "SGD": r"singapore dollars?",
    "HKD": r"hk\$|hong kong dollars?",
    "JPY": r"¥|(?:japanese )?yen",
    "CNY": r"(?:chinese )?yuan|renminbi|rmb",
    "INR": r"₹|rs|(?:indian )?rupees?",
    "CHF": r"(?:swiss )?francs?|franken",
    "MXN": r"(?:mexican )?pesos?",
    "PHP": r"₱|philippine pesos?",
    "BRL": r"r\$|reais",
    "ZAR": r"(?:south african )?rand",
    "KRW": r"₩|(?:south )?korean won",
    "RUB": r"₽|(?:russian )?ro?ubles?",
    "SEK": r"(?:swedish )?kron(?:a|or)",
    "NOK": r"norwegian kroner?",
    "DKK": r"(?:danish )?kroner?",
    "PLN": r"z[lł]otys?",
    "TRY": r"₺|(?:turkish )?liras?",
    "MYR": r"ringgits?",
    "IDR": r"rupiahs?",
    "UAH": r"₴|hryvnias?",
    "AED": r"dirhams?",
    "NGN": r"₦|naira",
    "THB": r"฿|baht",
    "ILS": r"₪|shekels?",
}
_NAMED = re.compile("|".join(f"(?P<{code}>{names}|{code.lower()})" for code, names in _NAMES.items()))
_CODES = [code.lower() for code in _NAMES if code not in ("TRY", "RUB")]  # which are words too
_CURRENCY = "|".join([*_NAMES.values(), *_CODES])
_SIGN = rf"(?:us|ca?|au?|nz|hk|r)? ?\$|[€£¥₹₱₩₽₦฿₪₺₴]|rs|{'|'.join(_CODES)}"
_CENTS = (
    r"(?:euro )?cents?|¢|(?<=\d)c|c[eé]ntimes?|c[eéê]ntimos?|centavos?|centesimi|pence|penny|pennies|p(?! m )|paise"
)
_MINUS = r"(?P<minus>minus |negative |-)?"
_AMOUNT = rf"(?P<amount>{NUMBER})(?: ?(?P<scale>{'|'.join(SCALES)}))?"
_AND = r"(?:and|et|und|y|con|e|en|og)"
_NOTHING_ELSE = rf"(?! (?:{UNIT}|{MERIDIEM}|{MONTH}|\d+) )"
_NAMED_CENTS = rf"(?: {_AND})? (?P<cents>\d\d?) ?(?:{_CENTS})"
_ANY_CENTS = rf"(?:{_NAMED_CENTS}|(?: {_AND})? (?P<bare>[1-9]\d|oh \d){_NOTHING_ELSE}| and a (?P<half>half))?"
_IMPLIED = {"a": 1, "an": 1, "half a": 0.5, "a couple": 2, "a couple of": 2, "couple": 2, "couple of": 2}
_NOTES = {"fiver": 5, "tenner": 10}
_CUES = {"a", "an", "couple", *_NOTES}


def _money(amount: float, name: str) -> dict[str, float | str | None]:
    named = _NAMED.fullmatch(name.strip())
    return {"amount": json_number(amount), "currency": named.lastgroup if named else None}


@_grammar.rule(
    rf"{_MINUS}(?P<sign>{_SIGN}) ?(?P<negative>-)?{_AMOUNT}(?: (?P<name>{_CURRENCY}))?(?:{_NAMED_CENTS})?",
    rf"{_MINUS}{_AMOUNT}(?: de| d)? ?(?P<name>{_CURRENCY}){_ANY_CENTS}",
    rf"(?P<implied>{'|'.join(_IMPLIED)})(?: (?P<scale>grand))?(?: (?P<name>{_CURRENCY}){_ANY_CENTS}|(?<=grand))",
    r"(?P<name>dollar|buck) (?P<bare>[1-9]\d)",
)
def _with_currency(phrase: Phrase) -> Candidate | None:
    if phrase["implied"] and phrase.sentence.language != "en":  # "a dólares"
        return None
    amount = float(phrase["amount"] or _IMPLIED.get(phrase["implied"], 1)) * SCALES.get(phrase["scale"], 1)
    cents = 50 if phrase["half"] else int(phrase["cents"] or phrase["bare"].removeprefix("oh ") or 0)
    # In "$50 Canadian" the name says more than the sign, and in "C$50 dollars" less.
    name = phrase["sign"] if phrase["sign"] and phrase["name"] in ("", "dollars") else phrase["name"]
    sign = -1 if phrase["minus"] or phrase["negative"] else 1
    readings = [(_money(sign * (amount + cents / 100), name), 0.7)]
    if phrase["bare"] and phrase.precedes("to|for"):  # "fifty dollars and twenty to mary" may be two amounts
        readings.append((_money(sign * amount, name), 0.3))
    if phrase.written.startswith(("hundred", "thousand")) and phrase.follows("to|too|for"):  # or "two hundred"
        more = (3 if phrase.follows("for") else 1) * 10 ** (len(str(int(amount))) - 1)
        readings.append((_money(amount + more + cents / 100, name), 0.6))
    is_weight = name.startswith("pound") and phrase.precedes("of")
    is_adjective = name in ("", "canadian", "sterling") and not phrase["amount"] and not phrase.ends_clause
    return phrase.read_as(readings, not is_weight and not is_adjective)


@_grammar.rule(rf"(?P<cents>{NUMBER}|a) ?(?P<name>{_CENTS})")
def _cents(phrase: Phrase) -> Candidate:
    name = phrase["name"]
    dollars = phrase.sentence.language == "en" and name[0] in "c¢"
    currency = "€" if "euro" in name else "₹" if name == "paise" else "£" if name[0] == "p" else "$" if dollars else ""
    cents = 1 if phrase["cents"] == "a" else float(phrase["cents"])
    may_be_code = name == "c" or phrase.written.endswith(" p")
    return phrase.read_as([(_money(cents / 100, currency), 1)], not may_be_code)


@_grammar.rule(rf"{PAIR}(?: (?P<name>{_CURRENCY})(?:{_NAMED_CENTS})?)?", r"(?P<high>[1-9]\d\d) (?P<low>[1-9]\d)")
def _in_pairs(phrase: Phrase) -> Candidate | None:
    """Callers say "two fifty" for both 250 and 2.50."""
    high, low = pair_digits(phrase)
    if phrase.has_pause or (not phrase["name"] and phrase.precedes(f"{UNIT}|{_CURRENCY}|{MERIDIEM}")):
        return None
    if phrase["cents"] or high >= 100:
        price = 0.0 if phrase["cents"] else 1.0
    else:
        price = 0.7 if high >= 10 or low in (49, 95, 99) else 0.2 if phrase["name"] else 0.45
    whole = 100 * high + low + int(phrase["cents"] or 0) / 100
    readings = [(_money(whole, phrase["name"]), 1 - price), (_money(high + low / 100, phrase["name"]), price)]
    return phrase.read_as(readings, phrase["name"])


@_grammar.rule(rf"{_MINUS}(?P<amount>{NUMBER})(?: ?(?P<scale>k|grand))?(?:{_NAMED_CENTS})?(?! (?:{MERIDIEM}|{UNIT}) )")
def _bare(phrase: Phrase) -> Candidate:
    amount = float(phrase["amount"]) * SCALES.get(phrase["scale"], 1) + int(phrase["cents"] or 0) / 100
    money = _money(-amount if phrase["minus"] else amount, "$" if phrase["cents"] and "cent" in phrase.written else "")
    return phrase.read_as([(money, 1)], phrase["scale"] == "grand" or phrase["cents"])


@_grammar.rule(rf"(?:a )?(?P<note>{'|'.join(_NOTES)})")
def _note(phrase: Phrase) -> Candidate:
    return phrase.read_as([(_money(_NOTES[phrase["note"]], "£"), 1)])


def find(sentence: Sentence) -> Iterable[Candidate]:
    return _grammar.find(sentence) if sentence.has_numeral or not sentence.vocabulary.isdisjoint(_CUES) else ()
