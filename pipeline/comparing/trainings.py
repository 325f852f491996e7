"""Trains a study's variants in one run folder, so that they share the stages that they have in common."""

import json
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console

from ...cli.terminal import stages_shown
from ...schema.errors import InputError
from ...schema.storage.run_folder import RunFolder
from ..job import Job, NoListsError
from .study import Study


@dataclass(frozen=True)
class Trained:
    evaluation: Path
    closeness: dict[str, list[float]]


def train_variants(
    study: Study, corpus: Path, run: RunFolder, columns: Mapping[str, str] | None, messages: Console
) -> dict[str, list[Trained]]:
    """By variant, one for each seed. Every variant is checked before any is trained."""
    if run.versions():
        raise InputError(f"{run.name} serves a model. Give compare a folder of its own.")
    jobs, baselines = {}, {variant.against for variant in study.variants}
    for variant in study.variants:
        try:
            jobs[variant.name] = Job.prepare(corpus, run, variant.config, columns)
        except NoListsError as error:
            if variant.name in baselines:
                raise
            messages.print(f"{variant.name} is left out: {error}")
    trained: dict[str, list[Trained]] = {name: [] for name in jobs}
    for seed in range(study.seeds):
        for name, first in jobs.items():
            job = first.with_seed(first.config.training.seed + seed)
            record = run.stages / "variants" / f"{job.fingerprint}.json"
            messages.print(f"{name}, seed {job.config.training.seed}{': reused' if record.exists() else ''}")
            if not record.exists():
                record.parent.mkdir(parents=True, exist_ok=True)
                with stages_shown(run.log):
                    _run(job, record)
            fields = json.loads(record.read_bytes())
            trained[name].append(Trained(record.parent / fields["evaluation"], fields["model"]["closeness"]))
    return trained


def _run(job: Job, record: Path) -> None:
    import keras
    from tfx.orchestration.local.local_dag_runner import LocalDagRunner

    from ...components.recorder import Recorder
    from ..dag import evaluated_stages, pipeline_of

    *_, exporter, evaluator = stages = evaluated_stages(job)
    recorder = Recorder(
        evaluation=evaluator.outputs["evaluation"],
        model=exporter.outputs["model"],
        file=str(record),
        nonce=f"once:{uuid.uuid4()}",
    )
    LocalDagRunner().run(pipeline_of([*stages, recorder], job))
    keras.backend.clear_session()
