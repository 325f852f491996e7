"""Transformed examples to model inputs. Works on many utterances at a time, with the serving graph's own text code."""

from collections.abc import Callable, Iterator, Sequence

import tensorflow as tf

from ...models.inputs.normaliser import split_joined
from ...models.inputs.piece_inputs import PieceInputs
from ...models.labels import OUTSIDE, UNLABELLED, Labels, tag_of
from ...schema import features as f
from ...schema.request import HYPOTHESES
from ..example_files import records
from ..sampling import stratified_sample
from .paired_batches import Batch, as_pairs, endless_batches, no_autograph, per_word

# Some requests bring the best hypothesis alone, so some training pairs do too.
_ONE_BEST_SHARE = 0.2
_REAL_SHARE = 0.5
_DEV_ROWS = 3_000
_MIN_ROWS_PER_LABEL = 10
_VIEW_BATCH_ROWS = 64
_NO_RANK = -2  # that no hypothesis follows


class Batcher:
    """A row's texts are numbered from its transcript, 0, through its hypotheses. -1 is no text."""

    def __init__(self, feature_spec: dict, tokeniser: PieceInputs, labels: Labels) -> None:
        self._feature_spec, self._tokeniser, self._labels = feature_spec, tokeniser, labels
        self._domains, self._intents, self._slots = map(_positions, (labels.domains, labels.intents, labels.slots))
        self._pairs = _positions(["\t".join(pair) for pair in labels.pairs])
        self._pairs_by_intent = _positions([intent for _, intent in labels.pairs])

    def training(self, files: Sequence[str], rows: int, batch_size: int, seed: int) -> tf.data.Dataset:
        """Endless batches of similar length. Each pass pairs a transcript with one of its hypotheses, at random."""
        return endless_batches(files, rows, batch_size, seed, self._pairs_of)

    def dev(self, files: Sequence[str]) -> tf.data.Dataset:
        """The transcript and every release's list, as serving would get them, for a sample of the rows."""
        sample = stratified_sample(files, _DEV_ROWS, 1, self._feature_spec[f.SLOT_NAME])
        return self._all_views(sample, lambda examples: examples[f.ASR_RANK] == 0).cache()

    def paired_views(self, files: Sequence[str], texts: int) -> tf.data.Dataset:
        """The transcript and every list that training can pair with it, for a sample of the rows.

        The sample has about `texts` texts, and more where a rare label would be short of rows.
        """

        def pairable(examples: dict) -> tf.RaggedTensor:
            return examples[f.ASR_PAIRED] != f.NOT_PAIRED

        first = tf.io.parse_example(next(iter(records(files).batch(1_000))), self._feature_spec)
        rows = texts / (1 + sum(pairable(first).values.numpy()) / len(first[f.INTENT]))
        min_per_label = max(_MIN_ROWS_PER_LABEL, rows / len(self._labels.pairs) / 2)
        sample = stratified_sample(files, int(rows), int(min_per_label), self._feature_spec[f.SLOT_NAME])
        return self._all_views(sample, pairable)

    def _all_views(self, sample: list[bytes], wanted: Callable[[dict], tf.RaggedTensor]) -> tf.data.Dataset:
        def views(serialised: tf.Tensor) -> Batch:
            examples = tf.io.parse_example(serialised, self._feature_spec)
            marks = _numbered(tf.ones_like(serialised, tf.bool), wanted(examples), False)
            row, text = tf.unstack(tf.cast(tf.where(marks), tf.int32), axis=1)
            return self._views(examples, row, text, tf.ones_like(row, tf.bool))

        return tf.data.Dataset.from_tensor_slices(sample).batch(_VIEW_BATCH_ROWS).map(no_autograph(views))

    def _pairs_of(self, serialised: tf.Tensor, seeds: tf.Tensor) -> Batch:
        examples, count = tf.io.parse_example(serialised, self._feature_spec), tf.size(serialised)
        kinds = _numbered(tf.zeros([count], tf.int64), examples[f.ASR_PAIRED], f.NOT_PAIRED)
        draws = tf.random.stateless_uniform(tf.shape(kinds), seeds[0])
        # The transcript's own draw decides whether a row with both kinds of list gets a real one.
        wanted = tf.cast(tf.where(draws[:, :1] < _REAL_SHARE, f.PAIRED_REAL, f.PAIRED_SIMULATED), tf.int64)
        pairable = kinds != f.NOT_PAIRED
        draws = tf.where(pairable, draws + tf.cast(kinds == wanted, tf.float32), -1.0)
        heard = tf.where(tf.reduce_any(pairable, axis=1), tf.argmax(draws, axis=1, output_type=tf.int32), -1)
        text = tf.reshape(tf.stack([tf.zeros_like(heard), heard], axis=1), [-1])
        whole_list = tf.random.stateless_uniform(tf.shape(text), seeds[1]) >= _ONE_BEST_SHARE
        return as_pairs(_for_network(self._views(examples, tf.repeat(tf.range(count), 2), text, whole_list)))

    def _views(self, examples: dict, row: tf.Tensor, text: tf.Tensor, whole_list: tf.Tensor) -> Batch:
        """Inputs and labels for each `text` of each `row`, with the hypotheses below it where `whole_list`."""
        exists, text = text >= 0, tf.maximum(text, 0)
        below = tf.range(HYPOTHESES)

        def from_text_on(of_transcript: object, name: str, padding: object) -> tf.Tensor:
            first = tf.broadcast_to(
                tf.convert_to_tensor(of_transcript, examples[name].dtype), tf.shape(examples[f.WORDS])
            )
            table = tf.gather(_numbered(first, examples[name], padding), row)
            return tf.gather(table, text[:, None] + below, batch_dims=1)

        ranks = tf.cast(from_text_on(_NO_RANK, f.ASR_RANK, _NO_RANK), tf.int32)
        in_list = (ranks == ranks[:, :1] + below) & ((text > 0) & whole_list)[:, None]
        texts = tf.where(
            in_list | ((below == 0) & exists[:, None]), from_text_on(examples[f.WORDS], f.ASR_WORDS, ""), ""
        )
        given = from_text_on(1.0, f.ASR_CONFIDENCE, 1.0)
        confidences = tf.where(in_list, given, f.UNKNOWN_CONFIDENCE)
        heard = self._tokeniser.hear(*split_joined(tf.reshape(texts, [-1])), confidences)
        inputs = self._tokeniser(heard, tf.size(row))
        del inputs["truncated"]

        is_word = inputs["word_starts"] > 0
        slot_ids = per_word(from_text_on(examples[f.SLOT_IDS], f.ASR_SLOT_IDS, "")[:, 0], is_word)
        slots = tf.gather(self._slots.lookup(examples[f.SLOT_NAME]), row).to_tensor(-1)
        domain, intent = tf.gather(examples[f.DOMAIN], row), tf.gather(examples[f.INTENT], row)
        return {
            **inputs,
            "heard": heard,
            "piece_mask": inputs["piece_mask"] & exists[:, None],
            "confidence": tf.where(text == 0, 1.0, confidences[:, 0]),
            "asr_confidence": given[:, 0],  # for the loss, even where the model is not told
            "domain": self._domains.lookup(domain),
            "intent": self._intents.lookup(intent),
            "pair": tf.where(
                domain == "", self._pairs_by_intent.lookup(intent), self._pairs.lookup(domain + "\t" + intent)
            ),
            "tags": _tags(slot_ids, slots),
            "alignment": per_word(from_text_on("", f.ASR_ALIGNMENT, "")[:, 0], is_word),
        }


def inference(model: Callable[[Batch], Batch], views: tf.data.Dataset) -> Callable[[Batch], Batch]:
    """The model as a graph, traced once for batches of any shape."""
    return tf.function(lambda batch: model(_for_network(batch)), input_signature=[views.element_spec], autograph=False)


def row_keys(files: Sequence[str]) -> Iterator[tf.Tensor]:
    spec = {f.ROW_KEY: tf.io.FixedLenFeature([], tf.int64)}
    return (tf.io.parse_example(batch, spec)[f.ROW_KEY] for batch in records(files).batch(10_000))


def _for_network(views: Batch) -> Batch:
    return {name: column for name, column in views.items() if name != "heard"}


def _positions(names: Sequence[str]) -> tf.lookup.StaticHashTable:
    """Gives -1 for an unknown name. A line break, which no label has, keeps the table from being empty."""
    positions = {name: position for position, name in enumerate([*names, "\n"])}
    return tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(list(positions), list(positions.values())), -1)


def _numbered(of_transcripts: tf.Tensor, of_hypotheses: tf.RaggedTensor, padding: object) -> tf.Tensor:
    """A value for each text of each row, with room to read a whole list from any of them."""
    shape = of_hypotheses.bounding_shape() + tf.constant([0, HYPOTHESES], tf.int64)
    hypotheses = of_hypotheses.to_tensor(padding, shape=shape)
    return tf.concat([of_transcripts[:, None], hypotheses], axis=1)


def _tags(slot_ids: tf.Tensor, slots: tf.Tensor) -> tf.Tensor:
    slot = tf.gather(tf.pad(slots, [[0, 0], [0, 1]], constant_values=-1), tf.maximum(slot_ids, 0), batch_dims=1)
    inside = slot_ids == tf.pad(slot_ids, [[0, 0], [1, 0]], constant_values=f.NO_SLOT)[:, :-1]
    tags = tf.where((slot_ids >= 0) & (slot >= 0), tag_of(slot, tf.cast(inside, tf.int32)), UNLABELLED)
    return tf.where(slot_ids == f.NO_SLOT, OUTSIDE, tags)
