"""The optimiser for fine-tuning, and its schedule."""

from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

_HIGH_RATE_FACTOR = 10
_WARM_UP_SHARE = 0.1
_MAX_DENSE_ROWS = 10_000


class FineTuningAdam(keras.optimizers.Adam):
    """Adam as one fused op a variable, with a higher rate for some. Of a table, only the rows that were read move."""

    def __init__(self, peak_rate: float, steps: int, high_rate: Sequence[keras.Variable]) -> None:
        warm_up = max(1, int(steps * _WARM_UP_SHARE))
        schedule = keras.optimizers.schedules.CosineDecay(
            0.0, max(1, steps - warm_up), warmup_target=peak_rate, warmup_steps=warm_up
        )
        super().__init__(schedule, epsilon=1e-8)
        self._high_rate_keys = frozenset(self._var_key(variable) for variable in high_rate)

    def update_step(self, gradient: Any, variable: Any, learning_rate: Any) -> None:
        index = self._get_variable_index(variable)
        step = tf.cast(self.iterations + 1, tf.float32)
        handles = variable.handle, self._momentums[index].handle, self._velocities[index].handle
        powers = self.beta_1**step, self.beta_2**step
        rate = learning_rate * (_HIGH_RATE_FACTOR if self._var_key(variable) in self._high_rate_keys else 1)
        if isinstance(gradient, tf.IndexedSlices) and variable.shape[0] > _MAX_DENSE_ROWS:
            self._update_rows(gradient, handles, rate * tf.sqrt(1 - powers[1]) / (1 - powers[0]))
            return
        tf.raw_ops.ResourceApplyAdam(
            var=handles[0],
            m=handles[1],
            v=handles[2],
            beta1_power=powers[0],
            beta2_power=powers[1],
            lr=rate,
            beta1=self.beta_1,
            beta2=self.beta_2,
            epsilon=self.epsilon,
            grad=tf.convert_to_tensor(gradient),
        )

    def _update_rows(self, gradient: tf.IndexedSlices, handles: tuple, rate: tf.Tensor) -> None:
        rows, place = tf.unique(gradient.indices)
        summed = tf.math.unsorted_segment_sum(gradient.values, place, tf.size(rows))
        moments = []
        for handle, beta, new in zip(handles[1:], (self.beta_1, self.beta_2), (summed, summed**2), strict=True):
            moments.append(
                beta * tf.raw_ops.ResourceGather(resource=handle, indices=rows, dtype=new.dtype) + (1 - beta) * new
            )
            tf.raw_ops.ResourceScatterUpdate(resource=handle, indices=rows, updates=moments[-1])
        change = rate * moments[0] / (tf.sqrt(moments[1]) + self.epsilon)
        tf.raw_ops.ResourceScatterSub(resource=handles[0], indices=rows, updates=change)
