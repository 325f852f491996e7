"""How words sound and how common they are, in the graph. Runs the tables of `speech.sounds`."""

import numpy as np
import tensorflow as tf

from ...speech.sounds import GRAPHEMES, PINYIN_TO_GROUP, RESPELLINGS, TO_GROUP, pinyin, pronunciations
from ...speech.word_classes import zipf_frequencies
from ..flat import chosen, joined, split
from ..tables import string_table


class Sounds(tf.Module):
    """Its methods take normalised words, with the index of each one's text. In Chinese, a word is one character."""

    def __init__(self, language: str) -> None:
        super().__init__()
        self.language = language
        if language == "en":
            self._sounds, self._graphemes = string_table(pronunciations(), ""), string_table(GRAPHEMES, "")
        elif language == "zh":
            self._sounds = string_table(pinyin(), "")
        known = {word: f"{zipf:.1f}" for word, zipf in zipf_frequencies(language).items()}
        # A table cannot be empty. With no list of words, any word may be real.
        self._frequencies = string_table(known or {" ": "1"}, "0" if known else "1")

    def __call__(self, words: tf.Tensor, text: tf.Tensor) -> tf.Tensor:
        """In a language that has no table, a word's letters stand for its sounds."""
        if self.language == "en":
            listed = self._sounds.lookup(words)
            unlisted = chosen(listed == "")
            return tf.tensor_scatter_nd_update(listed, unlisted[:, None], self.of_spelling(tf.gather(words, unlisted)))
        if self.language != "zh":
            return words
        both = self._sounds.lookup(_with_next(words, text))
        first, second = (tf.strings.regex_replace(both, other, "") for other in (" .*", ".* "))
        sounds = words
        for better in (self._sounds.lookup(words), _of_previous(second), first):
            sounds = tf.where(better == "", sounds, better)
        return sounds

    def of_spelling(self, words: tf.Tensor) -> tf.Tensor:
        """How someone who had never met these English words would read them."""
        for pattern, replacement in RESPELLINGS:
            words = tf.strings.regex_replace(words, pattern, replacement)
        graphemes, word = split(words, tf.range(tf.size(words)))
        guessed = self._graphemes.lookup(graphemes)
        return joined(tf.where(guessed == "", graphemes, guessed), word, tf.size(words))

    def groups(self, phones: tf.Tensor) -> tf.Tensor:
        """For each phone's code, that of the one that stands for all that sound like it. A letter stands for itself."""
        to_group = {"en": TO_GROUP, "zh": PINYIN_TO_GROUP}.get(self.language, {})
        group = tf.gather(np.array([to_group.get(code, 0) for code in range(128)], np.int32), tf.minimum(phones, 127))
        return tf.where(group > 0, group, phones)

    def zipf_frequencies(self, words: tf.Tensor, text: tf.Tensor) -> tf.Tensor:
        """0 for a non-word. A Chinese character has the frequency of the word that it makes with a neighbour."""
        if self.language != "zh":
            return tf.strings.to_number(self._frequencies.lookup(words))
        with_next = tf.strings.to_number(self._frequencies.lookup(_with_next(words, text)))
        return tf.maximum(with_next, _of_previous(with_next))


def _with_next(words: tf.Tensor, text: tf.Tensor) -> tf.Tensor:
    """Each word joined to the next, and "" for the last of a text."""
    following, its_text = (tf.concat([column, [end]], 0)[1:] for column, end in ((words, ""), (text, -1)))
    return tf.where(its_text == text, words + following, "")


def _of_previous(values: tf.Tensor) -> tf.Tensor:
    return tf.concat([tf.zeros([1], values.dtype), values], 0)[:-1]
