"""The served graph, from raw strings to labels and slot values, and its export as a SavedModel."""

from collections.abc import Callable

import keras
import tensorflow as tf

from ..schema import signatures
from ..schema.features import UNKNOWN_CONFIDENCE
from .decision import Decision
from .labels import Labels, slot_of
from .nbest import merge_hypotheses, offsets_in_rows
from .ngrams import ngrams_of
from .normaliser import Normaliser, Words, readable
from .piece_inputs import PieceInputs
from .slot_decoding import best_tags, spans
from .task_model import TaskModel

Outputs = dict[str, tf.Tensor]

NEXT_INTENTS = 2


class ServedModel:
    def __init__(
        self, task: TaskModel, tokeniser: PieceInputs, labels: Labels, language: str, decision: Decision
    ) -> None:
        self.task, self.tokeniser, self.labels, self.decision = task, tokeniser, labels, decision
        self.normaliser = Normaliser(language)

    def save(self, path: str) -> None:
        # tf.saved_model.save on a Keras 3 model gives a file that Python loads and TF Serving does not.
        archive = keras.export.ExportArchive()
        # The endpoints bring the weights with them. Tracking the model as well would store each one twice.
        archive.track(self.normaliser)
        archive.track(self.tokeniser)
        lists = [None, signatures.HYPOTHESES]
        endpoints: dict[str, tuple[Callable[..., Outputs], list[tuple]]] = {
            signatures.TEXT_SIGNATURE: (self.answer_text, [([None], tf.string, signatures.TEXT_INPUT)]),
            signatures.ASR_SIGNATURE: (
                self.answer,
                [(lists, tf.string, signatures.HYPOTHESES_INPUT), (lists, tf.float32, signatures.CONFIDENCES_INPUT)],
            ),
            signatures.EXAMPLES_SIGNATURE: (self.answer_examples, [([None], tf.string, signatures.EXAMPLES_INPUT)]),
        }
        for name, (function, inputs) in endpoints.items():
            archive.add_endpoint(name, function, [tf.TensorSpec(*spec) for spec in inputs])
        archive.write_out(path, verbose=False)

    def answer_text(self, text: tf.Tensor) -> Outputs:
        return self.answer(text[:, None], tf.fill([tf.size(text), 1], UNKNOWN_CONFIDENCE))

    def answer_examples(self, examples: tf.Tensor) -> Outputs:
        specs = {
            signatures.HYPOTHESES_INPUT: tf.io.FixedLenFeature([signatures.HYPOTHESES], tf.string),
            signatures.CONFIDENCES_INPUT: tf.io.FixedLenFeature([signatures.HYPOTHESES], tf.float32),
        }
        return self.answer(**tf.io.parse_example(examples, specs))

    def answer(self, hypotheses: tf.Tensor, confidences: tf.Tensor) -> Outputs:
        requests, width = tf.unstack(tf.shape(hypotheses))
        # A graph cannot refuse one row of a batch, so a confidence that makes no sense counts as unknown.
        confidences = tf.where((confidences >= 0) & (confidences <= 1), confidences, UNKNOWN_CONFIDENCE)
        texts, cut = readable(tf.reshape(hypotheses, [-1]))
        words = self.normaliser.locate(texts)
        heard = merge_hypotheses(words.text, words.row, confidences)
        inputs = self.tokeniser(heard, requests)
        logits = self.task({**inputs, "confidence": confidences[:, 0]})
        probabilities, abstain = self.decision(logits, ngrams_of(heard))

        of_best = tf.where(words.row % width == 0)[:, 0]
        best = Words(*(tf.gather(column, of_best) for column in words._replace(row=words.row // width)))
        words_read = tf.math.count_nonzero(inputs["word_starts"], axis=1, dtype=tf.int32)
        slots = self._slots(texts[::width], best, logits["tags"], words_read)
        return (
            self._intents(probabilities) | slots | {"abstain": abstain, "truncated": cut[::width] | inputs["truncated"]}
        )

    def _intents(self, probabilities: tf.Tensor) -> Outputs:
        ranked = min(1 + NEXT_INTENTS, len(self.labels.pairs))
        confidences, pairs = tf.math.top_k(probabilities, ranked)
        domains, intents = (tf.gather(names, pairs) for names in zip(*self.labels.pairs, strict=True))
        columns = {"domain": domains, "intent": intents, "confidence": confidences}
        runners_up = {f"next_{name}s": column[:, 1:] for name, column in columns.items()}
        return {name: column[:, 0] for name, column in columns.items()} | runners_up

    def _slots(self, texts: tf.Tensor, words: Words, logits: tf.Tensor, words_read: tf.Tensor) -> Outputs:
        """Each is [requests, most slots], padded with "" or 0. A raw token takes its first word's tag, whole."""
        requests = tf.size(texts)
        position = offsets_in_rows(tf.ones_like(words.row), words.row)
        begins_token = (position == 0) | (words.start != tf.concat([[-1], words.start], 0)[:-1])
        tokens = tf.where(begins_token & (position < tf.gather(words_read, words.row)))[:, 0]
        row = tf.gather(words.row, tokens)

        def by_token(column: tf.Tensor) -> tf.Tensor:
            return _padded(tf.gather(column, tokens), row, requests)

        counts = tf.math.bincount(row, minlength=requests)
        tags = best_tags(tf.gather(logits, by_token(position), batch_dims=1), counts)
        first, last = spans(tags)
        slot_row = tf.cast(first[:, 0], tf.int32)
        start, end = tf.gather_nd(by_token(words.start), first), tf.gather_nd(by_token(words.end), last)
        text = tf.gather(texts, slot_row)
        value = tf.strings.substr(text, start, end - start)
        start = tf.strings.length(tf.strings.substr(text, tf.zeros_like(start), start), unit="UTF8_CHAR")
        columns = {
            "slot_names": tf.gather([*self.labels.slots, ""], slot_of(tf.gather_nd(tags, first))),
            "slot_values": value,
            "slot_starts": start,
            "slot_ends": start + tf.strings.length(value, unit="UTF8_CHAR"),
        }
        return {name: _padded(column, slot_row, requests) for name, column in columns.items()}


def _padded(values: tf.Tensor, row: tf.Tensor, rows: tf.Tensor) -> tf.Tensor:
    ragged = tf.RaggedTensor.from_value_rowids(values, row, rows, validate=False)
    return ragged.to_tensor(shape=tf.maximum(ragged.bounding_shape(), [0, 1]))
