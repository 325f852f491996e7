"""Trains a task model on (transcript, hypothesis) pairs with the AT loss, both views in one pass."""

from collections.abc import Callable
from typing import Any

import keras
from keras import ops

from ...schema.settings import Training
from ..gathering import take
from .losses import adversarial_loss, divergence, known_or_one, q_for, q_loss

Tensor = Any
Tensors = dict[str, Tensor]

LABEL_SMOOTHING = 0.1
DOMAIN_WEIGHT = 0.5
WORD_WEIGHT = 0.25
_TEMPERATURE, _TEACHER_WEIGHT = 2.0, 0.8


def both_views(batch: Tensors) -> tuple[Tensors, Tensor]:
    """Every feature of a batch is [utterances, 2, ...]: the transcript, then a hypothesis or only padding.

    Gives the transcripts followed by the hypotheses that there are, and the row of each utterance's hypothesis.
    An utterance without one gets its transcript's row.
    """
    paired = ops.cast(batch["piece_mask"][:, 1, 0], "int32")
    present, count = ops.nonzero(paired)[0], ops.shape(paired)[0]
    views = {name: ops.concatenate([x[:, 0], take(x[:, 1], present)]) for name, x in batch.items()}
    return views, ops.where(paired > 0, count + ops.cumsum(paired) - 1, ops.arange(count, dtype="int32"))


def aligned_with(per_word: Tensor, alignment: Tensor) -> Tensor:
    """For each heard word, the values of the word that was said in its place."""
    return ops.take_along_axis(per_word, ops.maximum(alignment, 0)[:, :, None], axis=1)


class PairedTraining(keras.Model):
    def __init__(
        self,
        task: keras.Model,
        settings: Training,
        one_vs_all: bool = False,
        teacher: Callable[[Tensors], Tensors] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(dtype="float32", **kwargs)
        self.task, self.settings, self.one_vs_all = task, settings, one_vs_all
        # Behind a function, so that Keras neither trains nor saves it.
        self.teacher = teacher and (lambda views: teacher(views))
        self.built = True

    def call(self, batch: Tensors, training: bool = False) -> Tensor:
        settings, count = self.settings, ops.shape(batch["intent"])[0]
        views, heard_row = both_views(batch)
        logits = self.task(views, training=training)
        q = q_for(views["asr_confidence"], settings.q, settings.adaptive_q)
        loss = self._label_loss(
            views, logits, ops.where(ops.arange(ops.size(views["intent"])) < count, 0.0, q) if settings.q else 0.0
        )
        if self.teacher:
            soft = [{name: x / _TEMPERATURE for name, x in each.items()} for each in (self.teacher(views), logits)]
            taught = _TEMPERATURE**2 * self._divergence(soft[0], soft[1], views["word_starts"] > 0)
            loss = (1 - _TEACHER_WEIGHT) * loss + _TEACHER_WEIGHT * taught

        alignment, heads = batch["alignment"][:, 1], ("domain", "intent", "tags")
        said = {name: logits[name][:count] for name in heads}
        heard = {name: take(logits[name], heard_row) for name in heads}
        disagreement = self._divergence(said | {"tags": aligned_with(said["tags"], alignment)}, heard, alignment >= 0)
        paired = ops.cast(heard_row >= count, "float32")
        gamma = paired * (known_or_one(batch["asr_confidence"][:, 1]) if settings.gamma == "confidence" else 1)
        objective = adversarial_loss(loss[:count], take(loss, heard_row), paired * disagreement, settings.alpha, gamma)
        self.add_loss(ops.mean(objective))
        return objective

    def _label_loss(self, views: Tensors, logits: Tensors, q: Tensor) -> Tensor:
        if self.one_vs_all:
            label, domains = views["domain"][:, None], ops.arange(logits["domain"].shape[-1])
            answers = ops.where(label >= 0, ops.cast(label == domains, "int32"), -1)
            domain = ops.sum(q_loss(answers, _no_and_yes(logits["domain"]), q), axis=1)
        else:
            domain = q_loss(views["domain"], logits["domain"], q, LABEL_SMOOTHING)
        words = ops.sum(q_loss(views["tags"], logits["tags"], q), axis=1)
        return (
            q_loss(views["intent"], logits["intent"], q, LABEL_SMOOTHING) + DOMAIN_WEIGHT * domain + WORD_WEIGHT * words
        )

    def _divergence(self, first: Tensors, second: Tensors, of_words: Tensor) -> Tensor:
        if self.one_vs_all:
            domain = ops.sum(divergence(_no_and_yes(first["domain"]), _no_and_yes(second["domain"])), axis=1)
        else:
            domain = divergence(first["domain"], second["domain"])
        words = ops.sum(ops.where(of_words, divergence(first["tags"], second["tags"]), 0.0), axis=1)
        return divergence(first["intent"], second["intent"]) + DOMAIN_WEIGHT * domain + WORD_WEIGHT * words


def _no_and_yes(logits: Tensor) -> Tensor:
    """Each logit as a classifier of its own, with two classes."""
    return ops.stack([ops.zeros_like(logits), logits], axis=-1)
