"""A training that diverges stops, whichever stage it is."""

from types import SimpleNamespace

import keras
import numpy as np
import pytest
import tensorflow as tf

from misheard.components.trainer.fitting import TrainingData, fitted
from misheard.schema.settings import Schedule


class Distance(keras.Model):
    """The gradient is NaN where the weight is on the target, though the loss is 0."""

    def __init__(self):
        super().__init__()
        self.weight, self.built = self.add_weight((), "zeros"), True

    def call(self, batch):
        self.add_loss(tf.sqrt(tf.reduce_sum((self.weight - batch["target"]) ** 2)))
        return batch["target"]


@pytest.mark.parametrize(
    ("targets", "dev_error", "cause"),
    [
        ([1, 1, np.nan, 1], 0, "the loss is nan at step 3"),
        ([1, np.inf, 1, 1], 0, "the loss is inf at step 2"),
        ([1, 1, 1, 1], np.nan, "not finite after epoch 1"),
        ([0], 0, "not finite after epoch 1"),
    ],
)
def test_it_stops_with_the_setting_to_change_and_keeps_no_checkpoint(tmp_path, targets, dev_error, cause):
    rows = tf.data.Dataset.from_tensor_slices({"target": np.float32(targets)})
    data = TrainingData(len(targets), rows.repeat().batch, lambda: np.array([dev_error]))
    args = SimpleNamespace(model_run_dir=str(tmp_path / "a/b/1"), train_files=[], base_model=None, custom_config={})
    schedule = Schedule(epochs=2, min_steps=0, batch_size=1, learning_rate=0.5)
    with (
        pytest.raises(FloatingPointError, match=rf"diverged: .*{cause}\. Lower pretraining\.learning_rate, now 0\.5"),
        fitted(Distance(), data, schedule, "pretraining", args),
    ):
        pass
    assert not list(tmp_path.rglob("*.h5"))
