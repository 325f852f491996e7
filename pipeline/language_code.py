"""What the config and the command line take for a language."""

import re
from argparse import ArgumentTypeError

LANGUAGE_CODE = "^[a-z]{2,3}$"
LANGUAGE_ADVICE = "give two or three lower-case letters, such as en"


def language_code(text: str) -> str:
    if not re.fullmatch(LANGUAGE_CODE, text):
        raise ArgumentTypeError(LANGUAGE_ADVICE)
    return text
