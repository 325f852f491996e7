"""Which of the rows offered for evaluation the served model was trained on."""

import csv
from collections.abc import Sequence
from contextlib import suppress
from copy import replace
from functools import cached_property

import numpy as np

from ...schema.corpus.splits import TRAIN
from ...schema.corpus.utterance import Utterance
from ...schema.errors import InputError
from ...schema.storage.model_card import TRAINED_ROWS_FILE
from ...schema.storage.run_folder import ERRORS_FILE
from ...schema.storage.trained_content import TRAINED_CONTENT_FILE, content_keys, is_trained
from ...schema.storage.trained_rows import TrainedRows
from ...serving.runtime.quiet import loading_quietly
from .job import EvaluationJob


class TrainingRows:
    def __init__(self, job: EvaluationJob) -> None:
        self._job, self._language = job, job.card.language
        self.by_id = TrainedRows((job.model_dir / TRAINED_ROWS_FILE).read_bytes(), self._language)

    @cached_property
    def _content(self) -> np.ndarray | None:
        """A model of version 0.1.0 holds only its rows' ids, but the stages may still have the rows themselves."""
        with suppress(OSError, ValueError, EOFError):
            return np.load(self._job.model_dir / TRAINED_CONTENT_FILE)
        for folder in self._job.run.stages.glob(f"ExampleGen/examples/*/Split-{TRAIN}"):
            with loading_quietly():
                from ...components.example_files import utterances

                rows = [row for row in utterances([f"{folder}/*"], -1) if row in self.by_id]
            if len(rows) >= self._job.card.training_rows:
                return content_keys(rows, self._language)
        return None

    def __contains__(self, row: Utterance) -> bool:
        return row in self.by_id or (self._content is not None and is_trained(row, self._content, self._language))

    def has_sentence(self, row: Utterance) -> bool:
        return replace(row, id=None) in self

    def require_known(self, rows: Sequence[Utterance]) -> None:
        """With ids alone to go by, a row that has none can be recognised only if the training rows had none either."""
        unnamed = [row for row in rows if row.id is None]
        if not unnamed or self._content is not None or any(row in self.by_id for row in unnamed):
            return
        with suppress(OSError), (self._job.run.path / ERRORS_FILE).open(encoding="utf-8-sig", newline="") as file:
            if {bool(error.get("id")) for error in csv.DictReader(file)} == {False}:
                return
        raise InputError(
            f"{self._job.corpus}: {len(unnamed):,} rows have no id, and version {self._job.model_dir.name} knows its "
            f"training rows only by their ids, now that {self._job.run.stages} no longer has them. Give each row its "
            "id (any new one, for a new row), or train again."
        )
