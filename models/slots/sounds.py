"""LocatedWords to their sounds, inside the graph. Runs the same tables as `speech.sounds`."""

import numpy as np
import tensorflow as tf

from ...speech.sounds import GRAPHEMES, RESPELLINGS, TO_GROUP, pronunciations
from ..flat import chosen, joined, split
from ..tables import string_table

_GROUPS = np.array([TO_GROUP.get(code, 0) for code in range(128)], np.int32)


class Sounds(tf.Module):
    def __init__(self, language: str) -> None:
        super().__init__()
        self.pronounced = language == "en"
        if self.pronounced:
            self._words, self._graphemes = string_table(pronunciations(), ""), string_table(GRAPHEMES, "")

    def __call__(self, words: tf.Tensor) -> tf.Tensor:
        if not self.pronounced:
            return words
        listed = self._words.lookup(words)
        unlisted = chosen(listed == "")
        spellings = tf.gather(words, unlisted)
        for pattern, replacement in RESPELLINGS:
            spellings = tf.strings.regex_replace(spellings, pattern, replacement)
        graphemes, word = split(spellings, unlisted)
        guessed = self._graphemes.lookup(graphemes)
        return listed + joined(tf.where(guessed == "", graphemes, guessed), word, tf.size(words))


def groups_of(codes: tf.Tensor) -> tf.Tensor:
    """For each phone, the one that stands for all that sound like it. A letter stands for itself."""
    group = tf.gather(_GROUPS, tf.minimum(codes, len(_GROUPS) - 1))
    return tf.where(group > 0, group, codes)
