"""The versions that the gate holds a candidate to: the served one, and earlier ones that it has not matched."""

from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ..errors import InputError
from .atomic_writes import write_json
from .model_card import TRAINED_ROWS_FILE, ModelCard
from .model_graph import require_self_contained
from .run_folder import RunFolder
from .stored_json import read_object

GATE_RECORD_FILE = "assets.extra/gate.json"
_MOST_EARLIER = 3  # each takes as long to evaluate as the candidate


@dataclass(frozen=True)
class GateRecord:
    """Stored with each pushed version, so that a rollback brings back the record that goes with it."""

    still_ahead: list[int]  # versions
    # The earlier versions' labels that this one lacks on purpose, each to its new name or to None.
    label_changes: dict[str, str | None] = field(default_factory=dict)
    inputs_fingerprint: str = ""

    def write(self, model_dir: Path) -> None:
        write_json(model_dir / GATE_RECORD_FILE, asdict(self))

    @classmethod
    def read(cls, model_dir: Path) -> "GateRecord | None":
        """misheard 0.1.0 wrote none."""
        if not (file := model_dir / GATE_RECORD_FILE).exists():
            return None
        stored = read_object(file, *cls.__dataclass_fields__)
        return cls(**{name: stored[name] for name in cls.__dataclass_fields__})


def earlier_baselines(run: RunFolder, since_version: int = 1) -> list[int]:
    """Those that are still there to be run. With no record to go by, the first and a few after it stand for all."""
    if (served := run.served()) is None:
        return []
    record = GateRecord.read(served)
    versions = [it for it in run.versions()[:-1] if it >= since_version and (not record or it in record.still_ahead)]
    versions = [version for version in versions if _is_whole(run.serving / str(version))]
    count = min(len(versions), _MOST_EARLIER)
    return [versions[place * len(versions) // count] for place in range(count)]


def withdrawn_as(run: RunFolder, model_id: str, inputs_fingerprint: str) -> int | None:
    """The version under which this model, or one made from the very same inputs, was rolled back."""
    for folder in run.withdrawn_versions():
        with suppress(InputError, OSError):  # it may have been rolled back for being damaged
            record, card = GateRecord.read(folder), ModelCard.read(folder)
            if card.model_id == model_id or (record and record.inputs_fingerprint == inputs_fingerprint):
                return int(folder.name)
    return None


def _is_whole(model_dir: Path) -> bool:
    try:
        ModelCard.read(model_dir)
        require_self_contained(model_dir)
    except (InputError, OSError):
        return False
    return (model_dir / TRAINED_ROWS_FILE).exists() and any(model_dir.glob("variables/*.data-*"))
