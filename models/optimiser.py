"""The optimiser, its schedule and the arithmetic precision for fine-tuning."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import keras
import tensorflow as tf

FRESH_RATE_FACTOR = 10
WARM_UP_SHARE = 0.1


class FineTuningAdam(keras.optimizers.Adam):
    """Adam as one fused op a variable, with a higher rate for the variables that were not pretrained."""

    def __init__(self, peak_rate: float, steps: int, fresh: Sequence[keras.Variable]) -> None:
        warm_up = max(1, int(steps * WARM_UP_SHARE))
        schedule = keras.optimizers.schedules.CosineDecay(
            0.0, max(1, steps - warm_up), warmup_target=peak_rate, warmup_steps=warm_up
        )
        super().__init__(schedule, epsilon=1e-8)
        self._fresh_keys = frozenset(self._var_key(variable) for variable in fresh)

    def update_step(self, gradient: Any, variable: Any, learning_rate: Any) -> None:
        index = self._get_variable_index(variable)
        step = tf.cast(self.iterations + 1, tf.float32)
        tf.raw_ops.ResourceApplyAdam(
            var=variable.handle,
            m=self._momentums[index].handle,
            v=self._velocities[index].handle,
            beta1_power=self.beta_1**step,
            beta2_power=self.beta_2**step,
            lr=learning_rate * (FRESH_RATE_FACTOR if self._var_key(variable) in self._fresh_keys else 1),
            beta1=self.beta_1,
            beta2=self.beta_2,
            epsilon=self.epsilon,
            grad=tf.convert_to_tensor(gradient),
        )


def training_precision() -> str:
    """Mixed precision where the hardware computes bfloat16 itself; elsewhere it is slower than float32."""
    if gpus := tf.config.list_physical_devices("GPU"):
        native = all(
            tf.config.experimental.get_device_details(gpu).get("compute_capability", (0,))[0] >= 8 for gpu in gpus
        )
    else:
        native = not {"avx512_bf16", "amx_bf16"}.isdisjoint(Path("/proc/cpuinfo").read_text().split())
    return "mixed_bfloat16" if native else "float32"
