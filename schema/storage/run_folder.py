"""The layout of a run folder, and the versions that it serves."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..errors import InputError
from .atomic_writes import flush, write_json
from .model_card import ModelCard
from .paths import require_local
from .stored_json import read_versioned

RUN_FORMAT = 1
CHECKPOINTS = "checkpoints"
REPORT_FILE, ERRORS_FILE = "report.html", "errors.csv"


class RunFolder:
    def __init__(self, path: Path | str) -> None:
        require_local(path)
        self.name = str(path)  # as the user typed it
        self.path = Path(path).resolve()
        self.serving = self.path / "serving"  # a folder a version: TF Serving's model_base_path
        self.model_config = self.serving / "models.config"
        self.batching_config = self.serving / "batching.config"
        self.withdrawn = self.path / "withdrawn"  # versions that were rolled back
        self.stages = self.path / "stages"  # TFX's artifacts and metadata; safe to delete
        self.checkpoints = self.stages / CHECKPOINTS
        self.converted = self.stages / "converted"
        self.corpus_lists = self.converted / "lists.json"
        self.metadata = self.stages / "metadata.sqlite"
        self.log = self.path / "train.log"
        self.result = self.path / "result.json"
        self.claim = self.path / "claim.json"
        self._state = self.path / "misheard.json"

    def create(self) -> None:
        require_no_wildcards(self.path)
        if self._state.exists():
            self._read_state()
            return
        reports = (self.path / name for name in (REPORT_FILE, ERRORS_FILE, "comparison.json"))
        for ours in (self.serving, self.withdrawn, self.stages, self.log, self.result, self.claim, *reports):
            if ours.exists():
                raise InputError(f"{self.name} is not a run folder, and its {ours.name} is in the way")
        self.path.mkdir(parents=True, exist_ok=True)
        self.pin_to_train(frozenset())

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system drops the lock when its process dies, so a kill leaves nothing to clear."""
        try:
            lock = FileLock(self.path / "misheard.lock", blocking=False).acquire()
        except Timeout:
            raise InputError(f"{self.name} is busy: another misheard is running in it. Wait, or stop it.") from None
        with lock:
            yield

    def pinned_to_train(self) -> frozenset[int]:
        """Split keys that an earlier corpus needed in train, and that therefore stay there."""
        return frozenset(self._read_state()["pinned_to_train"])

    def pin_to_train(self, keys: frozenset[int] | set[int]) -> None:
        write_json(self._state, {"format": RUN_FORMAT, "pinned_to_train": sorted(keys)})

    def versions(self) -> list[int]:
        return _numbered(self.serving)

    def served(self) -> Path | None:
        """The newest version, as TF Serving would choose."""
        return self.serving / str(versions[-1]) if (versions := self.versions()) else None

    def served_model_id(self) -> str:
        """Empty when nothing is served."""
        return ModelCard.read(served).model_id if (served := self.served()) else ""

    def withdrawn_versions(self) -> list[Path]:
        return [self.withdrawn / str(version) for version in _numbered(self.withdrawn)]

    def require_served(self) -> Path:
        if not self.path.is_dir():
            raise InputError(f"{self.name}: no such run folder")
        self._read_state()
        if (served := self.served()) is None:
            command = f"misheard train CORPUS --out {shlex.quote(self.name)}"
            raise InputError(f"{self.name} has no pushed model. Train one: {command}")
        return served

    def publish(self, staged: Path) -> int:
        """Move a finished model folder in as the next version, in one rename."""
        version = max([0, *self.versions(), *_numbered(self.withdrawn)]) + 1
        self.serving.mkdir(exist_ok=True)
        for path in [*staged.rglob("*"), staged]:
            flush(path)
        staged.rename(self.serving / str(version))
        flush(self.serving)
        return version

    def previous(self) -> Path:
        """The version that would be served without the newest."""
        served, versions = self.require_served(), self.versions()
        if len(versions) < 2:
            raise InputError(f"{self.name} serves version {served.name}, and has no earlier one to go back to")
        return self.serving / str(versions[-2])

    def withdraw(self) -> Path:
        """Move the served version out, in one rename. It is kept, so its number is never used again."""
        served = self.require_served()
        self.withdrawn.mkdir(exist_ok=True)
        moved = served.rename(self.withdrawn / served.name)
        flush(self.withdrawn)
        flush(self.serving)
        return moved

    def _read_state(self) -> dict[str, Any]:
        if not self._state.exists():
            return {"pinned_to_train": []}
        return read_versioned(self._state, RUN_FORMAT, self.name, "pinned_to_train")


def require_no_wildcards(folder: Path) -> None:
    if any(character in str(folder.resolve()) for character in "*?["):
        raise InputError(f"{folder.resolve()}: TFX and Beam read *, ? and [ in a path as wildcards. Choose another.")


def _numbered(folder: Path) -> list[int]:
    """Only what misheard could have made: a stray file, or a copy called 01, is no version."""
    return sorted(int(path.name) for path in folder.glob("[1-9]*/") if path.name.isascii() and path.name.isdecimal())
