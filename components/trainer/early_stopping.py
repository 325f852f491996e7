"""Checks on dev after each epoch: when to stop, and which epoch to keep."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import keras
import numpy as np

from ...schema.storage.atomic_writes import write_json


@dataclass
class Standing:
    epochs_run: int = 0
    best_epoch: int = 0
    best_error: float = float("inf")


class DevChecks(keras.callbacks.Callback):
    """Early stopping whose state is on disk, with a checkpoint, so that a killed training carries on.

    The learning rate falls to the end, so a later epoch is taken unless dev shows it to be worse by a standard error.
    """

    def __init__(self, errors: Callable[[], np.ndarray], folder: Path, patience: int) -> None:
        super().__init__()
        self._errors, self._folder, self._patience = errors, folder, patience
        self._state = folder / "standing.json"
        self.standing = Standing(**json.loads(self._state.read_text())) if self._state.exists() else Standing()

    @property
    def out_of_patience(self) -> bool:
        return self.standing.epochs_run - self.standing.best_epoch >= self._patience

    def weights_file(self, epoch: int) -> Path:
        return self._folder / f"{epoch}.weights.h5"

    def on_epoch_end(self, epoch: int, logs: dict) -> None:
        standing = self.standing
        errors = self._errors()
        logs["dev_error"] = error = float(np.mean(errors))
        standing.epochs_run = epoch + 1
        if error <= standing.best_error + np.std(errors) / np.sqrt(len(errors)):
            standing.best_epoch, standing.best_error = epoch + 1, min(error, standing.best_error)

        # The state is replaced only once the weights that it names are whole.
        self._folder.mkdir(parents=True, exist_ok=True)
        self.model.save_weights(self.weights_file(standing.epochs_run))
        write_json(self._state, asdict(standing))
        wanted = {self.weights_file(standing.epochs_run), self.weights_file(standing.best_epoch)}
        for file in set(self._folder.glob("*.weights.h5")) - wanted:
            file.unlink()
        self.model.stop_training = self.out_of_patience
