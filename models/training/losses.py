"""The losses of both papers. They know nothing of encoders, and each function gives a value a row."""

from collections.abc import Sequence
from typing import Any

import keras
from keras import ops

Tensor = Any
_LEAST_Q = 1e-7


def adversarial_loss(
    transcript_loss: Tensor, asr_loss: Tensor, divergence: Tensor, alpha: float, gamma: Tensor
) -> Tensor:
    """J = beta (L_trans + gamma L_asr) + alpha KL, with beta = (1 - alpha) / (1 + gamma)."""
    return (1 - alpha) / (1 + gamma) * (transcript_loss + gamma * asr_loss) + alpha * divergence


def divergence(transcript_logits: Tensor, asr_logits: Tensor) -> Tensor:
    """KL(trans || asr) over the last axis. The transcript teaches, and is not pulled towards the mishearing."""
    teacher = ops.log_softmax(ops.stop_gradient(transcript_logits))
    return ops.sum(ops.exp(teacher) * (teacher - ops.log_softmax(asr_logits)), axis=-1)


def q_loss(labels: Tensor, logits: Tensor, q: Tensor = 0.0, smoothing: float = 0.0) -> Tensor:
    """(1 - p^q) / q, which at q = 0 is cross-entropy. `q` is a number, or one a row. A negative label gives no loss."""
    classes, losses = logits.shape[-1], -ops.log_softmax(logits)
    if not isinstance(q, float | int) or q:
        q = ops.reshape(ops.maximum(ops.cast(q, losses.dtype), _LEAST_Q), (-1, *[1] * (len(logits.shape) - 1)))
        losses = -ops.expm1(-q * losses) / q  # 1 - p^q itself would cancel to nothing as q shrinks
    targets = ops.one_hot(ops.maximum(labels, 0), classes) * (1 - smoothing) + smoothing / classes
    return ops.where(labels >= 0, ops.sum(targets * losses, axis=-1), 0.0)


def q_for(confidence: Tensor, q: float, adaptive: bool) -> Tensor:
    """Adaptive, it is (1 - confidence)^q: the more doubtful a hypothesis, the less its label is trusted."""
    return ops.power(1 - known_or_one(confidence), q) if adaptive and q else q


def known_or_one(confidence: Tensor) -> Tensor:
    """Negative or NaN is unknown."""
    return ops.where(confidence >= 0, confidence, 1.0)


def confusion_loss(first_layers: Sequence[Tensor], second_layers: Sequence[Tensor]) -> Tensor:
    """The cosine distance between the vectors of two confused words, summed over layers (Huang and Chen)."""
    return sum(1 - cosine(first, second) for first, second in zip(first_layers, second_layers, strict=True))


def cosine(first: Tensor, second: Tensor) -> Tensor:
    squares = ops.sum(first * first, axis=-1) * ops.sum(second * second, axis=-1)
    return ops.sum(first * second, axis=-1) * ops.rsqrt(squares + 1e-12)


@keras.saving.register_keras_serializable(package="misheard")
class QLoss(keras.losses.Loss):
    """For whole-number labels and logits."""

    def __init__(self, q: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.q = q

    def call(self, y_true: Tensor, y_pred: Tensor) -> Tensor:
        return q_loss(ops.reshape(ops.cast(y_true, "int32"), ops.shape(y_pred)[:-1]), y_pred, self.q)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"q": self.q}


@keras.saving.register_keras_serializable(package="misheard")
class AdversarialLoss(keras.losses.Loss):
    """`y_pred` is [batch, 2, classes]: logits for the transcript, then for the hypothesis.

    `y_true` is [batch] of labels, or [batch, 2] of a label and the hypothesis's confidence. `gamma` is a number or
    "confidence". With `q`, the hypothesis has Q-loss in place of cross-entropy.
    """

    def __init__(
        self, alpha: float = 0.3, gamma: float | str = 1.0, q: float = 0.0, adaptive_q: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        if not 0 <= alpha < 1 or not 0 <= q <= 1 or (isinstance(gamma, str) and gamma != "confidence"):
            raise ValueError('alpha is from 0 to under 1, q from 0 to 1, and gamma a number or "confidence"')
        if adaptive_q and not q:
            raise ValueError("adaptive_q needs a q above 0")
        self.alpha, self.gamma, self.q, self.adaptive_q = alpha, gamma, q, adaptive_q

    def call(self, y_true: Tensor, y_pred: Tensor) -> Tensor:
        columns = y_true if len(y_true.shape) == 2 else y_true[:, None]
        if (self.gamma == "confidence" or self.adaptive_q) and columns.shape[1] != 2:
            raise ValueError("this loss needs confidences: give y_true as [batch, 2], a label and a confidence a row")
        labels, confidence = ops.cast(columns[:, 0], "int32"), columns[:, -1]
        said, heard = y_pred[:, 0], y_pred[:, 1]
        asr_loss = q_loss(labels, heard, q_for(confidence, self.q, self.adaptive_q))
        gamma = known_or_one(confidence) if self.gamma == "confidence" else self.gamma
        return adversarial_loss(q_loss(labels, said), asr_loss, divergence(said, heard), self.alpha, gamma)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {name: getattr(self, name) for name in ("alpha", "gamma", "q", "adaptive_q")}
