"""Strategies, backends and the conformance suite."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from conformance.backends import ModelBackend
    from conformance.generation import save_run
    from conformance.operators.operator import Operator
    from conformance.strategies import cases

__all__ = ["ModelBackend", "Operator", "cases", "save_run"]

_HOMES = {
    "ModelBackend": "conformance.backends",
    "Operator": "conformance.operators.operator",
    "cases": "conformance.strategies",
    "save_run": "conformance.generation",
}


def __getattr__(name: str) -> object:
    # Imported on first use, so that a command which needs neither NumPy nor Hypothesis starts quickly.
    if name not in _HOMES:
        raise AttributeError(f"module 'conformance' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)
