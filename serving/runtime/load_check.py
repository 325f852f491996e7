"""As a program, given a model's folder, this fails unless TF Serving could load the model and get answers."""

import sys
from pathlib import Path

from ...schema.errors import InputError
from ...schema.serving_contract import warm_up_inputs
from ...schema.signatures import answers_from
from ...schema.storage.model_card import ModelCard
from .c_api import Session
from .c_library import TensorFlowError
from .linked_ops import unlinked_ops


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
