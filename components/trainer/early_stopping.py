"""Checks on dev after each epoch: when to stop, and which epoch to keep."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import keras
import numpy as np

from ...schema.storage.atomic_writes import write_json


@dataclass
class EarlyStoppingState:
    epochs_run: int = 0
    best_epoch: int = 0
    best_error: float = float("inf")


class ResumableEarlyStopping(keras.callbacks.Callback):
    """Keras's own holds its state and the best weights in memory, so a killed training would lose them.

    The learning rate falls to the end, so a later epoch is taken unless dev shows it to be worse by a standard error.
    """

    def __init__(self, errors: Callable[[], np.ndarray], folder: Path, patience: int) -> None:
        super().__init__()
        self._errors, self._folder, self._patience, self._file = errors, folder, patience, folder / "state.json"
        self.state = EarlyStoppingState(**json.loads(self._file.read_text()) if self._file.exists() else {})

    @property
    def out_of_patience(self) -> bool:
        return self.state.epochs_run - self.state.best_epoch >= self._patience

    def weights_file(self, epoch: int) -> Path:
        return self._folder / f"{epoch}.weights.h5"

    def on_epoch_end(self, epoch: int, logs: dict) -> None:
        state, errors = self.state, self._errors()
        logs["dev_error"] = error = float(np.mean(errors))
        if not (np.isfinite(error) and all(np.isfinite(weights).all() for weights in self.model.get_weights())):
            raise FloatingPointError(f"the model's weights or outputs are not finite after epoch {epoch + 1}")
        state.epochs_run = epoch + 1
        if error <= state.best_error + np.std(errors) / np.sqrt(len(errors)):
            state.best_epoch, state.best_error = epoch + 1, min(error, state.best_error)

        # The state is replaced only once the weights that it names are whole.
        self._folder.mkdir(parents=True, exist_ok=True)
        self.model.save_weights(self.weights_file(state.epochs_run))
        write_json(self._file, asdict(state))
        wanted = {self.weights_file(state.epochs_run), self.weights_file(state.best_epoch)}
        for file in set(self._folder.glob("*.weights.h5")) - wanted:
            file.unlink()
        self.model.stop_training = self.out_of_patience
