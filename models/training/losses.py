"""The losses of both papers. They know nothing of encoders, and each function gives a value a row."""

from collections.abc import Sequence
from typing import Any

import keras
from keras import ops

from ..gathering import Tensor, Tensors

_MIN_Q = 1e-7


def divergence(transcript_logits: Tensor, asr_logits: Tensor) -> Tensor:
    """KL(trans || asr) over the last axis. The transcript teaches, and is not pulled towards the mishearing."""
    teacher = ops.log_softmax(ops.stop_gradient(transcript_logits))
    return ops.sum(ops.exp(teacher) * (teacher - ops.log_softmax(asr_logits)), axis=-1)


def q_loss(labels: Tensor, logits: Tensor, q: Tensor = 0.0, smoothing: float = 0.0) -> Tensor:
    """(1 - p^q) / q, which at q = 0 is cross-entropy. A negative label gives no loss.

    `q` is a number, or has the first axes of `labels`.
    """
    classes, losses = logits.shape[-1], -ops.log_softmax(logits)
    if not isinstance(q, float | int) or q:
        q = ops.maximum(ops.cast(q, losses.dtype), _MIN_Q)
        q = ops.expand_dims(q, tuple(range(len(q.shape), len(logits.shape))))
        losses = -ops.expm1(-q * losses) / q  # 1 - p^q itself would cancel to nothing as q shrinks
    targets = ops.one_hot(ops.maximum(labels, 0), classes) * (1 - smoothing) + smoothing / classes
    return ops.where(labels >= 0, ops.sum(targets * losses, axis=-1), 0.0)


def aligned_with(per_word: Tensor, alignment: Tensor) -> Tensor:
    """For each word of a hypothesis, the values of the transcript's word that it stands for."""
    return ops.take_along_axis(per_word, ops.maximum(alignment, 0)[:, :, None], axis=1)


def mean_or_zero(values: Tensor) -> Tensor:
    """Over the first axis, which may be empty."""
    return ops.sum(values, axis=0) / ops.cast(ops.maximum(ops.shape(values)[0], 1), values.dtype)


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
    """J = beta (L_trans + gamma L_asr) + alpha KL(trans || asr), with beta = (1 - alpha) / (1 + gamma).

    `gamma` is a number or "confidence". With `q`, L_asr is the Q-loss; adaptive, its q is (1 - confidence)^q.
    `y_pred` is [batch, 2, classes], the transcript's logits first, or [batch, 2, words, classes] to sum over words.
    `y_true` is [batch] of labels, [batch, 2] of a label and the hypothesis's confidence, or a dict of:

    - `labels`, for each of the two texts or their words, negative for none;
    - `confidence` [batch], negative or NaN where it is unknown;
    - `paired` [batch], 0 for a transcript without a hypothesis;
    - `alignment` [batch, words], if words differ: the transcript's word for each of the hypothesis's, or negative.
    """

    def __init__(
        self,
        alpha: float = 0.3,
        gamma: float | str = 1.0,
        q: float = 0.0,
        adaptive_q: bool = False,
        label_smoothing: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if not 0 <= alpha < 1 or not 0 <= q <= 1 or (isinstance(gamma, str) and gamma != "confidence"):
            raise ValueError('alpha is from 0 to under 1, q from 0 to 1, and gamma a number or "confidence"')
        if adaptive_q and not q:
            raise ValueError("adaptive_q needs a q above 0")
        self.alpha, self.gamma, self.q, self.adaptive_q = alpha, gamma, q, adaptive_q
        self.label_smoothing = label_smoothing

    def call(self, y_true: Tensor | Tensors, y_pred: Tensor) -> Tensor:
        targets = y_true if isinstance(y_true, dict) else self._as_targets(y_true)
        confidence, paired = ops.where(targets["confidence"] >= 0, targets["confidence"], 1.0), targets["paired"]
        q = ops.power(1 - confidence, self.q) if self.adaptive_q else ops.full_like(confidence, self.q)
        losses = self.text_losses(targets, y_pred, ops.stack([0 * q, q], axis=1) if self.q else 0.0)

        transcript, asr = ops.unstack(y_pred, 2, axis=1)
        if "alignment" in targets:
            alignment = ops.cast(targets["alignment"], "int32")
            kl = ops.where(alignment >= 0, divergence(aligned_with(transcript, alignment), asr), 0.0)
        else:
            kl = divergence(transcript, asr)
        if len(y_pred.shape) == 4:
            losses, kl = ops.sum(losses, axis=-1), ops.sum(kl, axis=-1)
        transcript_loss, asr_loss = ops.unstack(losses, 2, axis=1)
        gamma = paired * (confidence if self.gamma == "confidence" else self.gamma)
        return (1 - self.alpha) / (1 + gamma) * (transcript_loss + gamma * asr_loss) + self.alpha * paired * kl

    def text_losses(self, targets: Tensors, logits: Tensor, q: Tensor) -> Tensor:
        """L_trans and L_asr, in the shape of the labels."""
        return q_loss(ops.cast(targets["labels"], "int32"), logits, q, self.label_smoothing)

    def _as_targets(self, y_true: Tensor) -> Tensors:
        columns = y_true if len(y_true.shape) == 2 else y_true[:, None]
        if (self.gamma == "confidence" or self.adaptive_q) and columns.shape[1] != 2:
            raise ValueError("this loss needs confidences: give y_true as [batch, 2], a label and a confidence a row")
        return {"labels": ops.stack([columns[:, 0]] * 2, axis=1), "confidence": columns[:, -1], "paired": 1.0}

    def get_config(self) -> dict[str, Any]:
        names = ("alpha", "gamma", "q", "adaptive_q", "label_smoothing")
        return super().get_config() | {name: getattr(self, name) for name in names}


class DistillationLoss(AdversarialLoss):
    """Most of L is the divergence from a teacher. `y_true` also has its logits, `teacher`, and a `mask` for padding."""

    TEMPERATURE, TEACHER_WEIGHT = 2.0, 0.8

    def text_losses(self, targets: Tensors, logits: Tensor, q: Tensor) -> Tensor:
        soft = self.TEMPERATURE**2 * divergence(targets["teacher"] / self.TEMPERATURE, logits / self.TEMPERATURE)
        hard = super().text_losses(targets, logits, q)
        return (1 - self.TEACHER_WEIGHT) * hard + self.TEACHER_WEIGHT * targets.get("mask", 1.0) * soft
