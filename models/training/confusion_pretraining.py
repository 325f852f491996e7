"""Fine-tunes a language model so that words which recognisers confuse get similar vectors (Huang and Chen, 2020)."""

from typing import Any

import keras
from keras import ops

from ..gathering import Tensor, Tensors, take
from .losses import aligned_with, confusion_loss, mean_or_zero
from .task import both_views


class ConfusionPretraining(keras.Model):
    """L = L_LM + beta L_conf, on pairs of texts. `alignment` names the word of the first that a word of the second is
    confused with. `language_model` gives a loss, and has `lowest_layers`, which gives the words' vectors in two.
    """

    def __init__(self, language_model: keras.layers.Layer, beta: float, **kwargs: Any) -> None:
        super().__init__(dtype="float32", **kwargs)
        self.language_model, self.beta = language_model, beta
        self.built = True

    def call(self, batch: Tensors, training: bool = False) -> Tensor:
        loss = self.language_model(both_views(batch)[0], training=training)
        if self.beta:
            first, second = zip(*map(_centred, *self.confused_vectors(batch)), strict=True)
            loss += self.beta * mean_or_zero(confusion_loss(first, second))
        self.add_loss(loss)
        return loss

    def confused_vectors(self, batch: Tensors) -> tuple[list[Tensor], list[Tensor]]:
        """For each side of the batch's confusions and each of the two layers, [confusions, width]."""
        views, rows = both_views(batch)
        alignment = batch["alignment"][:, 1]
        confused = ops.nonzero(ops.reshape(alignment >= 0, (-1,)))[0]

        def chosen(vectors: Tensor) -> Tensor:
            return take(ops.reshape(vectors, (-1, vectors.shape[-1])), confused)

        layers = self.language_model.lowest_layers(views)
        first = [chosen(aligned_with(take(layer, rows[:, 0]), alignment)) for layer in layers]
        return first, [chosen(take(layer, rows[:, 1])) for layer in layers]


def _centred(first: Tensor, second: Tensor) -> tuple[Tensor, Tensor]:
    """Otherwise the loss is best met by adding one large vector to every word, which brings all pairs closer alike."""
    mean = mean_or_zero(ops.concatenate([first, second]))
    return first - mean, second - mean
