"""Trains on this machine, with LocalDagRunner."""

import sys
from collections.abc import Mapping
from pathlib import Path

from rich.console import Console

from ..pipeline import exit_status
from ..pipeline.config import Config
from ..pipeline.job import Job
from ..schema.corpus.splits import SPLITS
from ..schema.errors import StageError
from ..schema.storage.run_folder import REPORT_FILE, RunFolder
from ..schema.storage.stored_json import read_object
from .summary import print_result
from .terminal import plain_console, stage_shown, stages_shown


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
            with stages_shown(run.log):
                from tfx.orchestration.local.local_dag_runner import LocalDagRunner

                from ..pipeline.dag import pipeline_for

                LocalDagRunner().run(pipeline_for(job))
        result, report = read_object(run.result), _report(run, messages)
    print_result(plain_console(), result, run.name, report)
    return exit_status.OK if result["verdict"]["passed"] else exit_status.REFUSED


def _report(run: RunFolder, messages: Console) -> Path | None:
    """The verdict stands without it, so a failure is told and changes no exit status."""
    report = Path(run.name) / REPORT_FILE
    if not (report.exists() and report.stat().st_mtime_ns >= run.result.stat().st_mtime_ns):
        try:
            with stage_shown("Report", run.log):
                from ..pipeline.report.training import write_report

                write_report(run)
        except StageError as failure:
            messages.print(f"misheard: {failure}")
            return None
    return report


def _already_served(job: Job) -> bool:
    if not job.run.result.exists():
        return False
    result = read_object(job.run.result, "inputs_fingerprint", "model")
    return result["inputs_fingerprint"] == job.fingerprint and result["model"]["model_id"] == job.run.served_model_id()
