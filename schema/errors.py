"""The errors that are shown as a plain message, with no traceback."""

import difflib
from collections.abc import Collection
from pathlib import Path

from . import limits


class InputError(Exception):
    """Anything that the user, not the program, has to put right. Exit status 2."""

    @classmethod
    def at(cls, path: Path | str, line: int, cause: str) -> "InputError":
        return cls(f"{path}, line {line}: {cause}")


class StageError(Exception):
    """The pipeline, or the server that runs it, broke for a reason other than its input. Exit status 1."""


def suggestion(name: str, known: Collection[str]) -> str:
    """What to tell a user who gave a name that is not known."""
    start = name[: limits.LABEL_CHARACTERS]  # difflib takes forty times a text's size in memory
    close = difflib.get_close_matches(start.lower(), by_case := {each.lower(): each for each in known}, n=1)
    return f'Did you mean "{by_case[close[0]]}"?' if close else f"The choices are: {', '.join(known) or 'none'}."
