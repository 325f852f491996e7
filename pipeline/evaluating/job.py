"""What `misheard evaluate` was asked, and what it concludes, for labelled rows and for logs alike."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ...evaluation.headline import Headline
from ...evaluation.outcomes import CANDIDATE, SERVED
from ...schema.errors import InputError, suggestion
from ...schema.storage.model_card import ModelCard
from ...schema.storage.run_folder import RunFolder
from .folder import EvaluationFolder


@dataclass(frozen=True)
class EvaluationJob:
    run: RunFolder
    model_dir: Path
    card: ModelCard
    corpus: Path
    columns: Mapping[str, str]
    releases: tuple[str, ...]  # the new and the old, or none
    out: Path | None

    @property
    def subject(self) -> str:
        return f"version {self.model_dir.name} of {self.run.path.name}, on {self.corpus.resolve().name}"

    def role_in(self, result: Mapping[str, Any]) -> str | None:
        """Under which name a training's result has this model's answers, if it has them."""
        return {result["served_model_id"]: SERVED, result["model"]["model_id"]: CANDIDATE}.get(self.card.model_id)

    def require_releases(self, present: Collection[str]) -> None:
        for release in self.releases:
            if release not in present:
                hint = suggestion(release, sorted(present))
                raise InputError(f'{self.corpus}: no row to evaluate was heard by a release "{release}". {hint}')


@dataclass(frozen=True)
class Conclusion:
    folder: EvaluationFolder
    headline: Headline
    remarks: list[str]
    figures: dict[str, Any]
    worse: bool  # the new release, significantly

    def to_json(self, job: EvaluationJob) -> dict[str, Any]:
        verdict = asdict(self.headline)
        return {
            "corpus": str(job.corpus),
            "version": int(job.model_dir.name),
            "model_id": job.card.model_id,
            "language": job.card.language,
            "report": str(self.folder.report),
            "advice": verdict.pop("advice"),
            "verdict": verdict | {"worse": self.worse},
            **self.figures,
        }
