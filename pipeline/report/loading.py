"""`misheard.load_run`, for notebooks."""

from pathlib import Path

from ...schema.errors import InputError
from ...schema.storage.run_folder import RunFolder
from ...schema.storage.stored_json import read_object
from ..evaluating.folder import EvaluationFolder
from ..last_training import LastTraining
from .evaluation import Evaluation


def load_run(path: Path | str) -> Evaluation:
    """The evaluation of a run folder's last training, or the one in a folder that `misheard evaluate` wrote."""
    folder = EvaluationFolder(Path(path))
    if not folder.result.exists():
        return evaluation_of(LastTraining.of(RunFolder(path)))
    result = read_object(folder.result)
    if "slices" not in result:
        raise InputError(
            f"{path} is about unlabelled logs, which TFMA cannot score. Its figures are in {folder.result}"
        )
    return Evaluation(folder.tfma, result["slices"], result["language"])


def evaluation_of(training: LastTraining) -> Evaluation:
    return Evaluation(training.evaluation, training.result["slices"], training.result["model"]["language"])
