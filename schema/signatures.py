"""The served model's signatures, and requests and answers as Python records."""

from collections.abc import Mapping, Sequence
from typing import Any

from .answer import Answer
from .request import Request

TEXT_SIGNATURE = "serving_default"  # text [batch]
ASR_SIGNATURE = "asr"  # hypotheses and confidences, [batch, HYPOTHESES]
VALUES_SIGNATURE = "asr_with_values"  # those, and values [batch]: lines of a slot's name, a tab and a value
EXAMPLES_SIGNATURE = "examples"  # serialised tf.Examples [batch] with those two features

TEXT_INPUT, HYPOTHESES_INPUT, CONFIDENCES_INPUT, EXAMPLES_INPUT = "text", "hypotheses", "confidences", "examples"
VALUES_INPUT = "values"


def inputs_for(requests: Sequence[Request]) -> tuple[str, dict[str, list[Any]]]:
    """The simplest signature that takes them all, and its inputs."""
    if all(len(each.hypotheses) == 1 and each.hypotheses[0][1] is None and not each.values for each in requests):
        return TEXT_SIGNATURE, {TEXT_INPUT: [request.hypotheses[0][0].encode() for request in requests]}
    rows = [request.padded() for request in requests]
    inputs: dict[str, list[Any]] = {
        HYPOTHESES_INPUT: [texts for texts, _ in rows],
        CONFIDENCES_INPUT: [scores for _, scores in rows],
    }
    if not any(request.values for request in requests):
        return ASR_SIGNATURE, inputs
    values = ["\n".join(map("\t".join, request.values)).encode() for request in requests]
    return VALUES_SIGNATURE, inputs | {VALUES_INPUT: values}


def answers_from(outputs: Mapping[str, Any]) -> list[Answer]:
    """From an array for each of the model's outputs."""
    rows = zip(*(column.tolist() for column in outputs.values()), strict=True)
    return [Answer.from_outputs(dict(zip(outputs, row, strict=True))) for row in rows]
