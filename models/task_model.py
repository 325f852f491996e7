"""Domain, intent and slot heads over an encoder."""

from typing import Any

import keras
from keras import ops

from .encoders import Encoder
from .encoders.word_layers import at_each
from .gathering import take
from .labels import Labels

Tensor = Any


class TaskModel(keras.Model):
    def __init__(
        self, encoder: Encoder, labels: Labels, confidence_aware: keras.layers.Layer | None, **kwargs: Any
    ) -> None:
        super().__init__(dtype="float32", **kwargs)
        self.encoder, self.confidence_aware = encoder, confidence_aware
        self.pair_domains, self.pair_intents = map(tuple, labels.pair_indices())
        self.domain_head = keras.layers.Dense(len(labels.domains), dtype="float32")
        self.intent_head = keras.layers.Dense(len(labels.intents), dtype="float32")
        self.tag_head = keras.layers.Dense(labels.tags, dtype="float32")
        self.build()

    def build(self, inputs_shape: Any = None) -> None:
        for head in self._heads():
            head.build((None, self.encoder.word_width if head is self.tag_head else self.encoder.width))

    def call(self, inputs: dict[str, Tensor], training: bool = False) -> dict[str, Tensor]:
        """Logits, and the sentence's vector. `pairs` holds only what training had together, so an intent keeps to
        its domain.
        """
        sentence, words = self.encoder(inputs, training=training)
        weighed = sentence
        if self.confidence_aware:
            weighed = sentence + ops.cast(self.confidence_aware(sentence, inputs["confidence"]), "float32")
        domain, intent = self.domain_head(weighed), self.intent_head(weighed)
        pairs = take(domain, self.pair_domains, axis=1) + take(intent, self.pair_intents, axis=1)
        tags = at_each(self.tag_head, words)
        return {"domain": domain, "intent": intent, "pairs": pairs, "tags": tags, "sentence": sentence}

    def high_rate_variables(self) -> list[keras.Variable]:
        """Heads are among them where the encoder is only being fine-tuned."""
        heads = self._heads() if self.encoder.pretrained else []
        return [
            *self.encoder.high_rate_variables(),
            *(variable for head in heads for variable in head.trainable_variables),
        ]

    def _heads(self) -> list[keras.layers.Layer]:
        return [head for head in (self.confidence_aware, self.domain_head, self.intent_head, self.tag_head) if head]
