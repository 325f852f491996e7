"""`schema.text.words.folded`, inside the graph.

TF Text's own op needs ICU data that TF Serving 2.20's build files leave out. NFC is compiled into ICU itself.
"""

from functools import cache

import tensorflow as tf
import tensorflow_text as tf_text

from ...schema.text.words import folded
from ..flat import code_points, joined
from ..tables import string_table

_FOLDING_PLANES_END = 0x30000


class CaseFolder(tf.Module):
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
