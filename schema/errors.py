"""The errors that are shown as a plain message, with no traceback."""

from pathlib import Path


class InputError(Exception):
    """Anything that the user, not the program, has to put right. Exit status 2."""

    @classmethod
    def at(cls, path: Path | str, line: int, cause: str) -> "InputError":
        return cls(f"{path}, line {line}: {cause}")


class StageError(Exception):
    """The pipeline broke for a reason other than its input. The message says where the traceback is."""
