"""Domain, intent and slot models that stand up to speech recognition errors."""

from importlib import import_module
from typing import Any

# Imported on first use: the pipeline takes seconds to import, and most commands do without it.
_PUBLIC = {
    "AdversarialLoss": ".models.training.losses",
    "ConfidenceAware": ".models.confidence_aware",
    "ConfidenceAwareDense": ".models.confidence_aware",
    "Config": ".pipeline.config",
    "InputError": ".schema.errors",
    "QLoss": ".models.training.losses",
    "build_pipeline": ".pipeline.dag",
    "load_run": ".pipeline.report.loading",
}


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_PUBLIC[name], __name__), name)
