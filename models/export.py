"""The served graph, from raw strings to labels and slot values, and its export as a SavedModel."""

import uuid
from base64 import b64encode
from collections.abc import Callable

import keras
import tensorflow as tf

from ..schema import signatures
from ..schema.features import UNKNOWN_CONFIDENCE
from ..schema.request import HYPOTHESES
from .decoding.decision import Decision
from .flat import chosen, padded
from .inputs.nbest import MergedList, best_only
from .inputs.normaliser import LocatedWords, Normaliser, readable
from .inputs.piece_inputs import PieceInputs
from .labels import Labels
from .precision import as_constants
from .request_cost import answer_within_cost
from .slots.private_values import repair_to_private
from .slots.repair import Repair
from .slots.sounds import Sounds
from .slots.spans import likeliest_slots, tagged_spans
from .slots.value_index import Lists, Spans
from .task_model import TaskModel

type Outputs = dict[str, tf.Tensor]

NEXT_INTENTS = 2
PRESENCE = "slot_presence"  # how likely it is that the request has the slot at all, whatever its words
_PRESENCE_OF_A_KNOWN_VALUE = 0.3
_WORDLESS = r"[^\p{L}\p{N}]*"
# Under an empty best hypothesis, one with less than this share of its confidence is noise.
_LEAST_SHARE_OF_SILENCE = 0.1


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
        self.model_id, self.least_presence = uuid.uuid4().hex, tf.Variable(0.0)
        # The signatures share this, so it is traced, stored and loaded once.
        self._understood = tf.function(self._understand, autograph=False)

    def save(self, path: str, resolver: bytes) -> None:
        """`resolver` is what a client needs for the step after the model. It can get that from nowhere else."""
        stored = tf.Variable(b64encode(resolver))  # REST replies hold only UTF-8

        def give_resolver(model_id: tf.Tensor) -> Outputs:
            # Once, however many rows ask: it can be large.
            wanted = (model_id == self.model_id) & (tf.cumsum(tf.cast(model_id == self.model_id, tf.int32)) == 1)
            return {signatures.RESOLVER_OUTPUT: tf.where(wanted, stored, "")}

        # tf.saved_model.save on a Keras 3 model gives a file that Python loads and TF Serving does not.
        archive = keras.export.ExportArchive()
        # The endpoints bring the weights with them. Tracking the model as well would store each one twice.
        for tables in (self.normaliser, self.tokeniser, self.sounds):
            archive.track(tables)
        shape = [None, HYPOTHESES]
        lists = [(shape, tf.string, signatures.HYPOTHESES_INPUT), (shape, tf.float32, signatures.CONFIDENCES_INPUT)]
        values = [None], tf.string, signatures.VALUES_INPUT
        endpoints: dict[str, tuple[Callable[..., Outputs], list[tuple]]] = {
            signatures.TEXT_SIGNATURE: (self.answer_text, [([None], tf.string, signatures.TEXT_INPUT)]),
            signatures.ASR_SIGNATURE: (self.answer_lists, lists),
            signatures.VALUES_SIGNATURE: (self.answer_with_values, [*lists, values]),
            signatures.EXAMPLES_SIGNATURE: (self.answer_examples, [([None], tf.string, signatures.EXAMPLES_INPUT)]),
            signatures.RESOLVER_SIGNATURE: (give_resolver, [([None], tf.string, signatures.MODEL_ID_INPUT)]),
        }
        for name, (function, inputs) in endpoints.items():
            archive.add_endpoint(name, function, [tf.TensorSpec(*spec) for spec in inputs])
        archive.write_out(path, verbose=False)

    def answer_text(self, text: tf.Tensor) -> Outputs:
        return self.answer_lists(text[:, None], tf.fill([tf.size(text), 1], UNKNOWN_CONFIDENCE))

    def answer_lists(self, hypotheses: tf.Tensor, confidences: tf.Tensor) -> Outputs:
        return self.answer(hypotheses=hypotheses, confidences=confidences)

    def answer_with_values(self, hypotheses: tf.Tensor, confidences: tf.Tensor, values: tf.Tensor) -> Outputs:
        return self.answer(hypotheses=hypotheses, confidences=confidences, values=values)

    def answer_examples(self, examples: tf.Tensor) -> Outputs:
        specs = {
            signatures.HYPOTHESES_INPUT: tf.io.FixedLenFeature([HYPOTHESES], tf.string),
            signatures.CONFIDENCES_INPUT: tf.io.FixedLenFeature([HYPOTHESES], tf.float32),
        }
        return self.answer_lists(**tf.io.parse_example(examples, specs))

    def answer(self, **inputs: tf.Tensor) -> Outputs:
        return answer_within_cost(self._answer_batch, inputs, len(self.labels.pairs))

    def _answer_batch(self, inputs: dict[str, tf.Tensor]) -> Outputs:
        outputs, slots, row = self._found(**inputs)
        sure = chosen(slots.pop(PRESENCE) >= self.least_presence)
        return _with_slots(outputs, {name: tf.gather(each, sure) for name, each in slots.items()}, tf.gather(row, sure))

    def with_every_slot(self, hypotheses: tf.Tensor, confidences: tf.Tensor) -> Outputs:
        """However doubtful, and with the presence of each."""
        return _with_slots(*self._found(hypotheses, confidences))

    def _found(
        self, hypotheses: tf.Tensor, confidences: tf.Tensor, values: tf.Tensor | None = None
    ) -> tuple[Outputs, Outputs, tf.Tensor]:
        """The outputs that have a row a request, those that have one a slot, and each slot's request."""
        width = hypotheses.shape[1] or tf.shape(hypotheses)[1]
        # A graph cannot refuse one row of a batch, so a confidence that makes no sense counts as unknown.
        confidences = tf.where((confidences >= 0) & (confidences <= 1), confidences, UNKNOWN_CONFIDENCE)
        texts, cut = readable(tf.reshape(hypotheses, [-1]))
        rank = tf.zeros(tf.shape(hypotheses)[:1], tf.int32)
        if hypotheses.shape[1] != 1:
            rank, order = _spoken_first(tf.reshape(texts, tf.shape(hypotheses)), confidences)
            texts, cut = tf.gather(texts, order), tf.gather(cut, order)
            confidences = tf.reshape(tf.gather(tf.reshape(confidences, [-1]), order), tf.shape(confidences))
        words = self.normaliser.locate(texts)
        hear = best_only if hypotheses.shape[1] == 1 else self.tokeniser.hear  # the same, in fewer ops
        lists = Lists(
            words.text, words.row // width, words.row % width, tf.gather(tf.reshape(confidences, [-1]), words.row)
        )
        arguments = texts[::width], confidences[:, 0], words, lists, hear(words.text, words.row, confidences)
        outputs, slots, spans = self._understood(*arguments)
        if values is not None:
            known = self.repair.index.knows(spans) if self.repair else spans.row < 0
            own = repair_to_private(spans, slots["slot_names"], known, lists, values, self.normaliser, self.sounds)
            slots["slot_values"] = tf.where(own == "", slots["slot_values"], own)
            slots[PRESENCE] = tf.where(own == "", slots[PRESENCE], 1.0)
        outputs["truncated"] |= cut[::width]
        return outputs | {"hypothesis": rank, "model_id": tf.fill(tf.shape(rank), self.model_id)}, slots, spans.row

    def _understand(
        self, texts: tf.Tensor, confidence: tf.Tensor, words: LocatedWords, lists: Lists, heard: MergedList
    ) -> tuple[Outputs, Outputs, Spans]:
        inputs = self.tokeniser(heard, tf.size(texts))
        # Made while tracing: a constant from outside would reach the loop over batches as a mere argument.
        with keras.StatelessScope(as_constants(self.task)):
            logits = self.task({**inputs, "confidence": confidence})
        probabilities, abstain = self.decision(logits, heard, tf.size(texts))

        of_best = chosen(lists.rank == 0)
        best = LocatedWords(*(tf.gather(column, of_best) for column in words._replace(row=lists.row)))
        spans, slots, presence = tagged_spans(self.labels, texts, best, logits["tags"], inputs["word_starts"])
        values = slots["slot_heard"]
        if self.repair:
            values, known = self.repair(spans, lists, values)
            presence += _PRESENCE_OF_A_KNOWN_VALUE * tf.cast(known | (values != slots["slot_heard"]), tf.float32)
        slots |= {"slot_values": values, PRESENCE: presence}
        outputs = self._intents(probabilities) | likeliest_slots(self.labels, logits["tags"], inputs["word_starts"])
        return outputs | {"abstain": abstain, "truncated": inputs["truncated"]}, slots, spans

    def _intents(self, probabilities: tf.Tensor) -> Outputs:
        ranked = min(1 + NEXT_INTENTS, len(self.labels.pairs))
        confidences, pairs = tf.math.top_k(probabilities, ranked)
        domains, intents = (tf.gather(names, pairs) for names in zip(*self.labels.pairs, strict=True))
        columns = {"domain": domains, "intent": intents, "confidence": confidences}
        runners_up = {f"next_{name}s": column[:, 1:] for name, column in columns.items()}
        return {name: column[:, 0] for name, column in columns.items()} | runners_up


def _spoken_first(hypotheses: tf.Tensor, confidences: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Each list's first hypothesis that has words, and the flat order that swaps it with an empty best one."""
    credible = (confidences < 0) | (confidences >= _LEAST_SHARE_OF_SILENCE * confidences[:, :1])
    spoken = credible & ~tf.strings.regex_full_match(hypotheses, _WORDLESS)
    rank = tf.argmax(tf.cast(spoken, tf.int32), axis=1, output_type=tf.int32)
    requests, width = tf.unstack(tf.shape(hypotheses))
    ranks = tf.range(width)
    swapped = tf.where(ranks == 0, rank[:, None], tf.where(ranks == rank[:, None], 0, ranks))
    return rank, tf.reshape(swapped + tf.range(requests)[:, None] * width, [-1])


def _with_slots(outputs: Outputs, slots: Outputs, row: tf.Tensor) -> Outputs:
    requests = tf.size(outputs["intent"])
    return outputs | {name: padded(column, row, requests) for name, column in slots.items()}
