"""The served graph, from raw strings to labels and slot values, and its export as a SavedModel."""

from collections.abc import Callable

import keras
import tensorflow as tf

from ..schema import signatures
from ..schema.features import UNKNOWN_CONFIDENCE
from .decision import Decision
from .flat import chosen, joined, offsets_in_rows, padded
from .labels import OUTSIDE, Labels, slot_of
from .nbest import Heard, best_only
from .normaliser import Normaliser, Words, readable
from .piece_inputs import PieceInputs
from .private_values import repair_to_private
from .repair import Repair
from .slot_decoding import well_formed_tags
from .sounds import Sounds
from .task_model import TaskModel
from .value_index import Lists, Spans

Outputs = dict[str, tf.Tensor]

NEXT_INTENTS = 2


class ServedModel:
    def __init__(
        self,
        task: TaskModel,
        tokeniser: PieceInputs,
        labels: Labels,
        normaliser: Normaliser,
        sounds: Sounds,
        decision: Decision,
        repair: Repair | None,
    ) -> None:
        self.task, self.tokeniser, self.labels, self.normaliser = task, tokeniser, labels, normaliser
        self.sounds, self.decision, self.repair = sounds, decision, repair
        # The signatures share this, so it is traced, stored and loaded once.
        self._understood = tf.function(self._understand, autograph=False)

    def save(self, path: str) -> None:
        # tf.saved_model.save on a Keras 3 model gives a file that Python loads and TF Serving does not.
        archive = keras.export.ExportArchive()
        # The endpoints bring the weights with them. Tracking the model as well would store each one twice.
        for tables in (self.normaliser, self.tokeniser, self.sounds):
            archive.track(tables)
        shape = [None, signatures.HYPOTHESES]
        lists = [(shape, tf.string, signatures.HYPOTHESES_INPUT), (shape, tf.float32, signatures.CONFIDENCES_INPUT)]
        endpoints: dict[str, tuple[Callable[..., Outputs], list[tuple]]] = {
            signatures.TEXT_SIGNATURE: (self.answer_text, [([None], tf.string, signatures.TEXT_INPUT)]),
            signatures.ASR_SIGNATURE: (self.answer_lists, lists),
            signatures.VALUES_SIGNATURE: (self.answer, [*lists, ([None], tf.string, signatures.VALUES_INPUT)]),
            signatures.EXAMPLES_SIGNATURE: (self.answer_examples, [([None], tf.string, signatures.EXAMPLES_INPUT)]),
        }
        for name, (function, inputs) in endpoints.items():
            archive.add_endpoint(name, function, [tf.TensorSpec(*spec) for spec in inputs])
        archive.write_out(path, verbose=False)

    def answer_text(self, text: tf.Tensor) -> Outputs:
        return self.answer(text[:, None], tf.fill([tf.size(text), 1], UNKNOWN_CONFIDENCE), None)

    def answer_lists(self, hypotheses: tf.Tensor, confidences: tf.Tensor) -> Outputs:
        return self.answer(hypotheses, confidences, None)

    def answer_examples(self, examples: tf.Tensor) -> Outputs:
        specs = {
            signatures.HYPOTHESES_INPUT: tf.io.FixedLenFeature([signatures.HYPOTHESES], tf.string),
            signatures.CONFIDENCES_INPUT: tf.io.FixedLenFeature([signatures.HYPOTHESES], tf.float32),
        }
        return self.answer_lists(**tf.io.parse_example(examples, specs))

    def answer(self, hypotheses: tf.Tensor, confidences: tf.Tensor, values: tf.Tensor | None) -> Outputs:
        requests, width = tf.unstack(tf.shape(hypotheses))
        # A graph cannot refuse one row of a batch, so a confidence that makes no sense counts as unknown.
        confidences = tf.where((confidences >= 0) & (confidences <= 1), confidences, UNKNOWN_CONFIDENCE)
        texts, cut = readable(tf.reshape(hypotheses, [-1]))
        words = self.normaliser.locate(texts)
        hear = best_only if hypotheses.shape[1] == 1 else self.tokeniser.hear  # the same, in fewer ops
        lists = Lists(words.text, words.row // width, words.row % width)
        arguments = texts[::width], confidences[:, 0], words, lists, hear(words.text, words.row, confidences)
        outputs, slots, spans = self._understood(*arguments)
        if values is not None:
            known = self.repair.index.knows(spans) if self.repair else spans.row < 0
            own = repair_to_private(spans, slots["slot_names"], known, lists, values, self.normaliser, self.sounds)
            slots["slot_values"] = tf.where(own == "", slots["slot_values"], own)
        outputs["truncated"] |= cut[::width]
        return outputs | {name: padded(column, spans.row, requests) for name, column in slots.items()}

    def _understand(
        self, texts: tf.Tensor, confidence: tf.Tensor, words: Words, lists: Lists, heard: Heard
    ) -> tuple[Outputs, Outputs, Spans]:
        """Gives the outputs that have a row a request, and those that have one a slot."""
        inputs = self.tokeniser(heard, tf.size(texts))
        logits = self.task({**inputs, "confidence": confidence})
        probabilities, abstain = self.decision(logits, heard, tf.size(texts))

        of_best = chosen(lists.rank == 0)
        best = Words(*(tf.gather(column, of_best) for column in words._replace(row=lists.row)))
        spans, slots = self._slots(texts, best, logits["tags"], inputs["word_starts"])
        slots["slot_values"] = self.repair(spans, lists, slots["slot_heard"]) if self.repair else slots["slot_heard"]
        return self._intents(probabilities) | {"abstain": abstain, "truncated": inputs["truncated"]}, slots, spans

    def _intents(self, probabilities: tf.Tensor) -> Outputs:
        ranked = min(1 + NEXT_INTENTS, len(self.labels.pairs))
        confidences, pairs = tf.math.top_k(probabilities, ranked)
        domains, intents = (tf.gather(names, pairs) for names in zip(*self.labels.pairs, strict=True))
        columns = {"domain": domains, "intent": intents, "confidence": confidences}
        runners_up = {f"next_{name}s": column[:, 1:] for name, column in columns.items()}
        return {name: column[:, 0] for name, column in columns.items()} | runners_up

    def _slots(
        self, texts: tf.Tensor, words: Words, logits: tf.Tensor, word_starts: tf.Tensor
    ) -> tuple[Spans, Outputs]:
        """A raw token takes its first word's tag, whole. One that the encoder did not reach is in no slot."""
        position = offsets_in_rows(tf.ones_like(words.row), words.row)
        begins_token = (position == 0) | (words.start != tf.concat([[-1], words.start], 0)[:-1])
        tokens = chosen(begins_token)
        row, position = tf.gather(words.row, tokens), tf.gather(position, tokens)
        words_read = tf.reduce_sum(tf.sign(word_starts), axis=1)
        cells = tf.stack([row, tf.minimum(position, tf.shape(word_starts)[1] - 1)], axis=1)
        unread = tf.one_hot(OUTSIDE, self.labels.tags, 0.0, -1e9)
        tags = well_formed_tags(
            tf.where((position < tf.gather(words_read, row))[:, None], tf.gather_nd(logits, cells), unread), row
        )

        begins_slot = tags % 2
        first = chosen(begins_slot > 0)
        count, slot_row = tf.size(first), tf.gather(row, first)
        token_span = tf.where(tags == OUTSIDE, count, tf.cumsum(begins_slot) - 1)  # one more gathers the rest
        word_span = tf.gather(token_span, tf.cumsum(tf.cast(begins_token, tf.int32)) - 1)
        start = tf.gather(words.start, tf.gather(tokens, first))
        end = tf.math.unsorted_segment_max(words.end, word_span, count + 1)[:-1]
        text = tf.gather(texts, slot_row)
        heard = tf.strings.substr(text, start, end - start)
        start = tf.strings.length(tf.strings.substr(text, tf.zeros_like(start), start), unit="UTF8_CHAR")
        spans = Spans(joined(words.text, word_span, count + 1, " ")[:-1], slot_of(tf.gather(tags, first)), slot_row)
        return spans, {
            "slot_names": tf.gather([*self.labels.slots, ""], spans.slot),
            "slot_heard": heard,
            "slot_starts": start,
            "slot_ends": start + tf.strings.length(heard, unit="UTF8_CHAR"),
        }
