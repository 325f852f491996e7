"""`python -m misheard.serving.load_check MODEL_DIR` fails unless the model gives sound answers through the C API."""

import sys
from pathlib import Path

from ..schema import signatures
from ..schema.model_card import ModelCard
from ..schema.signatures import Request, answers_from, asr_inputs
from .c_api import Session

_TEXTS = ["Set an alarm for 6:30 a.m., please", ""]


def check(model_dir: Path) -> None:
    session, card = Session(model_dir), ModelCard.read(model_dir)
    requests = [*map(Request.of_text, _TEXTS), Request((("sat an alarm", 0.5), ("set an alarm", None)))]
    answers = [
        *answers_from(session.run(signatures.TEXT_SIGNATURE, {signatures.TEXT_INPUT: [t.encode() for t in _TEXTS]})),
        *answers_from(session.run(signatures.ASR_SIGNATURE, asr_inputs(requests))),
    ]
    for answer in answers:
        if answer.intent not in card.intents or not 0 <= answer.confidence <= 1:
            sys.exit(f"unsound answer: {answer}")


if __name__ == "__main__":
    check(Path(sys.argv[1]))
