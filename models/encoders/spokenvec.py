"""Huang and Chen's system: a BiLSTM classifier over a frozen, ELMo-style language model."""

from typing import Any

import keras
from keras import ops

from ...schema.settings import Architecture
from ..gathering import Tensor, Tensors
from ..inputs.nbest import EVIDENCE_KINDS
from ..inputs.piece_inputs import PieceInputs
from ..inputs.tokenisers import WholeWords
from ..inputs.word_features import characters
from ..training.losses import q_loss
from . import Encoder, Prepared
from .word_layers import CharacterConvolution, Embedding, at_words, bilstm, dense, lstm, max_pooled

WIDTH = 256
_FILTERS = 128
# The next word is predicted by its hash, so that text of any kind needs no vocabulary.
_WORD_CLASSES = 2048


class BiLanguageModel(keras.layers.Layer):
    """Words from their characters, then two LSTMs that read forwards and two that read backwards."""

    def __init__(self, width: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.characters = CharacterConvolution(_FILTERS, 4)
        self.projection = dense(_FILTERS, width, self.dtype_policy)
        self.forwards = [lstm(width, self.dtype_policy) for _ in range(2)]
        self.backwards = [lstm(width, self.dtype_policy, go_backwards=True) for _ in range(2)]
        for layer in (*self.forwards, *self.backwards):
            layer.build((None, None, width))
        self.built = True

    def call(self, inputs: Tensors, depth: int = 2) -> list[Tensor]:
        """The words' layer and `depth` above it, each with both directions' states."""
        forward = backward = self.projection(self.characters(inputs["piece_characters"]))
        layers, mask = [ops.concatenate([forward, backward], axis=-1)], inputs["piece_mask"]
        for level in range(depth):
            forward = self.forwards[level](forward, mask=mask) + level * forward
            backward = ops.flip(self.backwards[level](backward, mask=mask), axis=1) + level * backward
            layers.append(ops.concatenate([forward, backward], axis=-1))
        return layers


class _NextWords(keras.layers.Layer):
    def __init__(self, model: BiLanguageModel, **kwargs: Any) -> None:
        super().__init__(dtype="float32", **kwargs)
        self.model, model.trainable = model, True
        self.dropout = keras.layers.Dropout(0.1)
        self.words = dense(model.projection.units, _WORD_CLASSES, model.dtype_policy)
        self.built = True

    def call(self, inputs: Tensors, training: bool = False) -> Tensor:
        """The mean over words of -log p(word | those before) - log p(word | those after)."""
        forward, backward = ops.split(self.dropout(self.model(inputs)[-1], training=training), 2, axis=-1)
        real, classes = inputs["piece_mask"][:, 1:], inputs["piece_ids"] % _WORD_CLASSES
        total = sum(
            ops.sum(q_loss(ops.where(real, targets, -1), ops.cast(self.words(states), "float32")))
            for states, targets in ((forward[:, :-1], classes[:, 1:]), (backward[:, 1:], classes[:, :-1]))
        )
        return total / ops.sum(ops.cast(real, "float32"))

    def lowest_layers(self, inputs: Tensors) -> list[Tensor]:
        return [at_words(layer, inputs) for layer in self.model(inputs, depth=1)]


class SpokenVec(Encoder):
    def __init__(self, width: int, dropout: float, dtype: str) -> None:
        super().__init__(2 * width, dtype=dtype)
        self.frozen = BiLanguageModel(width, dtype=self.dtype_policy)
        self.frozen.trainable = False
        self.mix = self.add_weight((3,), "zeros", name="mix")
        self.evidence = Embedding(EVIDENCE_KINDS, 2 * width)
        self.classifier = bilstm(2 * width, width, dtype, dropout=dropout)

    def call(self, inputs: Tensors, training: bool = False) -> tuple[Tensor, Tensor]:
        layers = ops.stop_gradient(ops.rms_normalization(ops.stack(self.frozen(inputs)), axis=-1))
        mixed = ops.sum(layers * ops.softmax(self.mix)[:, None, None, None], axis=0)
        mixed = ops.cast(mixed, "float32") + self.evidence(inputs["piece_evidence"])
        states = self.classifier(mixed, mask=inputs["piece_mask"], training=training)
        return max_pooled(states, inputs["piece_mask"]), at_words(states, inputs)

    def pretrainable(self) -> keras.layers.Layer:
        return self.frozen

    def language_model(self, inputs: PieceInputs) -> keras.layers.Layer:
        return _NextWords(self.frozen)


def prepare(architecture: Architecture, language: str) -> Prepared:
    inputs = PieceInputs(WholeWords(), architecture.alternatives, characters=characters)
    return Prepared(inputs, lambda dtype: SpokenVec(architecture.width or WIDTH, architecture.dropout, dtype))
