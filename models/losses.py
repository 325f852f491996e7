"""The adversarial training (AT) objective of Nechaev, Ruan and Kiss (2021). Each function gives a value a row."""

from typing import Any

from keras import ops

Tensor = Any


def adversarial_loss(
    transcript_loss: Tensor, asr_loss: Tensor, divergence: Tensor, alpha: float, gamma: Tensor
) -> Tensor:
    """J = beta (L_trans + gamma L_asr) + alpha KL, with beta = (1 - alpha) / (1 + gamma)."""
    return (1 - alpha) / (1 + gamma) * (transcript_loss + gamma * asr_loss) + alpha * divergence


def divergence(transcript_logits: Tensor, asr_logits: Tensor) -> Tensor:
    """KL(trans || asr) over the last axis. The transcript teaches, and is not pulled towards the mishearing."""
    teacher = ops.log_softmax(ops.stop_gradient(transcript_logits))
    return ops.sum(ops.exp(teacher) * (teacher - ops.log_softmax(asr_logits)), axis=-1)


def cross_entropy(labels: Tensor, logits: Tensor, smoothing: float = 0.0) -> Tensor:
    """A negative label gives no loss."""
    classes = logits.shape[-1]
    targets = ops.one_hot(ops.maximum(labels, 0), classes) * (1 - smoothing) + smoothing / classes
    return ops.where(labels >= 0, -ops.sum(targets * ops.log_softmax(logits), axis=-1), 0.0)
