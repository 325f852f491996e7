"""A catalogue: the values that a slot can have, one a line."""

from pathlib import Path

from .. import limits
from ..errors import InputError
from ..text.files import filled_lines, require_readable
from ..text.words import words
from .rows import tidy


def read_catalogue(path: Path) -> list[str]:
    require_readable(path)
    values: list[str] = []
    for number, line in filled_lines(path):
        if "\t" in (value := line.strip()):
            raise InputError.at(path, number, "a tab; a catalogue has one value a line, and no other column")
        if len(value) > limits.LABEL_CHARACTERS:
            raise InputError.at(path, number, f"a value has at most {limits.LABEL_CHARACTERS} characters")
        if not (any(map(str.isalnum, value)) or words(value)):  # the first is quicker
            raise InputError.at(path, number, "no word that could be spoken; write the value as it is said")
        if len(values) == limits.CATALOGUE_VALUES:
            raise InputError.at(path, number, f"a catalogue has at most {limits.CATALOGUE_VALUES:,} values")
        values.append(tidy(value))
    if not values:
        raise InputError(f"{path} holds no values")
    return values
