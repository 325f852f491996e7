"""What the pushed folder, the servers and the client agree on."""

from collections.abc import Sequence
from typing import Any

from .corpus.rows import shown
from .errors import InputError, suggestion
from .request import Request
from .signatures import inputs_for

MODEL_NAME = "misheard"
# The version before the newest stays loaded, so a rollback is immediate and a pinned client outlives one push.
LOADED_VERSIONS = 2
REQUEST_ROWS = 256  # TF Serving's max_batch_size
REQUEST_BYTES = 16 << 20  # the local server's limit

_TEXTS = ("Set an alarm for 6:30 a.m., please", "")


def require_known_slot(key: str, name: str, slots: Sequence[str]) -> None:
    """For a name under one of a request's keys."""
    if name not in slots:
        advice = suggestion(name, slots)
        raise InputError(f'"{key}" names the slot {shown(name)}, which the model does not have. {advice}')


def warm_up_inputs() -> dict[str, dict[str, Any]]:
    """Inputs by signature. TF Serving drops a version whose warm-up fails, so the check before a push runs them too."""
    texts, hypotheses = [*map(Request.of_text, _TEXTS)], (("sat an alarm", 0.5), ("set an alarm", None))
    batches = texts, [*texts, Request(hypotheses)], [*texts, Request(hypotheses, (("time", "six"),))]
    return dict(map(inputs_for, batches))
