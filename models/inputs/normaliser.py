"""Raw text to normalised words, inside the graph. Runs the same table as `schema.text.words`."""

from functools import cache
from typing import NamedTuple

import tensorflow as tf
import tensorflow_text as tf_text

from ...schema import limits
from ...schema.text.english_rules import AFTER_CODE, BEFORE_UNIT
from ...schema.text.rules import PLAIN, TOKEN, rules_for
from ...schema.text.words import folded
from ..flat import chosen, code_points, joined, split
from ..tables import string_table

_FOLDING_PLANES_END = 0x30000
_UNLISTED = " "  # no word is a space


class LocatedWords(NamedTuple):
    """Flat lists over a batch of texts: each word, its text's index, and its raw token's bytes in that text."""

    text: tf.Tensor
    row: tf.Tensor
    start: tf.Tensor
    end: tf.Tensor


def readable(texts: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The texts as valid UTF-8 within the length limit, and which of them were cut."""
    valid = tf.strings.unicode_transcode(texts, "UTF-8", "UTF-8", errors="replace")
    kept = tf.strings.substr(valid, 0, limits.TEXT_CHARACTERS, unit="UTF8_CHAR")
    return kept, kept != valid


class CaseFolder(tf.Module):
    """As `folded`. TF Text's own op needs ICU data that TF Serving 2.20 is built without; NFC is compiled into ICU."""

    def __init__(self) -> None:
        super().__init__()
        self._folds = string_table(_folds(), "")

    def __call__(self, texts: tf.Tensor) -> tf.Tensor:
        codes, row = code_points(texts)
        characters = tf.raw_ops.UnicodeEncode(
            input_values=codes, input_splits=tf.range(tf.size(codes) + 1), output_encoding="UTF-8"
        )
        folds = self._folds.lookup(characters)
        return tf_text.normalize_utf8(joined(tf.where(folds == "", characters, folds), row, tf.size(texts)), "NFC")


@cache
def _folds() -> dict[str, str]:
    characters = map(chr, range(_FOLDING_PLANES_END))
    return {character: fold for character in characters if (fold := folded(character)) != character}


class Normaliser(tf.Module):
    def __init__(self, language: str) -> None:
        super().__init__()
        self._language, self._fold = language, CaseFolder()
        spoken = {_UNLISTED: _UNLISTED, **rules_for(language).spoken}  # a table cannot be empty
        self._spoken = string_table(spoken, _UNLISTED)

    def locate(self, texts: tf.Tensor) -> LocatedWords:
        """`texts` is a vector of valid UTF-8."""
        rules = rules_for(self._language)
        for pattern, replacement in rules.guides:
            texts = tf.strings.regex_replace(texts, pattern, replacement)
        # The split keeps the tokens and also what lies between them.
        parts, starts, ends = tf_text.regex_split_with_offsets(texts, TOKEN, TOKEN)
        origin = chosen(tf.strings.regex_full_match(parts.values, TOKEN))
        words = self._fold(tf.gather(parts.values, origin))
        for rewrites in rules.passes:
            for pattern, replacement in rewrites:
                words = tf.strings.regex_replace(words, pattern, replacement)
            words, origin = split(words, origin)
            words = self._say(words)
        words, origin = split(words, origin)
        # A mark at a token's edge stands for a space.
        before, after = (
            tf.cast(tf.strings.regex_full_match(parts.values, marked), tf.int64)
            for marked in (f"{AFTER_CODE}.*", f".*{BEFORE_UNIT}")
        )
        columns = (parts.value_rowids(), starts.values + before, ends.values - after)
        return LocatedWords(words, *(tf.gather(tf.cast(column, tf.int32), origin) for column in columns))

    def joined(self, texts: tf.Tensor) -> tf.Tensor:
        """Each text's words, joined by spaces."""
        plain = tf.strings.regex_full_match(texts, PLAIN)
        words = self.locate(tf.where(plain, "", texts))
        return tf.where(plain, texts, joined(words.text, words.row, tf.size(texts), " "))

    def _say(self, words: tf.Tensor) -> tf.Tensor:
        spoken = self._spoken.lookup(words)
        return tf.where(spoken == _UNLISTED, words, spoken)


def split_joined(texts: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Undoes `Normaliser.joined`: the words, and the index of each one's text."""
    return split(texts, tf.range(tf.size(texts)))
