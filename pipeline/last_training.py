"""What a run folder still holds of its last training, pushed or refused."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..schema.corpus.splits import SPLITS
from ..schema.errors import InputError
from ..schema.features import TRANSCRIPT
from ..schema.storage.run_folder import RunFolder
from ..schema.storage.stage_outputs import StageOutputs
from ..schema.storage.stored_json import read_object


@dataclass(frozen=True)
class LastTraining:
    run: RunFolder
    result: dict[str, Any]

    @classmethod
    def of(cls, run: RunFolder) -> "LastTraining":
        if not run.result.exists():
            raise InputError(f"{run.name} holds no finished training. Start one: misheard train CORPUS --out RUN")
        training = cls(run, read_object(run.result, "evaluation", "model", "slices"))
        if not training.evaluation.is_dir():
            raise InputError(f"{training.evaluation} was deleted. Make a new evaluation: misheard evaluate RUN CORPUS")
        return training

    @property
    def evaluation(self) -> Path:
        return self.run.path / self.result["evaluation"]

    def transcripts(self) -> dict[str, list[str]]:
        """By split, from the examples that TFX's metadata names as the evaluation's input. Empty if they are gone."""
        inputs = StageOutputs(self.run).inputs_of(self.evaluation)
        examples = next((folder for folder in inputs if any(folder.glob("Split-*"))), None)
        return {split: _transcripts(examples / f"Split-{split}") for split in SPLITS} if examples else {}


def _transcripts(split_dir: Path) -> list[str]:
    import tensorflow as tf

    from ..components.example_files import records

    batches = records([f"{split_dir}/*"]).batch(4096)
    feature = {TRANSCRIPT: tf.io.FixedLenFeature([], tf.string)}
    return [text.decode() for batch in batches for text in tf.io.parse_example(batch, feature)[TRANSCRIPT].numpy()]
