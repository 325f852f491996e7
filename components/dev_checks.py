"""All that the dev split is used for: when to stop, which epoch to keep, and how sure to sound."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from scipy import optimize, special

from ..models.task_model import TaskModel
from ..schema.run_folder import write_json

# Dev can be small enough to hold no error, which on its own would drive every confidence to 1.
_PRIOR_TEMPERATURE, _PRIOR_WEIGHT = 1.5, 5.0


@dataclass
class Standing:
    epochs_run: int = 0
    best_epoch: int = 0
    best_error: float = float("inf")
    temperature: float = _PRIOR_TEMPERATURE


class DevChecks(keras.callbacks.Callback):
    """Early stopping whose state is on disk, with a checkpoint, so that a killed training carries on."""

    def __init__(self, task: TaskModel, dev: tf.data.Dataset, folder: Path, patience: int) -> None:
        super().__init__()
        self._dev, self._folder, self._patience = dev, folder, patience
        self._infer = tf.function(task, input_signature=[dev.element_spec])
        self._state = folder / "standing.json"
        self.standing = Standing(**json.loads(self._state.read_text())) if self._state.exists() else Standing()

    @property
    def out_of_patience(self) -> bool:
        return self.standing.epochs_run - self.standing.best_epoch >= self._patience

    def weights_file(self, epoch: int) -> Path:
        return self._folder / f"{epoch}.weights.h5"

    def on_epoch_end(self, epoch: int, logs: dict) -> None:
        standing = self.standing
        error, temperature = self._measure()
        logs["dev_error"] = error
        standing.epochs_run = epoch + 1
        if error <= standing.best_error:
            standing.best_epoch, standing.best_error, standing.temperature = epoch + 1, error, temperature

        # The state is replaced only once the weights that it names are whole.
        self._folder.mkdir(parents=True, exist_ok=True)
        self.model.save_weights(self.weights_file(standing.epochs_run))
        write_json(self._state, asdict(standing))
        wanted = {self.weights_file(standing.epochs_run), self.weights_file(standing.best_epoch)}
        for file in set(self._folder.glob("*.weights.h5")) - wanted:
            file.unlink()
        self.model.stop_training = self.out_of_patience

    def _measure(self) -> tuple[float, float]:
        """The error counts a wrong intent and a wrongly tagged text alike."""
        errors, scores, pairs = [], [], []
        for batch in self._dev:
            logits = self._infer(batch)
            tags = batch["tags"].numpy()
            wrong_tags = ((np.argmax(logits["tags"], axis=2) != tags) & (tags >= 0)).any(axis=1)
            errors += [np.argmax(logits["intent"], axis=1) != batch["intent"].numpy(), wrong_tags]
            scores.append(logits["pairs"].numpy())
            pairs.append(batch["pair"].numpy())
        return float(np.concatenate(errors).mean()), fit_temperature(np.concatenate(scores), np.concatenate(pairs))


def fit_temperature(logits: np.ndarray, labels: np.ndarray) -> float:
    """The divisor of the logits that makes the labels likeliest. A negative label, unseen in train, is left out."""
    known = np.flatnonzero(labels >= 0)

    def loss(log_temperature: float) -> float:
        likelihood = special.log_softmax(logits / np.exp(log_temperature), axis=1)[known, labels[known]].sum()
        return _PRIOR_WEIGHT * (log_temperature - np.log(_PRIOR_TEMPERATURE)) ** 2 - likelihood

    return float(np.exp(optimize.minimize_scalar(loss, bounds=(-2, 3), method="bounded").x))
