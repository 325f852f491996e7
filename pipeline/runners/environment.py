"""The TFX command line passes a runner file no arguments, so its job comes from environment variables."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...schema.errors import InputError
from ...schema.storage.run_folder import RunFolder
from .. import exit_status
from ..config import Config
from ..job import Job


def required(variable: str, meaning: str) -> str:
    if not (value := os.environ.get(variable)):
        raise InputError(f"set {variable} to {meaning}")
    return value


@contextmanager
def job_from_environment() -> Iterator[Job]:
    """Holds the run folder's lock, and ends the process with a plain message on bad input."""
    try:
        corpus = Path(required("MISHEARD_CORPUS", "the corpus"))
        run = RunFolder(required("MISHEARD_OUT", "the run folder"))
        file = os.environ.get("MISHEARD_CONFIG")
        if file and not Path(file).is_file():
            raise InputError(f"MISHEARD_CONFIG is {file}, which is not a file")
        config = Config.load(file, os.environ.get("MISHEARD_PRESET") or "default")
        run.create()
        with run.locked():
            yield Job.prepare(corpus, run, config)
    except InputError as error:
        print(f"misheard: {error}", file=sys.stderr)
        sys.exit(exit_status.BAD_INPUT)
