"""Bounds the memory that a call of the exported model takes, since TF Serving puts nothing in front of it."""

from collections.abc import Callable

import tensorflow as tf

from ..schema import limits
from ..schema import request_cost as cost
from ..schema.features import UNKNOWN_CONFIDENCE
from ..schema.signatures import CONFIDENCES_INPUT, HYPOTHESES_INPUT, VALUES_INPUT
from .inputs.normaliser import readable

type Columns = dict[str, tf.Tensor]  # each with a row a request

# A call this small is neither costly nor overlong, and is spared the ops that would work that out.
_FEW_REQUESTS, _FEW_BYTES = 8, limits.NBEST_WORDS // 4


def answer_within_cost(answer: Callable[[Columns], Columns], inputs: Columns, intents: int) -> Columns:
    """What `answer` gives for `inputs`, worked out in batches of bounded cost.

    An overlong n-best list is truncated, and private values past the limit fail the call. Outputs of two dimensions
    are padded to one width, with "" or 0.
    """
    requests = tf.shape(inputs[HYPOTHESES_INPUT], tf.int64)[0]
    texts = [inputs[name] for name in (HYPOTHESES_INPUT, VALUES_INPUT) if name in inputs]
    size = tf.add_n([tf.reduce_sum(_length(column, "BYTE")) for column in texts])
    inputs, costs, overlong = tf.cond(
        (size <= _FEW_BYTES) & (requests <= _FEW_REQUESTS),
        lambda: (inputs, tf.ones([requests], tf.int64), tf.zeros([requests], tf.bool)),
        lambda: _costed(inputs, intents),
    )
    outputs = _in_batches(answer, inputs, costs)
    return outputs | {"truncated": outputs["truncated"] | overlong}


def _costed(inputs: Columns, intents: int) -> tuple[Columns, tf.Tensor, tf.Tensor]:
    """The inputs with overlong lists truncated, each request's cost, and which were overlong."""
    texts = readable(inputs[HYPOTHESES_INPUT])[0]
    best, lower = _sizes(texts)
    overlong = cost.is_overlong(best, lower)
    start = tf.strings.substr(texts[:, :1], 0, limits.TRUNCATED_CHARACTERS, unit="UTF8_CHAR")
    best = cost.TextSize(*(tf.where(overlong, *pair) for pair in zip(_sizes(start)[0], best, strict=True)))
    lower = cost.TextSize(*(tf.where(overlong, tf.zeros_like(column), column) for column in lower))
    values = _values_size(inputs[VALUES_INPUT]) if VALUES_INPUT in inputs else cost.ValuesSize()
    costs = cost.memory_cost(best, lower, values, intents, tf.minimum)

    is_best, cut = tf.range(texts.shape[1]) == 0, overlong[:, None]
    truncated = {
        HYPOTHESES_INPUT: tf.where(cut, tf.where(is_best, start, ""), inputs[HYPOTHESES_INPUT]),
        CONFIDENCES_INPUT: tf.where(cut & ~is_best, UNKNOWN_CONFIDENCE, inputs[CONFIDENCES_INPUT]),
    }
    affordable = tf.reduce_all((costs <= cost.MOST_COST) | (values.lines == 0))
    with tf.control_dependencies([tf.raw_ops.Assert(condition=affordable, data=[cost.TOO_COSTLY])]):
        return inputs | truncated, tf.identity(costs), overlong


def _in_batches(answer: Callable[[Columns], Columns], inputs: Columns, costs: tf.Tensor) -> Columns:
    """The batches are those of `schema.request_cost.batches_within_cost`."""
    specs = {name: tf.TensorSpec([None, *column.shape[1:]], column.dtype) for name, column in inputs.items()}
    answer_batch = tf.function(answer, autograph=False).get_concrete_function(specs)
    kinds = answer_batch.structured_outputs
    costs, order = tf.math.top_k(costs, tf.size(costs))

    def step(start: tf.Tensor, earlier: Columns) -> tuple[tf.Tensor, Columns]:
        end = start + tf.cast(tf.maximum(cost.BATCH_COST // costs[start], 1), tf.int32)
        batch = order[start:end]
        outputs = answer_batch({name: tf.gather(column, batch) for name, column in inputs.items()})
        return end, tf.cond(start > 0, lambda: tf.nest.map_structure(_stacked, earlier, outputs), lambda: outputs)

    _, outputs = tf.while_loop(
        lambda start, _: start < tf.size(order),
        step,
        (0, {name: tf.zeros([size or 0 for size in kind.shape], kind.dtype) for name, kind in kinds.items()}),
        shape_invariants=(tf.TensorShape([]), {name: kind.shape for name, kind in kinds.items()}),
        parallel_iterations=1,
    )
    places = tf.math.invert_permutation(order)
    return {name: tf.gather(column, places) for name, column in outputs.items()}


def _stacked(upper: tf.Tensor, lower: tf.Tensor) -> tf.Tensor:
    if upper.shape[1:].is_fully_defined():
        return tf.concat([upper, lower], 0)
    width = tf.maximum(tf.shape(upper)[1], tf.shape(lower)[1])
    fillers = (tf.zeros([tf.shape(part)[0], width - tf.shape(part)[1]], part.dtype) for part in (upper, lower))
    return tf.concat([tf.concat(pair, 1) for pair in zip((upper, lower), fillers, strict=True)], 0)


def _sizes(texts: tf.Tensor) -> tuple[cost.TextSize, cost.TextSize]:
    """Of each request's best hypothesis, and of its lower ones together."""
    columns = cost.TextSize.of(texts, _length(texts), _count)
    best = cost.TextSize(*(column[:, 0] for column in columns))
    return best, cost.TextSize(*(tf.reduce_sum(column[:, 1:], axis=1) for column in columns))


def _values_size(values: tf.Tensor) -> cost.ValuesSize:
    values = tf.strings.unicode_transcode(values, "UTF-8", "UTF-8")
    return cost.ValuesSize.of(values, tf.strings.regex_replace(values, cost.SLOT_NAME, ""), _length, _count)


def _length(texts: tf.Tensor, unit: str = "UTF8_CHAR") -> tf.Tensor:
    return tf.cast(tf.strings.length(texts, unit=unit), tf.int64)


def _count(texts: tf.Tensor, pattern: str) -> tf.Tensor:
    return tf.cast(
        tf.strings.length(tf.strings.regex_replace(texts, pattern, r"\0.")) - tf.strings.length(texts), tf.int64
    )
