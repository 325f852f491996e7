"""Keeps a run folder for a run that is made of several processes, in the gaps when none of them holds its lock.

A claim lapses by itself, so a run that is terminated leaves nothing to clear.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from ..schema.errors import InputError
from ..schema.storage.atomic_writes import write_json
from ..schema.storage.run_folder import RunFolder
from ..schema.storage.stored_json import read_object

GAP_MINUTES = 15


def require_free(run: RunFolder, owner: str = "") -> None:
    """Call with the lock held. A lapsed claim is removed, which is how its run learns that it lost the folder."""
    holder, until = _read(run)
    if holder != owner:
        if (seconds := until - time.time()) > 0:
            raise InputError(
                f"{run.name} is busy: Kubeflow run {holder} is working in it. "
                f"If that run was stopped, the folder is free in {seconds // 60 + 1:.0f} min."
            )
        run.claim.unlink(missing_ok=True)


def keep(run: RunFolder, owner: str, minutes: float = GAP_MINUTES) -> None:
    write_json(run.claim, {"owner": owner, "until": time.time() + 60 * minutes})


@contextmanager
def continued(run: RunFolder, owner: str, last: bool = False) -> Iterator[None]:
    """One more process of the run. A failure frees the folder, and a retry can go on if nothing else has used it."""
    with run.locked():
        if _read(run)[0] != owner:
            raise InputError(f"another run has used {run.name} since this one's last stage. Start a new run.")
        keep(run, owner)
        minutes = 0
        try:
            yield
            minutes = 0 if last else GAP_MINUTES
        finally:
            keep(run, owner, minutes)


def _read(run: RunFolder) -> tuple[str, float]:
    if not run.claim.exists():
        return "", 0
    claim = read_object(run.claim, "owner", "until")
    return claim["owner"], claim["until"]
