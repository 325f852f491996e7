"""Trains a task model on (transcript, hypothesis) pairs with the AT loss, both views in one pass."""

from typing import Any

import keras
from keras import ops

from .losses import adversarial_loss, cross_entropy, divergence
from .task_model import TaskModel

Tensor = Any

LABEL_SMOOTHING = 0.1
DOMAIN_WEIGHT = 0.5
WORD_WEIGHT = 0.25


class PairedTraining(keras.Model):
    """Every feature of a batch is [utterances, 2, ...]: the transcript, then a hypothesis or only padding."""

    def __init__(self, task: TaskModel, alpha: float, **kwargs: Any) -> None:
        super().__init__(dtype="float32", **kwargs)
        self.task, self.alpha = task, alpha
        self.built = True

    def call(self, batch: dict[str, Tensor], training: bool = False) -> Tensor:
        views = {name: ops.concatenate([feature[:, 0], feature[:, 1]]) for name, feature in batch.items()}
        logits = self.task(views, training=training)
        loss = (
            cross_entropy(views["intent"], logits["intent"], LABEL_SMOOTHING)
            + DOMAIN_WEIGHT * cross_entropy(views["domain"], logits["domain"], LABEL_SMOOTHING)
            + WORD_WEIGHT * ops.sum(cross_entropy(views["tags"], logits["tags"]), axis=1)
        )
        sources = batch["sources"][:, 1]
        said_tags, heard_tags = ops.split(logits["tags"], 2)
        said_tags = ops.take_along_axis(said_tags, ops.maximum(sources, 0)[:, :, None], axis=1)
        disagreement = (
            divergence(*ops.split(logits["intent"], 2))
            + DOMAIN_WEIGHT * divergence(*ops.split(logits["domain"], 2))
            + WORD_WEIGHT * ops.sum(ops.where(sources >= 0, divergence(said_tags, heard_tags), 0.0), axis=1)
        )
        # Gamma is 1, and 0 for an utterance with no hypothesis.
        paired = ops.cast(batch["piece_mask"][:, 1, 0], "float32")
        transcript_loss, asr_loss = ops.split(loss, 2)
        objective = adversarial_loss(transcript_loss, asr_loss, paired * disagreement, self.alpha, gamma=paired)
        self.add_loss(ops.mean(objective))
        return objective
