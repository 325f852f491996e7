"""Answering requests with a pushed model."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .client.grpc_client import Client
    from .status import ServingError

__all__ = ["Client", "ServingError"]

# Imported on first use: TF Serving's messages bring all of TensorFlow, which `predict` does without.
_MODULES = {"Client": ".client.grpc_client", "ServingError": ".status"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)
