"""How English text's numbers, amounts, times and symbols become the words that a speaker says."""

from .english_numbers import spoken_forms

# Guides put these in the place of a space. A token with one of the first two at its edge is an amount, never a year.
AFTER_CODE, BEFORE_UNIT, JOIN = "\x01", "\x02", "\x03"

_BEFORE, _AFTER = r"(^|[^\p{L}\p{M}'’])", r"([^\p{L}\p{M}'’]|$)"
_SCALE = "hundred|thousand|lakh|million|crore|billion|trillion"
_CODE = "usd|eur|gbp|inr|jpy|cad|aud|chf|rs"
_UNIT = f"(?:dollar|buck|pound|euro|rupee|peso|franc|cent)s?|quid|pence|yen|yuan|rand|percent|{_CODE}|{_SCALE}"

TIME_GUIDES = (
    # "p.m.", "p m" and "p. m." become one token, joined by apostrophes, which are silent.
    (rf"{_BEFORE}([apAP])[. ]([mM]){_AFTER}", r"\1\2'\3\4"),
    (rf"{_BEFORE}([apAP])\. ([mM]){_AFTER}", r"\1\2''\3\4"),
    (rf"([0-9])\.([0-5][0-9] ?[apAP]'*[mM]){_AFTER}", r"\1:\2\3"),  # "5.30 pm" is a time
)
AMOUNT_GUIDES = (
    # "$ 5" and "$5 million" are one token each, since the sign is said last.
    (r"((?:^|[^0-9 ]) ?\p{Sc}) ([0-9])", rf"\1{JOIN}\2"),
    (rf"(\p{{Sc}}{JOIN}?[0-9.,]*[0-9]) ((?i:{_SCALE}){_AFTER})", rf"\1{JOIN}\2"),
    (rf"([0-9]) ((?i:{_UNIT}){_AFTER}|[\p{{Sc}}%](?:[^0-9.]|\.?$|\. ))", rf"\1{BEFORE_UNIT}\2"),
    (rf"({_BEFORE}(?i:{_CODE})\.?) ([0-9])", rf"\1{AFTER_CODE}\3"),
)

# Within a token, "=" marks a quantity, "_" digits that are said one by one, "#" an ordinal and "~" a key of `_FORMS`.
NUMBERS = (
    (r"([ap]m)\.$", r"\1"),
    (r"^(\p{Sc}?)[-−]", r"minus \1"),
    (rf"(\p{{Sc}}){JOIN}?([0-9.,]+(?:{JOIN}?(?:{_SCALE}|k|m|bn?)$)?)", r"\2\1"),  # "$5" is said "five dollars"
    (r"([0-9])(k|m|bn?)(\p{Sc})", rf"\1{JOIN}~\2 \3"),
    (r",([0-9]{4})", r" \1"),  # "May 5,2020"
    (r",([0-9]{2})(?:,([0-9]{2}))?(,[0-9]{3})", r"\1\2\3"),  # India's 1,50,000
    (
        rf"^([1-9][0-9]*(?:,[0-9]{{3}}|\.[0-9]|[\p{{Sc}}%°{BEFORE_UNIT}{JOIN}]))|(?:{AFTER_CODE}|(minus ))([1-9])",
        r"\2=\1\3",
    ),
    (r",([0-9]{3})", r"\1"),
    (r"[:.]00([^0-9]|$)", r"\1"),
    (r"\.(?:0([1-9])|([1-9][0-9]))([$€£₹])", r"\3\1\2 ~\3~"),  # dollars and cents
    (r"(^|minus )0?[$€£₹]([0-9])", r"\1\2"),
    (r"\.([0-9]+)", r" point _\1"),
    (r"([0-9])(?:st|nd|rd|th)$", r"\1#"),
    (r"([1-9]0)s$", r"\1#s"),
    (f"[:/,{AFTER_CODE}{BEFORE_UNIT}{JOIN}]", " "),
    (r"([=_]?[0-9]+(?:#s?)?|~[$€£₹]~|[\p{Sc}%°+])", r" \1 "),
    (r"(^ *|minus +)=1 +([$€£₹¢])", r"\1 1 ~\2"),  # "one dollar"
    (r" 1 +~([$€£₹])~", r" 1 ~\1~1"),
    # Other long numbers are more often a phone's or an account's.
    (r" ([1-9][0-9]{4,5}|[1-9][0-9]{0,2}000000) ", r" =\1 "),
    *(
        (rf"=0*([1-9][0-9]{{0,2}})([0-9]{{{zeros}}}[ #])", rf"\1 {scale} =\2")
        for zeros, scale in ((12, "trillion"), (9, "billion"), (6, "million"), (3, "thousand"))
    ),
    (r" =0+#s?", "th"),
    (r"=0*", ""),
)

SYMBOLS = {
    **{"$": "dollars", "£": "pounds", "€": "euros", "¥": "yen", "₹": "rupees", "¢": "cents"},
    **{"%": "percent", "°": "degrees", "+": "plus"},
}
_FORMS = {
    **{"₩": "won", "₽": "roubles", "₱": "pesos", "₦": "naira", "₺": "lira", "₪": "shekels", "₫": "dong"},
    **{"~$": "dollar", "~£": "pound", "~€": "euro", "~₹": "rupee", "~¢": "cent"},
    **{"~$~": "cents", "~£~": "pence", "~€~": "cents", "~₹~": "paise"},
    **{"~$~1": "cent", "~£~1": "penny", "~€~1": "cent", "~₹~1": "paisa"},
    **{"~k": "thousand", "~m": "million", "~b": "billion", "~bn": "billion"},
}


def spoken_table() -> dict[str, str]:
    forms = spoken_forms()
    decades = (*range(10, 100, 10), *range(1910, 2000, 10), *range(2010, 2100, 10))
    plurals = {f"{decade}#s": f"{forms[str(decade)]}s".replace("tys", "ties") for decade in decades}
    return forms | plurals | SYMBOLS | _FORMS
