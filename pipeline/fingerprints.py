"""Cache keys. TFX knows a stage by its parameters alone, so whatever else shapes its result is given as a hash."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_ABOVE_THE_STAGES = {"pipeline", "kubeflow", "cli", "benchmarks"}


def fingerprint(paths: Iterable[Path]) -> str:
    """Of the files' content. A folder counts with all that is under it, and with the names in it."""
    digest = hashlib.sha256()
    for path in paths:
        for file in _files_under(path) if path.is_dir() else [path]:
            with file.open("rb") as content:
                digest.update(bytes(file.relative_to(path)) + hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()


def code_fingerprint() -> str:
    """Of the stages' code, its data files, the DAG, and the versions of the libraries under them."""
    packages = sorted(file.parent for file in _PACKAGE.glob("*/__init__.py"))
    sources = [package for package in packages if package.name not in _ABOVE_THE_STAGES]
    sources += [_PACKAGE / "pipeline/dag.py", _PACKAGE / "pipeline/training_stages.py"]
    return hashlib.sha256(repr([fingerprint(sources), *_library_versions()]).encode()).hexdigest()


def _files_under(folder: Path) -> Iterator[Path]:
    """Without hidden files and bytecode, which come and go."""
    for child in sorted(folder.iterdir()):
        if child.name.startswith(".") or child.name == "__pycache__":
            continue
        if child.is_dir():
            yield from _files_under(child)
        elif child.is_file():
            yield child


def _library_versions() -> Iterator[tuple[str, str]]:
    """TensorFlow and its relatives are required through TFX and keras-hub."""
    required = (line for package in ("misheard", "tfx", "keras-hub") for line in metadata.requires(package) or ())
    for name in sorted({re.split(r"[^\w.-]", line)[0] for line in required if "extra ==" not in line}):
        with suppress(metadata.PackageNotFoundError):  # one for another platform
            yield name, metadata.version(name)
