"""What the stages have left in a run folder, as TFX's metadata records it.

TFX names an output's folder STAGE/OUTPUT/EXECUTION, under a root that may since have been moved or copied.
"""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from .run_folder import RunFolder

_TENSORBOARD_LOGS = "model_run"  # small, and of use in comparing trainings
_DISCARDED = ".discarded"
_CHECKPOINTS_NAME = re.compile("[0-9a-f]{16}")


class StageOutputs:
    def __init__(self, run: RunFolder) -> None:
        self._run = run
        self._inputs: dict[str, list[Path]] = defaultdict(list)  # by execution
        self._executions: dict[str, set[str]] = defaultdict(set)  # by stage, finished or not
        if run.metadata.exists():
            self._read()

    def _read(self) -> None:
        from ml_metadata import MetadataStore, proto

        connection = proto.ConnectionConfig()
        connection.sqlite.filename_uri = str(self._run.metadata)
        connection.sqlite.connection_mode = connection.sqlite.READONLY
        store = MetadataStore(connection)
        folders = {each.id: self._run.stages.joinpath(*Path(each.uri).parts[-3:]) for each in store.get_artifacts()}
        for event in store.get_events_by_artifact_ids(folders):
            if event.type == event.INPUT:
                self._inputs[str(event.execution_id)].append(folders[event.artifact_id])
        for node in store.get_contexts_by_type("node"):  # named PIPELINE.STAGE
            executions = store.get_executions_by_context(node.id)
            self._executions[node.name.rpartition(".")[2]] |= {str(execution.id) for execution in executions}

    def inputs_of(self, output: Path) -> list[Path]:
        return self._inputs[output.name]

    def prune(self, keep: Sequence[Path], last_stage: str) -> None:
        """Deletes what `last_stage` and the stages before it have left, but for `keep` and all it was made from.

        Each folder is renamed first, so a kill leaves none half deleted. TFX's cache passes over one that is gone.
        """
        if not all(output.name in self._executions[output.parents[1].name] for output in keep):
            return  # the pipeline has its metadata elsewhere
        # The comparisons of a study name evaluations of their own.
        needed = self._with_sources([*(output.name for output in keep), *self._executions["Recorder"]])
        ours = self._with_sources(self._executions[last_stage])
        for stage, executions in self._executions.items():
            if executions & ours:
                for folder in _folders_of(self._run.stages / stage, executions - needed):
                    _discard(folder)
        for folder in list(self._run.checkpoints.glob("*/")):  # of trainings that were given up
            if _CHECKPOINTS_NAME.fullmatch(folder.name.removesuffix(_DISCARDED)):
                _discard(folder)

    def _with_sources(self, executions: Iterable[str]) -> set[str]:
        found, waiting = set[str](), set(executions)
        while waiting:
            found |= waiting
            waiting = {source.name for execution in waiting for source in self._inputs[execution]} - found
        return found


def _folders_of(stage: Path, executions: set[str]) -> Iterator[Path]:
    for folder in [*stage.glob("*/*/"), *stage.glob(".system/executor_execution/*/")]:
        if folder.name.removesuffix(_DISCARDED) in executions and folder.parent.name != _TENSORBOARD_LOGS:
            yield folder


def _discard(folder: Path) -> None:
    if not folder.is_symlink():
        shutil.rmtree(folder.rename(folder.with_suffix(_DISCARDED)))
