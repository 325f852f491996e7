"""Where one `misheard evaluate` writes. Each has a folder of its own, so none needs the run's lock."""

import shutil
from contextlib import suppress
from pathlib import Path

from ...schema.errors import InputError
from ...schema.storage.run_folder import ERRORS_FILE, REPORT_FILE, RunFolder, require_no_wildcards
from ...schema.storage.stored_json import read_object


class EvaluationFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.tfma = path / "tfma"
        self.result = path / "evaluation.json"
        self.log = path / "evaluate.log"
        self.report = path / REPORT_FILE
        self._mark = path / ".misheard-evaluation"

    @classmethod
    def create(cls, run: RunFolder, chosen: Path | None) -> "EvaluationFolder":
        """The user's choice, cleared of an earlier evaluation, or else the next number in RUN/evaluations."""
        require_no_wildcards(chosen or run.path)
        folder = cls(chosen or _numbered(Path(run.name) / "evaluations"))
        folder.path.mkdir(parents=True, exist_ok=True)
        if any(folder.path.iterdir()) and not folder._is_ours():
            raise InputError(f"{chosen} is not empty, and holds no earlier evaluation. Choose another folder.")
        folder._mark.touch()
        shutil.rmtree(folder.tfma, ignore_errors=True)
        for file in (folder.result, folder.report, folder.path / ERRORS_FILE):
            file.unlink(missing_ok=True)
        folder.log.write_text("")
        return folder

    def _is_ours(self) -> bool:
        """A log proves nothing, since a shell makes one too. Version 0.1.0 left no mark, but a result."""
        with suppress(InputError, OSError):
            return self._mark.exists() or bool(read_object(self.result, "model_id", "verdict"))
        return False


def _numbered(parent: Path) -> Path:
    parent.mkdir(exist_ok=True)
    while True:
        highest = max((int(path.name) for path in parent.iterdir() if path.name.isdecimal()), default=0)
        with suppress(FileExistsError):  # another evaluation got there first
            (folder := parent / str(highest + 1)).mkdir()
            return folder
