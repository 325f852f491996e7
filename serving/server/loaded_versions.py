"""The newest versions of a run folder, kept loaded as they come and go."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...resolution.resolver import Resolver
from ...schema.errors import InputError
from ...schema.serving_contract import LOADED_VERSIONS
from ...schema.storage.model_card import ModelCard
from ...schema.storage.run_folder import RunFolder
from ..runtime.c_api import Session
from ..runtime.load_check import checked_session


@dataclass(frozen=True)
class LoadedModel:
    version: int
    session: Session
    card: ModelCard
    resolver: Resolver


class LoadedVersions:
    """One thread refreshes while others read. The two dicts are replaced, never changed, so readers need no lock."""

    def __init__(self, run: RunFolder, report: Callable[[str], None]) -> None:
        self.models: dict[int, LoadedModel] = {}
        self.faults: dict[int, str] = {}  # for every version tried, "" if it loaded
        self._run, self._report = run, report
        self._tried: dict[int, object] = {}

    def refresh(self) -> None:
        """A version is dropped only once another is ready. Requests in flight keep theirs until they end."""
        newest = max(self.models, default=None)
        wanted = self._run.versions()[-LOADED_VERSIONS:]
        for version in reversed(wanted):
            self._load_if_changed(version)
            if kept := {number: model for number, model in self.models.items() if number in wanted}:
                self.models = kept
        self._tried = {version: stamp for version, stamp in self._tried.items() if version in wanted}
        if max(self.models, default=None) != newest:
            self._report(f"serving version {max(self.models)}")

    def _load_if_changed(self, version: int) -> None:
        folder, fault = self._run.serving / str(version), ""
        if (stamp := _stamp(folder)) == self._tried.get(version):
            return
        self._tried[version] = stamp
        try:
            model = LoadedModel(version, checked_session(folder), ModelCard.read(folder), Resolver.read(folder))
            self.models = self.models | {version: model}
        except Exception as error:  # whatever is wrong with one version, the others are still served
            fault = str(error) if isinstance(error, InputError) else f"{folder} does not load: {error!r}"
            self._report(fault)
        self.faults = self.faults | {version: fault}


def _stamp(folder: Path) -> list[tuple[Path, int, int]]:
    """A folder that is being copied in by hand fails to load at first, and is tried again when this changes."""
    stats = {path: path.lstat() for path in folder.rglob("*")}
    return sorted((path, stat.st_size, stat.st_mtime_ns) for path, stat in stats.items())
