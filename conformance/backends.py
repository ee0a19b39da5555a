"""What runs a case: the model, or a user's own class."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Protocol

from reference_model import Case, run_case
from reference_model.numerics.formats import Bytes
from specs import UsageError


class Backend(Protocol):
    def run(self, case: Case) -> dict[str, Bytes]:
        """Each output buffer by name, as bytes."""


class ModelBackend:
    """The reference model. An illegal case raises RuleError."""

    def run(self, case: Case) -> dict[str, Bytes]:
        return run_case(case).outputs


def load_backend(name: str) -> Backend:
    """Makes "model", or "module:Class" with no arguments. The module may lie in the current folder."""
    if name == "model":
        return ModelBackend()
    module, _, attribute = name.partition(":")
    if not module or not attribute:
        raise UsageError(f"backend '{name}' is neither 'model' nor of the form module:Class")
    if (folder := str(Path.cwd())) not in sys.path:
        sys.path.append(folder)  # last, so that a user's golden.py does not hide ours
    try:
        backend: Backend = getattr(import_module(module.removesuffix(".py")), attribute)()
    except Exception as error:
        raise UsageError(f"cannot make backend '{name}': {type(error).__name__}: {error}") from error
    if not callable(getattr(backend, "run", None)):
        raise UsageError(f"backend '{name}' has no method run(case)")
    return backend
