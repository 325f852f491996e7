"""Checks on the paths that users give, before anything is read or written."""

import re
from pathlib import Path

from ..errors import InputError

# Path turns "gs://bucket" into "gs:/bucket", and a config's folder may have been put before it.
_URL = re.compile(r"(?:^|/(?=.*:/))([A-Za-z][A-Za-z0-9+.-]+):(?:/+|$)(.*)")


def require_local(path: Path | str) -> None:
    """A folder that really has such a name can be reached by its absolute path."""
    if (url := _URL.search(str(path))) and not (url.start() and Path(path).exists()):
        raise InputError(
            f"{url[1]}://{url[2]} is a URL, and misheard reads and writes only files on this machine. "
            "Give a local path: copy the files, or mount the bucket."
        )


def require_new(path: Path, option: str) -> None:
    """An empty file, such as mktemp makes, holds nothing to lose."""
    if path.is_symlink() or (path.exists() and (not path.is_file() or path.stat().st_size)):
        raise InputError(f"{path} already exists, and is never overwritten. Move it, or give {option} another name.")
