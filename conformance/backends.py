"""What runs a case: the model, or a user's own class."""

import sys
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Protocol

from reference_model import Case, run_case
from reference_model.numerics.formats import Bytes
from specs import UsageError


class Backend(Protocol):
    def run(self, case: Case) -> dict[str, Bytes]:
        """Each output buffer by name, as bytes. NotImplementedError says that the backend lacks something."""


def run_all(backend: Backend, cases: Sequence[Case]) -> Iterator[dict[str, Bytes]]:
    """Through the backend's own `run_all` if it has one, as it should where each start is costly."""
    together = getattr(backend, "run_all", None)
    return iter(together(cases)) if together else map(backend.run, cases)


class ModelBackend:
    """The reference model. An illegal case raises RuleError."""

    checks_rules = True

    def run(self, case: Case) -> dict[str, Bytes]:
        return run_case(case).outputs


def load_backend(name: str) -> Backend:
    """Makes "model", a mode of run.sh, or "module:Class". The module may lie in the current folder."""
    if name == "model":
        return ModelBackend()
    module, _, attribute = name.partition(":")
    if module in ("npu", "sim", "cpu") or name == "bundle":
        from conformance.bundle_backend import BundleBackend

        return BundleBackend("model" if name == "bundle" else module, attribute)
    if not module or not attribute:
        raise UsageError(f"backend '{name}' is none of model, bundle, npu:SOC, sim:SOC, cpu:SOC and module:Class")
    if (folder := str(Path.cwd())) not in sys.path:
        sys.path.append(folder)  # last, so that a user's golden.py does not hide ours
    try:
        backend: Backend = getattr(import_module(module.removesuffix(".py")), attribute)()
    except Exception as error:
        raise UsageError(f"cannot make backend '{name}': {type(error).__name__}: {error}") from error
    if not callable(getattr(backend, "run", None)):
        raise UsageError(f"backend '{name}' has no method run(case)")
    return backend
