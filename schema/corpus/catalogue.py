"""A catalogue: the values that a slot can have, one a line, each with any synonyms after tabs."""

from pathlib import Path

from .. import limits
from ..errors import InputError
from ..text.files import filled_lines, require_readable
from .slot_lists import Names, checked_spelling


def read_catalogue(path: Path) -> Names:
    require_readable(path)
    names: dict[str, list[str]] = {}
    count = 0
    for number, line in filled_lines(path):
        try:
            value, *synonyms = (checked_spelling(cell.strip()) for cell in line.split("\t") if cell.strip())
        except InputError as error:
            raise InputError.at(path, number, str(error)) from None
        if (count := count + 1 + len(synonyms)) > limits.CATALOGUE_VALUES:
            raise InputError.at(path, number, f"a catalogue has at most {limits.CATALOGUE_VALUES:,} values")
        names.setdefault(value, []).extend(synonyms)
    if not names:
        raise InputError(f"{path} holds no values")
    return {value: tuple(dict.fromkeys(synonyms)) for value, synonyms in names.items()}
