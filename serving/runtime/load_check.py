"""As a program, given a model's folder, this fails unless TF Serving could load the model and get answers."""

import sys
from pathlib import Path
from typing import Any

from ...schema.errors import InputError
from ...schema.serving_contract import warm_up_inputs
from ...schema.signatures import answers_from
from ...schema.storage.model_card import ModelCard
from .c_api import Session
from .c_library import TensorFlowError, core_ops

# TF Serving 2.20 links TensorFlow's core and TF Text's `ops_lib` (tensorflow_serving/model_servers/BUILD). It has no
# Python, XLA is off, and its ICU lacks the data for case folding and NFKC. These are what we use of `ops_lib`.
TEXT_OPS = {"NormalizeUTF8", "RegexSplitWithOffsets", "FastWordpieceTokenizeWithOffsets"}
TEXT_OPS |= {"SentencepieceOp", "SentencepieceTokenizeOp"}
_PYTHON_OPS = {"EagerPyFunc", "PyFunc", "PyFuncStateless"}
_MUST_COMPILE = "_XlaMustCompile"


def unlinked_ops(graph: Any) -> set[str]:
    """What a GraphDef and its functions need, and TF Serving lacks."""
    functions = graph.library.function
    nodes = [*graph.node, *(node for function in functions for node in function.node_def)]
    linked = {op for op in core_ops() - _PYTHON_OPS if not op.startswith("Xla")} | TEXT_OPS
    unlinked = {node.op for node in nodes} - linked - {function.signature.name for function in functions}
    forms = {node.attr["normalization_form"].s.decode() for node in nodes if node.op.startswith("NormalizeUTF8")}
    unlinked |= forms - {"NFC", "NFD"}
    if any(_MUST_COMPILE in part.attr and part.attr[_MUST_COMPILE].b for part in [*nodes, *functions]):
        unlinked.add("jit_compile")
    return unlinked


def checked_session(model_dir: Path) -> Session:
    """The model, loaded and warm. Raises InputError unless it gives sound answers."""
    try:
        card, session = ModelCard.read(model_dir), Session(model_dir)
        for signature, inputs in warm_up_inputs().items():
            outputs = session.run(signature, inputs)
            if len({array.shape[:1] for array in outputs.values()} | {(len(rows),) for rows in inputs.values()}) > 1:
                raise InputError(f"{model_dir} cannot be batched: an output of {signature} lacks a row a request")
            for answer in answers_from(outputs):
                if answer.intent not in card.intents or not 0 <= answer.confidence <= 1:
                    raise InputError(f"{model_dir} gives an unsound answer: {answer}")
    except (TensorFlowError, OSError, ValueError, KeyError) as error:
        raise InputError(f"{model_dir} does not load: {error}") from None
    return session


def require_fit_to_push(model_dir: Path) -> None:
    if unlinked := unlinked_ops(checked_session(model_dir).meta_graph.graph_def):
        raise InputError(f"{model_dir} needs what TF Serving lacks: {', '.join(sorted(unlinked))}")


if __name__ == "__main__":
    try:
        require_fit_to_push(Path(sys.argv[1]))
    except InputError as fault:
        sys.exit(str(fault))
