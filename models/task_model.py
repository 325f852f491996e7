"""Domain, intent and slot heads over an encoder."""

from typing import Any

import keras
from keras import ops

from .confidence_aware import ConfidenceAwareDense
from .labels import Labels

Tensor = Any


class TaskModel(keras.Model):
    """The encoder has a `width`, and turns the inputs into a vector for each text and one for each word."""

    def __init__(self, encoder: keras.layers.Layer, labels: Labels, confidence_buckets: int, **kwargs: Any) -> None:
        super().__init__(dtype="float32", **kwargs)
        self.encoder = encoder
        self.pair_domains, self.pair_intents = map(tuple, labels.pair_indices())
        self.confidence_aware = ConfidenceAwareDense(encoder.width, confidence_buckets, dtype="float32")
        self.domain_head = keras.layers.Dense(len(labels.domains), dtype="float32")
        self.intent_head = keras.layers.Dense(len(labels.intents), dtype="float32")
        self.tag_head = keras.layers.Dense(labels.tags, dtype="float32")
        self.build()

    def build(self, inputs_shape: Any = None) -> None:
        for head in self._heads():
            head.build((None, self.encoder.width))

    def call(self, inputs: dict[str, Tensor], training: bool = False) -> dict[str, Tensor]:
        """Logits, and the sentence's vector. `pairs` holds only what training had together, so an intent keeps to
        its domain.
        """
        sentence, words = self.encoder(inputs, training=training)
        weighed = sentence + self.confidence_aware(sentence, inputs["confidence"])
        domain, intent = self.domain_head(weighed), self.intent_head(weighed)
        pairs = ops.take(domain, self.pair_domains, axis=1) + ops.take(intent, self.pair_intents, axis=1)
        return {"domain": domain, "intent": intent, "pairs": pairs, "tags": self.tag_head(words), "sentence": sentence}

    def fresh_variables(self) -> list[keras.Variable]:
        """Those that were not pretrained."""
        return [variable for layer in (*self._heads(), self.encoder.evidence) for variable in layer.trainable_variables]

    def _heads(self) -> tuple[keras.layers.Layer, ...]:
        return self.confidence_aware, self.domain_head, self.intent_head, self.tag_head
