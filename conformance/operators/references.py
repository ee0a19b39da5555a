"""Loads and calls the user's functions: the reference, and the one that prepares inputs."""

import inspect
import pkgutil
import runpy
import sys
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from reference_model.numerics import formats
from reference_model.numerics.formats import Array
from specs import UsageError

Function = Callable[..., Any]


@dataclass(frozen=True)
class Named:
    """MODULE:FUNCTION or FILE.py:FUNCTION. A worker outlives a `run`, and loads the file again for the next."""

    name: str
    folder: Path
    run: str

    @property
    def file(self) -> Path:
        module = self.name.rpartition(":")[0]
        return self.folder / (module if module.endswith(".py") else f"{module.replace('.', '/')}.py")


@cache
def load(named: Named) -> Function:
    module, _, function = named.name.rpartition(":")
    if not module or not function:
        raise UsageError(f"'{named.name}' names no function; allowed: MODULE:FUNCTION")
    sys.path[:0] = [str(named.folder)] * (str(named.folder) not in sys.path)
    try:
        with redirect_stdout(sys.stderr):
            is_script = module.endswith(".py") or ("." not in module and named.file.is_file())
            found = runpy.run_path(str(named.file)).get(function) if is_script else pkgutil.resolve_name(named.name)
    except (Exception, SystemExit) as error:
        raise UsageError(f"cannot load {named.name}: {_told(error)}") from None
    if not callable(found):
        raise UsageError(f"cannot load {named.name}: {module} has no function {function}")
    return found  # type: ignore[no-any-return]


def widened(inputs: Sequence[Array | None]) -> list[Array | None]:
    def is_float(array: Array) -> bool:
        return array.dtype != np.bool_ and formats.dtype_of(array).is_float

    return [it.astype(np.float64) if it is not None and is_float(it) else it for it in inputs]


def call(
    role: str, given: Function | Named, inputs: Sequence[Array | None], attributes: Mapping[str, Any],
    results: Sequence[str],
) -> list[Array]:  # fmt: skip
    """The function gets copies, so it may work in place. It must return an array for each of `results`."""
    function = load(given) if isinstance(given, Named) else given
    try:
        with np.errstate(all="ignore"), redirect_stdout(sys.stderr):
            returned = function(*(it if it is None else it.copy() for it in inputs), **_taken(function, attributes))
            arrays = [np.asanyarray(it) for it in (returned if isinstance(returned, tuple) else [returned])]
    except (Exception, SystemExit) as error:
        shapes = ", ".join("None" if it is None else str(it.shape) for it in inputs)
        raise UsageError(f"{role} fails on inputs of the shapes {shapes}: {_told(error)}") from None
    if len(arrays) != len(results):
        raise UsageError(f"{role} returns {len(arrays)} arrays, and must return {', '.join(results)}")
    for name, array in zip(results, arrays, strict=True):
        if not np.can_cast(array.dtype, np.float64, "same_kind"):
            what = repr(array.item()) if array.ndim == 0 else f"an array of {array.dtype}"
            raise UsageError(f"{role} returns {what:.80} for {name}; allowed: an array of real numbers")
    return arrays


def _taken(function: Function, attributes: Mapping[str, Any]) -> dict[str, Any]:
    """A function need not name an attribute that does not bear on its result."""
    parameters = {} if isinstance(function, np.ufunc) or not attributes else inspect.signature(function).parameters
    takes_all = any(it.kind is it.VAR_KEYWORD for it in parameters.values())
    return {name: it for name, it in attributes.items() if takes_all or name in parameters}


def _told(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)[1:]
    own = next((it for it in frames if not it.filename.startswith(("<", sys.base_prefix))), None)
    return f"{type(error).__name__}: {error}{f' ({own.filename}:{own.lineno})' if own else ''}"
