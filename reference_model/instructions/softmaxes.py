"""AdjustSoftMaxRes, whose scalar code looks at each row's maximum. The other softmaxes need only their contract."""

import numpy as np

from reference_model.arithmetic.unit import Unit
from reference_model.arithmetic.values import Values
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import grid, register, span
from reference_model.execution.plan import Instruction, Plan, Work
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.numerics import formats
from specs import get_dtype


def _having_bits(unit: Unit, maxima: Values, bits: int) -> Values:
    """A uint8_t of 0 or 1 for each row. A half is compared with the low 16 bits."""
    dtype = maxima.dtype
    wanted = np.array([bits % (1 << dtype.bits)])
    found = Values(get_dtype("uint8_t"), (formats.to_bits(maxima.data, dtype) == wanted).astype(np.uint8))
    value = formats.widen(formats.from_bits(wanted, dtype), dtype)
    in_doubt = maxima.is_bounded & (maxima.low <= value) & (value <= maxima.high)
    found = unit.noted(unit.following(found, maxima), "follows-inexact", np.isnan(value) & np.isnan(maxima.wide))
    return unit.bounded(found, in_doubt, 0, 1)


def _adjust(call: BoundCall, plan: Plan) -> None:
    rows, columns, bits, size = call["rows"], call["columns"], call["fromBits"], call.dtype("U").size_of(1)
    maxima = grid(call.places["maxima"], size, (rows, size if call["stepSizeMode"] else BLOCK_BYTES))
    dst, answer = (
        span(call.places["dst"], call.dtype().size_of(rows * columns)),
        register("count", get_dtype("uint8_t"), 1),
    )

    def filled(unit: Unit, given: Values, old: Values, to: Values) -> Values:
        return unit.select(_having_bits(unit, given, bits).arranged(lambda it: it.repeat(columns)), to, old)

    def any_row(unit: Unit, given: Values) -> Values:
        return unit.fold(lambda alu, it: it.max(axis=1), answer.dtype, _having_bits(unit, given, bits).reshape(1, -1))

    plan.add(Work(any_row, [maxima], [answer], pipe="S"))
    plan.add(Work(filled, [maxima, dst, call.scalar("to")], [dst], bases=("library-sequence",)))
    plan.answer = answer


INSTRUCTIONS: dict[str, Instruction] = {"adjust-softmax": _adjust}
