"""The atomic modes, under which a copy to GM combines with what is there."""

import numpy as np

from reference_model.expectations.atomic_log import AtomicLog
from reference_model.expectations.ledger import Ledger, Marked
from reference_model.expectations.notes import Notes
from reference_model.instructions.elementwise import MEANINGS, compute
from reference_model.machine.core import AtomicMode
from reference_model.machine.memory import Region
from reference_model.machine.site import Site
from reference_model.numerics import formats
from reference_model.numerics.alu import Alu
from reference_model.numerics.formats import Array
from specs import get_dtype


def _set_mode(site: Site) -> None:
    operation = site.api.name.removeprefix("SetAtomic")
    site.core.registers.atomic = AtomicMode(operation, get_dtype(site.text("T")), site.origin)


def _clear_mode(site: Site) -> None:
    site.core.registers.atomic = None


def update(mode: AtomicMode, alu: Alu, to: Region, origin: Region, ledger: Ledger | None) -> None:
    dtype = mode.dtype
    old, new = to.read(dtype).copy(), origin.read(dtype)
    alu.notes = notes = None if ledger is None else Notes()
    values = compute(MEANINGS[mode.operation], alu, [(old, dtype), (new, dtype)])
    if ledger is not None and notes is not None:
        to.write_marks(_marked(mode, alu, to, origin, (old, new, values), ledger), dtype)
    known = [mask for region in (to, origin) if (mask := region.read_written(dtype)) is not None]
    to.write(values, dtype, np.logical_and.reduce(known) if known else None)


def _marked(
    mode: AtomicMode, alu: Alu, to: Region, origin: Region, arrays: tuple[Array, ...], ledger: Ledger
) -> Marked:
    dtype, notes, (old, new, values) = mode.dtype, alu.notes, arrays
    assert notes is not None
    elements = to.addresses()[:: dtype.size_of(1)] // dtype.size_of(1)
    logs = to.memory.atomic_logs
    if (key := (mode.operation, dtype.name)) not in logs:
        logs[key] = AtomicLog(to.memory.size, mode.operation, dtype)
    for other in logs.values():
        if other is not logs[key]:
            # Updates of two kinds do not commute, and their order is open.
            notes.add(
                "follows-inexact", other.counts[to.addresses()[:: dtype.size_of(1)] // other.dtype.size_of(1)] > 0
            )
    continued = logs[key].counts[elements] > 0
    with np.errstate(all="ignore"):
        logs[key].add(elements, formats.widen(old, dtype), formats.widen(new, dtype))
        logs[key].note_orders(elements, notes, saturating=alu.saturates_floats and dtype.bits == 16)
    marked, earlier = ledger.mark(values, dtype, notes), to.read_marks(dtype)
    marked.marks |= np.where(continued, ledger.bases_only(earlier), ledger.inherit(earlier, dtype))
    marked.marks |= ledger.inherit(origin.read_marks(dtype), dtype)
    return marked


EXECUTORS = {
    "SetAtomicAdd": _set_mode,
    "SetAtomicMax": _set_mode,
    "SetAtomicMin": _set_mode,
    "SetAtomicNone": _clear_mode,
}
