"""Checks on dev after each epoch: when to stop, and which epoch to keep."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import keras

from ..schema.run_folder import write_json


@dataclass
class Standing:
    epochs_run: int = 0
    best_epoch: int = 0
    best_error: float = float("inf")


class DevChecks(keras.callbacks.Callback):
    """Early stopping whose state is on disk, with a checkpoint, so that a killed training carries on."""

    def __init__(self, error: Callable[[], float], folder: Path, patience: int) -> None:
        super().__init__()
        self._error, self._folder, self._patience = error, folder, patience
        self._state = folder / "standing.json"
        self.standing = Standing(**json.loads(self._state.read_text())) if self._state.exists() else Standing()

    @property
    def out_of_patience(self) -> bool:
        return self.standing.epochs_run - self.standing.best_epoch >= self._patience

    def weights_file(self, epoch: int) -> Path:
        return self._folder / f"{epoch}.weights.h5"

    def on_epoch_end(self, epoch: int, logs: dict) -> None:
        standing = self.standing
        error = self._error()
        logs["dev_error"] = error
        standing.epochs_run = epoch + 1
        if error <= standing.best_error:
            standing.best_epoch, standing.best_error = epoch + 1, error

        # The state is replaced only once the weights that it names are whole.
        self._folder.mkdir(parents=True, exist_ok=True)
        self.model.save_weights(self.weights_file(standing.epochs_run))
        write_json(self._state, asdict(standing))
        wanted = {self.weights_file(standing.epochs_run), self.weights_file(standing.best_epoch)}
        for file in set(self._folder.glob("*.weights.h5")) - wanted:
            file.unlink()
        self.model.stop_training = self.out_of_patience
