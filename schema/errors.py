"""The error for anything that the user, not the program, has to put right."""

from pathlib import Path


class InputError(Exception):
    """Shown as a plain message, with exit status 2."""

    @classmethod
    def at(cls, path: Path | str, line: int, cause: str) -> "InputError":
        return cls(f"{path}, line {line}: {cause}")
