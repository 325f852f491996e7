"""TFX's cache names its artifacts by whole paths, which go on pointing at where a run folder used to be."""

import os
import uuid
from pathlib import Path

from .atomic_writes import write_json
from .run_folder import RunFolder
from .stored_json import read_object

_FILE = "lineage.json"


def lineage_of(run: RunFolder) -> str:
    """A cache key. It stays the same only while each place that the stages have been in still holds these stages."""
    run.stages.mkdir(exist_ok=True)
    known = _read(run.stages)
    if not known or any(_read(Path(home)).get("id") != known["id"] for home in known["homes"]):
        known = {"id": uuid.uuid4().hex, "homes": []}
    if str(run.stages) not in known["homes"]:
        write_json(run.stages / _FILE, known | {"homes": [*known["homes"], str(run.stages)]})
    return known["id"]


def _read(stages: Path) -> dict:
    return read_object(stages / _FILE, "id", "homes") if os.access(stages / _FILE, os.R_OK) else {}
