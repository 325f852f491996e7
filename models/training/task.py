"""The task, which owns the losses and knows nothing of encoders, and the model that trains a network on it."""

from collections.abc import Callable
from typing import Any

import keras
from keras import ops

from ...schema.settings import Training
from ..gathering import Tensor, Tensors, take
from .losses import AdversarialLoss, DistillationLoss

_LABEL_SMOOTHING = 0.1
_HEAD_WEIGHTS = {"intent": 1.0, "domain": 0.5, "tags": 0.25}


class Task:
    """Domain, intent and slots: the weighted sum of an `AdversarialLoss` for each head."""

    def __init__(self, settings: Training, one_vs_all: bool = False, distillation: bool = False) -> None:
        loss = DistillationLoss if distillation else AdversarialLoss
        gamma = settings.gamma if settings.gamma == "confidence" else 1.0
        smoothing = {"intent": _LABEL_SMOOTHING, "domain": 0.0 if one_vs_all else _LABEL_SMOOTHING, "tags": 0.0}
        self.one_vs_all = one_vs_all
        self.losses = {
            head: loss(settings.alpha, gamma, settings.q, settings.adaptive_q, smoothing[head], reduction=None)
            for head in _HEAD_WEIGHTS
        }

    def __call__(self, batch: Tensors, logits: Tensors, teacher_logits: Tensors | None = None) -> Tensor:
        """A loss for each utterance. Every feature, and each head's logits, is [utterances, 2, ...]."""
        shared = {"confidence": batch["asr_confidence"][:, 1], "paired": batch["piece_mask"][:, 1, 0]}
        targets = {head: shared | {"labels": batch[head]} for head in self.losses}
        targets["tags"] |= {"alignment": batch["alignment"][:, 1], "mask": batch["word_starts"] > 0}
        if self.one_vs_all:
            label, domains = batch["domain"][..., None], ops.arange(logits["domain"].shape[-1])
            targets["domain"]["labels"] = ops.where(label >= 0, ops.cast(label == domains, "int32"), -1)
            logits, teacher_logits = _binary_domains(logits), teacher_logits and _binary_domains(teacher_logits)
        if teacher_logits:
            targets = {head: targets[head] | {"teacher": teacher_logits[head]} for head in self.losses}
        return sum(_HEAD_WEIGHTS[head] * loss(targets[head], logits[head]) for head, loss in self.losses.items())


class PairedTraining(keras.Model):
    """Runs transcripts and their hypotheses through any network in one pass, and hands the logits to the task."""

    def __init__(
        self, network: keras.Model, task: Task, teacher: Callable[[Tensors], Tensors] | None = None, **kwargs: Any
    ) -> None:
        super().__init__(dtype="float32", **kwargs)
        self.network, self.task = network, task
        # Behind a function, so that Keras neither trains nor saves it.
        self.teacher = teacher and (lambda views: teacher(views))
        self.built = True

    def call(self, batch: Tensors, training: bool = False) -> Tensor:
        views, rows = both_views(batch)

        def in_pairs(logits: Tensors) -> Tensors:
            return {head: take(logits[head], rows) for head in self.task.losses}

        teacher_logits = in_pairs(self.teacher(views)) if self.teacher else None
        losses = self.task(batch, in_pairs(self.network(views, training=training)), teacher_logits)
        self.add_loss(ops.mean(losses))
        return losses


def both_views(batch: Tensors) -> tuple[Tensors, Tensor]:
    """Every feature of a batch is [utterances, 2, ...]: the transcript, then a hypothesis or only padding.

    Gives the transcripts followed by the hypotheses that there are, and the two rows of each utterance among those.
    An utterance without a hypothesis has its transcript's row twice.
    """
    paired = ops.cast(batch["piece_mask"][:, 1, 0], "int32")
    present, count = ops.nonzero(paired)[0], ops.shape(paired)[0]
    views = {name: ops.concatenate([x[:, 0], take(x[:, 1], present)]) for name, x in batch.items()}
    first = ops.arange(count, dtype="int32")
    return views, ops.stack([first, ops.where(paired > 0, count + ops.cumsum(paired) - 1, first)], axis=1)


def _binary_domains(logits: Tensors) -> Tensors:
    """Each domain's logit as a classifier of its own, with two classes."""
    return logits | {"domain": ops.stack([ops.zeros_like(logits["domain"]), logits["domain"]], axis=-1)}
