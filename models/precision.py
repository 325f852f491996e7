"""The arithmetic that suits this machine: bfloat16 where the hardware computes it itself, and otherwise float32."""

from pathlib import Path

import keras
import tensorflow as tf

from ..schema.settings import KINDS


def training_precision() -> str:
    if gpus := tf.config.list_physical_devices("GPU"):
        details = map(tf.config.experimental.get_device_details, gpus)
        native = all(gpu.get("compute_capability", (0,))[0] >= 8 for gpu in details)
    else:
        native = _processor_has_bfloat16()
    return "mixed_bfloat16" if native else "float32"


def serving_precision(kind: str) -> str:
    """Keras cannot make a recurrent layer with bfloat16 weights, and the other small encoders would gain nothing."""
    return "bfloat16" if KINDS[kind].checkpoint and _processor_has_bfloat16() else "float32"


def as_constants(model: keras.Model) -> list[tuple[keras.Variable, tf.Tensor]]:
    """For a `keras.StatelessScope`. The matmul library lays a constant out once, and a variable at every request.

    Tables stay variables, which load faster. So do large float32 kernels, whose best layout changes with the batch.
    """
    small = (weight for weight in model.trainable_weights if weight.dtype == "bfloat16" or weight.ndim == 1)
    with tf.init_scope():
        values = [(weight, weight.numpy()) for weight in small]
    return [(weight, tf.constant(value)) for weight, value in values]


def _processor_has_bfloat16() -> bool:
    return not {"avx512_bf16", "amx_bf16"}.isdisjoint(Path("/proc/cpuinfo").read_text().split())
