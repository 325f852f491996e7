"""Masked language modelling on a BERT encoder, as the L_LM of confusion-loss pretraining."""

from typing import Any

import keras
from keras import ops

from ..encoders.word_layers import dense, layer_norm
from ..gathering import Tensor, Tensors, take
from ..inputs.tokenisers import Tokeniser
from .losses import mean_or_zero, q_loss

_MASKED_SHARE = 0.15


class MaskedLanguageModel(keras.layers.Layer):
    """Sentence encoders come without such a head, so this one is new, and tied to the encoder's word table."""

    def __init__(self, encoder: keras.layers.Layer, tokeniser: Tokeniser, **kwargs: Any) -> None:
        super().__init__(dtype="float32", **kwargs)
        self.encoder, self._mask, self._edges = encoder, tokeniser.mask, (tokeniser.first, tokeniser.separator)
        self.projection = dense(encoder.width, encoder.width, activation="gelu")
        self.norm = layer_norm(encoder.width, epsilon=1e-3)
        self.bias = self.add_weight((encoder.pieces.rows.shape[0],), "zeros", name="bias")
        self._seeds = keras.random.SeedGenerator()
        self.built = True

    def call(self, inputs: Tensors, training: bool = False) -> Tensor:
        ids = inputs["piece_ids"]
        draws = keras.random.uniform(ops.shape(ids), seed=self._seeds if training else 0)
        is_masked = inputs["piece_mask"] & (ids != self._edges[0]) & (ids != self._edges[1]) & (draws < _MASKED_SHARE)
        every_piece = ops.zeros_like(ids) + ops.arange(ops.shape(ids)[1], dtype=ids.dtype)
        masked = inputs | {"piece_ids": ops.where(is_masked, self._mask, ids), "word_starts": every_piece}
        _, states = self.encoder(masked, training=training)

        chosen = ops.nonzero(ops.reshape(is_masked, (-1,)))[0]
        states = self.norm(self.projection(take(ops.reshape(states, (-1, self.encoder.width)), chosen)))
        logits = ops.einsum("nd,vd->nv", states, self.encoder.pieces.rows) + self.bias
        return mean_or_zero(q_loss(take(ops.reshape(ids, (-1,)), chosen), logits))

    def lowest_layers(self, inputs: Tensors) -> list[Tensor]:
        """The two lowest blocks: the word table under them is not trained."""
        return self.encoder.lowest_layers(inputs, 2)
