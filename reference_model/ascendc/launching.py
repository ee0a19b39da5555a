"""Runs a Python kernel on the model."""

import inspect
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from reference_model.ascendc.tensors import GmAddress
from reference_model.ascendc.turns import run_in_turns
from reference_model.errors import Finding
from reference_model.host_arrays import bytes_of, copy_back, passed_before
from reference_model.machine.core import MAX_BLOCKS, Device
from reference_model.machine.pipes import at_once
from reference_model.numerics.formats import Array
from reference_model.outputs import Output, Stores, report_unwritten
from specs import UsageError, get_target
from specs.catalog import DEFAULT_TARGET


class KernelWarning(UserWarning):
    """What the hardware would pass in silence, but is probably a mistake."""


@dataclass(frozen=True)
class Run:
    warnings: list[Finding]


def launch(
    kernel: Callable[..., object],
    *args: Any,
    target: str = DEFAULT_TARGET,
    block_dim: int = 1,
    auto_sync: bool = True,
    core: Literal["vector", "cube"] = "vector",
) -> Run:
    """Calls the kernel once for each block. Each NumPy array, or `Output` of one, becomes a GM buffer.

    `core` matters on a2, where a core has either the vector unit or the cube unit.
    The arrays are updated when the whole run has ended well; after a RuleError they are as they were.
    """
    if not 1 <= block_dim <= MAX_BLOCKS:
        raise UsageError(f"block_dim is {block_dim}; allowed: 1 to {MAX_BLOCKS}")
    if core not in ("vector", "cube"):
        raise UsageError(f"core is '{core}'; allowed: vector, cube")
    device = Device(get_target(target), at_once, auto_sync=auto_sync)
    device.history = stores = Stores()
    arrays: dict[str, Array] = {}
    names = [*inspect.signature(kernel).parameters, *(f"argument{at}" for at in range(len(args)))]
    passed = [
        _in_gm(device, arrays, name, it) if isinstance(it, np.ndarray | Output) else it
        for name, it in zip(names, args, strict=False)
    ]
    cores = [device.add_core(core) for _ in range(block_dim)]
    run_in_turns(cores, device.blocks_at_once, lambda: kernel(*passed))
    for address in (it for given, it in zip(args, passed, strict=True) if isinstance(given, Output)):
        report_unwritten(device.buffers[address.buffer], stores, device.diagnostics)
    copy_back(arrays, {name: it.data for name, it in device.buffers.items()})
    for finding in device.diagnostics.findings:
        warnings.warn(str(finding), KernelWarning, stacklevel=2)
    return Run(device.diagnostics.findings)


def _in_gm(device: Device, arrays: dict[str, Array], name: str, given: Array | Output) -> GmAddress:
    array = given.array if isinstance(given, Output) else given
    if known := passed_before(arrays, name, array):
        return GmAddress(known)
    data = bytes_of(array)
    device.add_buffer(name, data.size).reset(None if isinstance(given, Output) else data.tobytes())
    arrays[name] = array
    return GmAddress(name)
