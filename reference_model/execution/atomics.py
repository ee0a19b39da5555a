"""A write to GM under an atomic mode, which combines with what is there in no known order."""

from msgspec.structs import replace

from reference_model.arithmetic.unit import Unit
from reference_model.arithmetic.values import Values, where
from reference_model.expectations.atomic_log import AtomicLog
from reference_model.machine.memory import Region
from reference_model.machine.registers import AtomicMode
from reference_model.numerics.alu import Alu, Saturation
from reference_model.numerics.notes import Notes


def combined(unit: Unit, mode: AtomicMode, to: Region, new: Values) -> Values:
    """What `to` holds after the update."""
    dtype, unit = mode.dtype, replace(unit, saturation=Saturation(floats=unit.saturation.floats), atomic=True)
    old = to.load(dtype)
    if unit.ledger is None:
        return unit.call(mode.operation, old, new)
    addresses, logs, notes = to.addresses()[:: dtype.size_of(1)], to.memory.atomic_logs, Notes()
    if (key := (mode.operation, dtype.name)) not in logs:
        logs[key] = AtomicLog(to.memory.size, mode.operation, dtype)
    for other in logs.values():
        if other is not logs[key]:  # updates of two kinds do not commute
            notes.add("follows-inexact", other.counts[addresses // other.dtype.size_of(1)] > 0)
    elements = addresses // dtype.size_of(1)
    logs[key].add(elements, (old.low, old.high), (new.low, new.high))
    logs[key].note_orders(elements, notes, Alu(unit.target, unit.saturation, dtype, dtype, atomic=True))
    result = unit.call(mode.operation, old, new)
    if notes.bounds is not None:
        # The bounds for every order of all the terms replace those of this one step.
        exact = Values(dtype, result.data, result.written, unit.inherited(result))
        result = where(notes.bounds[0], unit.bounded(exact, *notes.bounds), result)
    for basis, lanes in notes.bases:
        result = unit.noted(result, basis, lanes)
    return result
