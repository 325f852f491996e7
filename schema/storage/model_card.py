"""What is stored beside a SavedModel, in the folder that TF Serving leaves alone."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ..errors import InputError
from .stored_json import read_versioned

MODEL_FORMAT = 1
CARD_FILE = "assets.extra/misheard.json"
# The `row_key` of every training row, as a sorted NumPy array.
TRAINED_ROWS_FILE = "assets.extra/trained_rows.npy"
RESOLVER_FILE = "assets.extra/resolver.json.gz"  # what the step after the model knows; 0.1.0 wrote none


@dataclass(frozen=True)
class ModelCard:
    model_id: str  # new with each training
    language: str
    settings: dict[str, Any]
    corpus_fingerprint: str
    libraries: dict[str, str]
    intents: list[str]
    domains: list[str]
    slots: list[str]
    training_rows: int
    # For each release, how many training rows' lists were "used", "under_floor" or "excluded".
    hypothesis_lists: dict[str, dict[str, int]]
    epochs_run: int
    best_epoch: int
    simulated_lists: int = 0
    # After pretraining: the mean cosine of dev's "confused" word pairs and of "random" ones, before it and after.
    closeness: dict[str, list[float]] = field(default_factory=dict)
    format: int = MODEL_FORMAT

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1, ensure_ascii=False)

    @classmethod
    def read(cls, model_dir: Path) -> "ModelCard":
        fields = read_versioned(model_dir / CARD_FILE, MODEL_FORMAT, model_dir)
        try:
            return cls(**fields)
        except TypeError:
            raise InputError(f"{model_dir / CARD_FILE} is damaged: its keys are not those of a model's card") from None
