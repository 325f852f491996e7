"""Reports training steps through a logger, for whoever shows them."""

import logging

import keras

PROGRESS_LOGGER = "misheard.steps"


class StepReporter(keras.callbacks.Callback):
    def __init__(self, steps_done: int, steps: int) -> None:
        super().__init__()
        self._done, self._steps = steps_done, steps
        self._logger = logging.getLogger(PROGRESS_LOGGER)

    def on_train_batch_end(self, batch: int, logs: dict | None = None) -> None:
        self._done += 1
        self._logger.debug("step %d of %d", self._done, self._steps)

    def on_epoch_end(self, epoch: int, logs: dict | None = None) -> None:
        logging.getLogger(__name__).info("epoch %d: %s", epoch + 1, logs)
