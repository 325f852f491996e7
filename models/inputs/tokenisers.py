"""Words to the ids of their pieces, in the graph."""

from collections.abc import Sequence

import tensorflow as tf
import tensorflow_text as tf_text

from .word_features import WORD_BUCKETS, hashed


class Tokeniser(tf.Module):
    """Has the ids that open a text, that separate its parts, and that hide a piece from a language model."""

    first: int
    separator: int
    mask: int

    def __call__(self, words: tf.Tensor) -> tf.RaggedTensor:
        raise NotImplementedError


class WholeWords(Tokeniser):
    """A word is one piece: its hash."""

    first, separator, mask = 1, 2, 3

    def __call__(self, words: tf.Tensor) -> tf.RaggedTensor:
        ids = hashed(words, WORD_BUCKETS, reserved=4)
        return tf.RaggedTensor.from_value_rowids(ids, tf.range(tf.size(ids)), tf.size(ids), validate=False)


class WordPieces(Tokeniser):
    """BERT's."""

    def __init__(self, vocabulary: Sequence[str], strip_accents: bool) -> None:
        super().__init__()
        self._tokenizer = tf_text.FastWordpieceTokenizer(
            list(vocabulary), token_out_type=tf.int32, no_pretokenization=True
        )
        self.first, self.separator = vocabulary.index("[CLS]"), vocabulary.index("[SEP]")
        self.mask = vocabulary.index("[MASK]" if "[MASK]" in vocabulary else "[UNK]")
        self._strip_accents = strip_accents

    def __call__(self, words: tf.Tensor) -> tf.RaggedTensor:
        if self._strip_accents:
            words = tf.strings.regex_replace(tf_text.normalize_utf8(words, "NFD"), r"\p{Mn}", "")
        return self._tokenizer.tokenize(words)


class SentencePieces(Tokeniser):
    """XLM-R's, whose ids are SentencePiece's plus one, after four of its own."""

    first, separator, _UNKNOWN = 0, 2, 3

    def __init__(self, model: bytes) -> None:
        super().__init__()
        self._tokenizer = tf_text.SentencepieceTokenizer(model)
        self.mask = int(self._tokenizer.vocab_size()) + 1
        self._lone_space = int(self._tokenizer.string_to_id("▁"))

    def __call__(self, words: tf.Tensor) -> tf.RaggedTensor:
        pieces = self._tokenizer.tokenize(words)
        # In scripts without spaces each character is a word to us, and would get a space piece of its own.
        pieces = tf.ragged.boolean_mask(pieces, pieces.with_values(pieces.values != self._lone_space))
        return pieces.with_values(tf.where(pieces.values == 0, self._UNKNOWN, pieces.values + 1))
