"""A BERT encoder that spends nothing on padding, to hold a keras-hub backbone's weights.

Everything but attention runs on the batch's real pieces as one flat matrix, and query, key and value share a matmul.
"""

from typing import Any

import keras
from keras import ops

from ..gathering import Tensor, Tensors, take
from ..inputs.nbest import EVIDENCE_KINDS
from ..inputs.piece_inputs import PieceInputs
from ..training.masked_lm import MaskedLanguageModel
from . import Encoder
from .word_layers import Embedding, at_words, dense, layer_norm, mean_pooled

# The matmul library compiles a kernel for each shape it meets, so training keeps to a few.
_ROWS_MULTIPLE = 32


class TransformerBlock(keras.layers.Layer):
    def __init__(self, width: int, heads: int, inner_width: int, dtype: str) -> None:
        super().__init__(dtype=dtype)
        self.width, self.heads = width, heads
        self.query_key_value = dense(width, 3 * width, dtype)
        self.attention_output = dense(width, width, dtype)
        self.attention_norm = layer_norm(width, dtype)
        self.inner, self.outer = dense(width, inner_width, dtype), dense(inner_width, width, dtype)
        self.output_norm = layer_norm(width, dtype)
        self.built = True

    def call(self, states: Tensor, layout: Tensors, dropout_masks: list[Tensor]) -> Tensor:
        """`layout` is from `attention_layout`. There are two `dropout_masks` in training, and otherwise none."""
        head_width = self.width // self.heads
        projected = ops.reshape(self.query_key_value(states), (-1, head_width))
        query, key, value = ops.unstack(take(projected, layout["by_head"]), num=3)
        weights = ops.softmax(ops.einsum("nhqd,nhkd->nhqk", query, key) * head_width**-0.5 + layout["bias"])
        attended = take(ops.reshape(ops.matmul(weights, value), (-1, head_width)), layout["by_piece"])
        attended = self.attention_output(ops.reshape(attended, (-1, self.width)))
        states = self.attention_norm(states + _dropped(attended, dropout_masks[:1]))
        return self.output_norm(states + _dropped(self.outer(_gelu(self.inner(states))), dropout_masks[1:]))


def attention_layout(mask: Tensor, flat: Tensor, padded: Tensor, heads: int, dtype: str) -> Tensors:
    """Indices that pad the pieces and part them into heads, and that undo it. A transpose would cost more on a CPU.

    `padded` [texts, length] has the row of each place, and `flat` the place of each row.
    """
    length, parts = ops.shape(mask)[1], ops.reshape(ops.arange(3 * heads, dtype="int32"), (3, 1, heads, 1))
    first_head = flat // length * heads * length + flat % length
    return {
        "by_head": 3 * heads * ops.expand_dims(padded, 1) + parts,
        "by_piece": ops.expand_dims(first_head, 1) + length * ops.arange(heads, dtype="int32"),
        "bias": ops.reshape(ops.cast(ops.where(mask, 0.0, -1e4), dtype), (-1, 1, 1, length)),
    }


def _gelu(x: Tensor) -> Tensor:
    """Keras's goes through erfc, which takes a CPU several times as long as erf."""
    return x * (0.5 * (1.0 + ops.erf(x * 0.5**0.5)))


def _dropped(states: Tensor, dropout_masks: list[Tensor]) -> Tensor:
    return states * dropout_masks[0] if dropout_masks else states


class TransformerEncoder(Encoder):
    """The word table stays as it was pretrained."""

    pretrained = True

    def __init__(self, backbone: Any, max_length: int, dropout: float, dtype: str) -> None:
        """Takes its sizes from a keras-hub backbone."""
        super().__init__(width := backbone.hidden_dim, dtype=dtype)
        self.pieces = Embedding(backbone.vocabulary_size, width, trainable=False)
        self.positions, self.evidence = Embedding(max_length, width), Embedding(EVIDENCE_KINDS, width)
        self.norm, self.dropout = layer_norm(width, dtype), keras.layers.Dropout(dropout, dtype=dtype)
        sizes = width, backbone.num_heads, backbone.intermediate_dim
        self.blocks = [TransformerBlock(*sizes, dtype) for _ in range(backbone.num_layers)]

    def call(self, inputs: Tensors, training: bool = False) -> tuple[Tensor, Tensor]:
        layers, padded = self._states(inputs, len(self.blocks), training)
        by_text = take(ops.cast(layers[-1], "float32"), padded)
        return mean_pooled(by_text, inputs["piece_mask"]), at_words(by_text, inputs)

    def lowest_layers(self, inputs: Tensors, depth: int) -> list[Tensor]:
        """The words' vectors after each of the first blocks."""
        layers, padded = self._states(inputs, depth, training=False)
        return [at_words(take(states, padded), inputs) for states in layers]

    def high_rate_variables(self) -> list[keras.Variable]:
        return self.evidence.trainable_variables

    def language_model(self, inputs: PieceInputs) -> keras.layers.Layer:
        return MaskedLanguageModel(self, inputs.tokeniser)

    def _states(self, inputs: Tensors, depth: int, training: bool) -> tuple[list[Tensor], Tensor]:
        """Each block's states, a row for each real piece, and the row of each place in the padded batch."""
        mask = inputs["piece_mask"]
        real = ops.reshape(ops.cast(mask, "int32"), (-1,))
        flat = ops.nonzero(real)[0]
        if training:
            flat = ops.concatenate([flat, ops.zeros((-ops.size(flat) % _ROWS_MULTIPLE,), flat.dtype)])
        # Padding points at the last real piece before it, and is masked wherever it is read.
        padded = ops.reshape(ops.cumsum(real) - 1, ops.shape(mask))
        layout = attention_layout(mask, flat, padded, self.blocks[0].heads, self.compute_dtype)

        pieces, evidence = (take(ops.reshape(inputs[name], (-1,)), flat) for name in ("piece_ids", "piece_evidence"))
        states = self.pieces(pieces) + self.positions(flat % ops.shape(mask)[1]) + self.evidence(evidence)
        dropout_masks = self._dropout_masks(ops.size(flat), 1 + 2 * depth) if training else []
        layers = [_dropped(self.norm(states), dropout_masks[-1:])]
        for index, block in enumerate(self.blocks[:depth]):
            layers.append(block(layers[-1], layout, dropout_masks[2 * index : 2 * index + 2]))
        return layers[1:], padded

    def _dropout_masks(self, rows: Tensor, count: int) -> list[Tensor]:
        """Random numbers are slow, so one draw serves them all, each starting a row further down."""
        draw = self.dropout(ops.ones((rows + count, self.width), self.compute_dtype), training=True)
        return [draw[first : first + rows] for first in range(count)]
