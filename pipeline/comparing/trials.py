"""A study's trials. They run in one run folder, so that they share the stages that they have in common."""

import json
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ...schema.errors import InputError
from ...schema.storage.run_folder import RunFolder
from ..job import Job, NoListsError
from .study import Study


@dataclass(frozen=True)
class Trial:
    """One variant with one seed."""

    variant: str
    job: Job
    run: RunFolder

    @cached_property
    def record(self) -> Path:
        """It exists once the training has finished."""
        return self.run.stages / "variants" / f"{self.job.fingerprint}.json"

    @property
    def evaluation(self) -> Path:
        return self.record.parent / json.loads(self.record.read_bytes())["evaluation"]

    @property
    def closeness(self) -> dict[str, list[float]]:
        return json.loads(self.record.read_bytes())["model"]["closeness"]

    def train(self) -> None:
        import keras
        from tfx.orchestration.local.local_dag_runner import LocalDagRunner

        from ...components.recorder import Recorder
        from ..dag import evaluated_stages, pipeline_of

        self.record.parent.mkdir(parents=True, exist_ok=True)
        *_, exporter, evaluator = stages = evaluated_stages(self.job)
        recorder = Recorder(
            evaluation=evaluator.outputs["evaluation"],
            model=exporter.outputs["model"],
            file=str(self.record),
            nonce=f"once:{uuid.uuid4()}",
        )
        LocalDagRunner().run(pipeline_of([*stages, recorder], self.job))
        keras.backend.clear_session()


def plan_trials(
    study: Study, corpus: Path, run: RunFolder, columns: Mapping[str, str] | None
) -> tuple[list[Trial], dict[str, str]]:
    """Checks every variant. Gives the trials, seed by seed, and why any variant is left out."""
    if run.versions():
        raise InputError(f"{run.name} serves a model. Give compare a folder of its own.")
    jobs, left_out, baselines = {}, {}, {variant.against for variant in study.variants}
    for variant in study.variants:
        try:
            jobs[variant.name] = Job.prepare(corpus, run, variant.config, columns)
        except NoListsError as error:
            if variant.name in baselines:
                raise
            left_out[variant.name] = str(error)
    trials = [
        Trial(name, job.with_seed(job.config.training.seed + seed), run)
        for seed in range(study.seeds)
        for name, job in jobs.items()
    ]
    return trials, left_out
