"""Trains on this machine, with LocalDagRunner."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..schema.run_folder import RunFolder
from ..schema.splits import SPLITS
from . import exit_status
from .config import Config
from .job import Job
from .summary import print_result
from .terminal import StageError, plain_console, stages_shown


def train(corpus: Path, run: RunFolder, config: Config, columns: Mapping[str, str] | None = None) -> int:
    """Shows progress on standard error and the result on standard output, and returns the exit status."""
    messages = plain_console(sys.stderr)
    run.create()
    with run.locked():
        job = Job.prepare(corpus, run, config, columns)
        sizes = ", ".join(f"{job.corpus.rows[split]:,} {split}" for split in SPLITS)
        messages.print(f"{corpus}: {sizes}; ASR releases: {', '.join(sorted(job.corpus.releases)) or 'none'}")
        for note in job.corpus.notes:
            messages.print(note)

        if _already_served(job):
            messages.print("The corpus and the config are those of the served model: every stage is reused.")
        else:
            try:
                with stages_shown(run.log):
                    _run_pipeline(job)
            except StageError as failure:
                messages.print(f"misheard: {failure}")
                return exit_status.FAILED
        result = _read_result(run)
    print_result(plain_console(), result, run.name)
    return exit_status.OK if result["verdict"]["passed"] else exit_status.REFUSED


def _run_pipeline(job: Job) -> None:
    from tfx.orchestration.local.local_dag_runner import LocalDagRunner

    from .dag import pipeline_for

    LocalDagRunner().run(pipeline_for(job))


def _read_result(run: RunFolder) -> dict[str, Any]:
    return json.loads(run.result.read_bytes())


def _already_served(job: Job) -> bool:
    if not job.run.result.exists():
        return False
    result = _read_result(job.run)
    return result["inputs_fingerprint"] == job.fingerprint and result["model"]["model_id"] == job.run.served_model_id()
