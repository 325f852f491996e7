"""The layers that the encoders share."""

from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import ops

from ...schema.settings import Architecture
from ...schema.text.word_vectors import read_vectors
from ..gathering import Tensor, Tensors, take
from ..inputs.nbest import EVIDENCE_KINDS
from ..inputs.piece_inputs import PieceInputs
from ..inputs.tokenisers import WholeWords
from ..inputs.word_features import CHARACTER_BUCKETS, SUBWORD_BUCKETS, Vocabulary, subwords

_SUBWORD_WIDTH, _CHARACTER_WIDTH = 100, 16


class Embedding(keras.layers.Layer):
    """An embedding that reads only the rows it needs. Keras's own copies the whole table at each training step."""

    def __init__(self, rows: int, width: int, init_range: float = 0.0, **kwargs: Any) -> None:
        super().__init__(dtype="float32", **kwargs)
        initializer = keras.initializers.RandomUniform(-init_range, init_range) if init_range else "zeros"
        self.rows = self.add_weight((rows, width), initializer, trainable=self.trainable, name="rows")
        self.built = True

    def call(self, ids: Tensor) -> Tensor:
        return take(self.rows.value, ids)

    def mean(self, ids: Tensor) -> Tensor:
        """Over the last axis, without the ids that are 0."""
        weights = ops.cast(ids > 0, "float32")
        weights /= ops.maximum(ops.sum(weights, axis=-1, keepdims=True), 1.0)
        return ops.sum(self(ids) * weights[..., None], axis=-2)


def standardised(table: np.ndarray) -> np.ndarray:
    return (table - table.mean(axis=0)) / table.std()


class WordVectors(keras.layers.Layer):
    """The mean of a word's subwords' vectors, as in fastText, beside the user's vector for it, which stays fixed."""

    def __init__(self, user_vectors: np.ndarray | None, **kwargs: Any) -> None:
        super().__init__(dtype="float32", **kwargs)
        self.subwords = Embedding(SUBWORD_BUCKETS, _SUBWORD_WIDTH, 0.01)
        self.evidence = Embedding(EVIDENCE_KINDS, _SUBWORD_WIDTH)
        self.width, self.fixed = _SUBWORD_WIDTH, None
        if user_vectors is not None:
            self.fixed = Embedding(len(user_vectors) + 1, user_vectors.shape[1], trainable=False)
            self.fixed.set_weights([np.pad(user_vectors, [(1, 0), (0, 0)])])
            self.width += user_vectors.shape[1]
        self.built = True

    def call(self, inputs: Tensors) -> Tensor:
        vectors = self.subwords.mean(inputs["piece_subwords"]) + self.evidence(inputs["piece_evidence"])
        return ops.concatenate([vectors, self.fixed(inputs["piece_vector_ids"])], axis=-1) if self.fixed else vectors


def vector_inputs(architecture: Architecture, language: str, **more: Any) -> tuple[PieceInputs, np.ndarray | None]:
    """What `WordVectors` reads, and the user's vectors for it."""
    user_vectors = None
    if architecture.vectors:
        words, user_vectors = read_vectors(Path(architecture.vectors), language)
        more["vector_ids"] = Vocabulary(words)
    return PieceInputs(WholeWords(), architecture.alternatives, subwords=subwords, **more), user_vectors


class CharacterConvolution(keras.layers.Layer):
    """A word's vector from its characters: a convolution, and the most that each filter found."""

    def __init__(self, filters: int, size: int, **kwargs: Any) -> None:
        super().__init__(dtype="float32", **kwargs)
        self.characters = Embedding(CHARACTER_BUCKETS, _CHARACTER_WIDTH, 0.5)
        self.convolution = keras.layers.Conv1D(filters, size, activation="relu", dtype="float32")
        self.convolution.build((None, None, _CHARACTER_WIDTH))
        self.built = True

    def call(self, ids: Tensor) -> Tensor:
        found = ops.max(self.convolution(self.characters(ops.reshape(ids, (-1, ids.shape[-1])))), axis=1)
        return ops.reshape(found, (*ops.shape(ids)[:2], self.convolution.filters))


def dense(inputs_width: int, width: int, dtype: Any = "float32", activation: str | None = None) -> keras.layers.Dense:
    layer = keras.layers.Dense(width, activation, dtype=dtype)
    layer.build((None, inputs_width))
    return layer


def layer_norm(width: int, dtype: Any = "float32", epsilon: float = 1e-12) -> keras.layers.LayerNormalization:
    layer = keras.layers.LayerNormalization(epsilon=epsilon, dtype=dtype)
    layer.build((None, width))
    return layer


def lstm(width: int, dtype: Any, **options: Any) -> keras.layers.LSTM:
    # A graph that holds cuDNN's op could only be served on a GPU.
    return keras.layers.LSTM(width, return_sequences=True, use_cudnn=False, dtype=dtype, **options)


def bilstm(inputs_width: int, width: int, dtype: Any, **options: Any) -> keras.layers.Bidirectional:
    layer = keras.layers.Bidirectional(lstm(width, dtype, **options), dtype=dtype)
    layer.build((None, None, inputs_width))
    return layer


def time_distributed(layer: keras.layers.Dense, states: Tensor) -> Tensor:
    """On a flat matrix, TensorFlow makes one op of the matmul, the bias and the activation."""
    texts, length, width = ops.shape(states)
    return ops.reshape(layer(ops.reshape(states, (-1, width))), (texts, length, layer.units))


def masked(states: Tensor, mask: Tensor) -> Tensor:
    return states * ops.cast(mask, states.dtype)[:, :, None]


def windows(states: Tensor, mask: Tensor, dilation: int = 1) -> Tensor:
    """Each position's vector between those of its two neighbours, `dilation` away. Padding counts as zeros."""
    states = masked(states, mask)
    padded = ops.pad(states, ((0, 0), (dilation, dilation), (0, 0)))
    return ops.concatenate([padded[:, : -2 * dilation], states, padded[:, 2 * dilation :]], axis=-1)


def max_pooled(states: Tensor, mask: Tensor) -> Tensor:
    return ops.cast(ops.max(ops.where(mask[:, :, None], states, -1e4), axis=1), "float32")


def mean_pooled(states: Tensor, mask: Tensor) -> Tensor:
    weights = ops.expand_dims(ops.cast(mask, "float32"), 2)
    return ops.sum(ops.cast(states, "float32") * weights, axis=1) / ops.maximum(ops.sum(weights, axis=1), 1.0)


def at_words(states: Tensor, inputs: Tensors) -> Tensor:
    """The vector of each word's first piece."""
    texts, length, width = ops.shape(states)
    rows = ops.arange(texts, dtype="int32")[:, None] * length + inputs["word_starts"]
    return ops.cast(take(ops.reshape(states, (-1, width)), rows), "float32")
