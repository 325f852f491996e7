"""The served model's signatures, and requests and predictions as their tensors."""

from collections.abc import Mapping, Sequence
from typing import Any

from .answer import Answer, Prediction
from .outputs import read_record
from .request import Request, encoded

TEXT_SIGNATURE = "serving_default"  # text [batch]
ASR_SIGNATURE = "asr"  # hypotheses and confidences, [batch, HYPOTHESES]
VALUES_SIGNATURE = "asr_with_values"  # those, and values [batch]: lines of a slot's name, a tab and a value
EXAMPLES_SIGNATURE = "examples"  # serialised tf.Examples [batch] with those two features
RESOLVER_SIGNATURE = "resolver"  # model_id [batch], which gives resolver [batch]: the data of the step after the model

TEXT_INPUT, HYPOTHESES_INPUT, CONFIDENCES_INPUT, EXAMPLES_INPUT = "text", "hypotheses", "confidences", "examples"
VALUES_INPUT, MODEL_ID_INPUT = "values", "model_id"
RESOLVER_OUTPUT = "resolver"
LIST_OUTPUTS = ("slot_", "next_", "word_")  # outputs that begin so have a list for each request


def inputs_for(requests: Sequence[Request]) -> tuple[str, dict[str, list[Any]]]:
    """The simplest signature that takes them all, and its inputs."""
    if all(len(each.hypotheses) == 1 and each.hypotheses[0][1] is None and not each.values for each in requests):
        return TEXT_SIGNATURE, {TEXT_INPUT: [encoded(request.hypotheses[0][0]) for request in requests]}
    rows = [request.padded() for request in requests]
    inputs: dict[str, list[Any]] = {
        HYPOTHESES_INPUT: [texts for texts, _ in rows],
        CONFIDENCES_INPUT: [scores for _, scores in rows],
    }
    if not any(request.values for request in requests):
        return ASR_SIGNATURE, inputs
    values = ["\n".join(map("\t".join, request.values)).encode() for request in requests]
    return VALUES_SIGNATURE, inputs | {VALUES_INPUT: values}


def predictions_from(outputs: Mapping[str, Any]) -> list[Prediction]:
    """From an array for each of the model's outputs."""
    rows = zip(*(column.tolist() for column in outputs.values()), strict=True)
    return [read_record(Prediction, dict(zip(outputs, row, strict=True))) for row in rows]


def answers_from(outputs: Mapping[str, Any]) -> list[Answer]:
    """As the model gives them, before `resolution`."""
    return [prediction.answer for prediction in predictions_from(outputs)]
