"""Domain, intent and slot heads over an encoder."""

from typing import Any

import keras
from keras import ops

from .encoders import Encoder
from .encoders.word_layers import dense, time_distributed
from .gathering import Tensors, take
from .labels import Labels


class TaskModel(keras.Model):
    def __init__(
        self, encoder: Encoder, labels: Labels, confidence_aware: keras.layers.Layer | None, **kwargs: Any
    ) -> None:
        super().__init__(dtype="float32", **kwargs)
        self.encoder, self.confidence_aware = encoder, confidence_aware
        self.pair_domains, self.pair_intents = map(tuple, labels.pair_indices())
        if confidence_aware:
            confidence_aware.build((None, encoder.width))
        self.domain_head = dense(encoder.width, len(labels.domains))
        self.intent_head = dense(encoder.width, len(labels.intents))
        self.tag_head = dense(encoder.word_width, labels.tags)
        self.built = True

    def call(self, inputs: Tensors, training: bool = False) -> Tensors:
        """Logits, and the sentence's vector. `pairs` holds only what training had together, so an intent keeps to
        its domain.
        """
        sentence, words = self.encoder(inputs, training=training)
        features = sentence
        if self.confidence_aware:
            features = sentence + ops.cast(self.confidence_aware(sentence, inputs["confidence"]), "float32")
        domain, intent = self.domain_head(features), self.intent_head(features)
        pairs = take(domain, self.pair_domains, axis=1) + take(intent, self.pair_intents, axis=1)
        tags = time_distributed(self.tag_head, words)
        return {"domain": domain, "intent": intent, "pairs": pairs, "tags": tags, "sentence": sentence}

    def high_rate_variables(self) -> list[keras.Variable]:
        """Heads are among them where the encoder is only being fine-tuned."""
        heads = [self.confidence_aware, self.domain_head, self.intent_head, self.tag_head]
        new = [variable for head in heads if head and self.encoder.pretrained for variable in head.trainable_variables]
        return self.encoder.high_rate_variables() + new
