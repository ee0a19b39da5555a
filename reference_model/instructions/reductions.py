"""Reductions of each pair, block or repeat, and of a whole call."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reference_model.arithmetic import reductions
from reference_model.arithmetic.unit import Unit, constant
from reference_model.arithmetic.values import Values, placed
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import REPEAT_BYTES, Footprint, Lanes, register, span, table
from reference_model.execution.plan import Instruction, Plan, Work
from reference_model.instructions.lanes import MAX_LANES, decode_lanes, lanes_of
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.machine.runs import Addresses
from reference_model.numerics.formats import Mask
from reference_model.record import Scalar
from specs import UsageError, get_dtype
from specs.schema import DType


class _Groups(Struct, frozen=True, eq=False):
    """The source as rows of lanes. `live` numbers the groups that have an enabled lane, and `on` has their rows."""

    on: Mask
    live: Addresses
    operation: str

    @staticmethod
    def of(call: BoundCall, lanes: Lanes, size: int) -> "_Groups":
        width = call.dtype().elements_in(REPEAT_BYTES)
        if lanes.repeats * width > MAX_LANES:
            raise UsageError(f"{call.origin}: {lanes.repeats} repeats in one call; the limit is {MAX_LANES} lanes")
        on = np.zeros(lanes.repeats * width, np.bool_)
        on[lanes.numbers(width)] = True
        live = np.flatnonzero(on.reshape(-1, size).any(axis=1))
        return _Groups(on.reshape(-1, size)[live], live, call["reduceType"])

    def rows(self, src: Values) -> Values:
        return (
            src.reshape(*self.on.shape)
            if src.data.size == self.on.size
            else placed(src, self.on, constant(0, src.dtype))
        )

    def values(self, unit: Unit, rows: Values) -> Values:
        if self.operation != "SUM":
            return reductions.extremes(unit, rows, self.on, larger=self.operation == "MAX")
        sums = reductions.tree_sums(unit, rows, self.on)
        if self.on.shape[1] == 16 == rows.dtype.bits and unit.saturation.of_floats(unit.target):
            # The table has ±65344 for one inf among ones, which no order of half additions gives.
            return unit.noted(sums, "not-described", np.asarray(np.isinf([rows.low, rows.high]).any(axis=(0, 2))))
        return sums

    def indices(self, unit: Unit, rows: Values, numbers: Addresses, dtype: DType) -> Values:
        return reductions.extreme_lanes(unit, rows, self.on, numbers, dtype, larger=self.operation == "MAX")

    def overall(self, unit: Unit, rows: Values, each: Values | None) -> list[Values]:
        """The extreme of all the rows, and its place among them. `each` is that of each row, if it is at hand."""
        if len(self.on) > 1:
            return replace(self, on=self.on.reshape(1, -1)).overall(unit, rows.reshape(1, -1), None)
        dtype = get_dtype(f"uint{rows.dtype.bits}_t")
        return [each or self.values(unit, rows), self.indices(unit, rows, np.arange(self.on.size), dtype)]


def _extreme_register(call: BoundCall, plan: Plan, *, is_set: bool = True) -> list[Footprint]:
    """Its value and its index. The page promises them for consecutive data in normal mode alone."""
    dtype, strides = call.dtype(), (call.args.get("srcBlkStride", 1), call.args.get("srcRepStride", 8))
    is_set = is_set and call.target.has_split_cores and strides == (1, 8)
    is_set = is_set and ("count" in call.args or not call.registers.counter_mode)
    plan.sets["extreme"] = dtype.name if is_set else None
    place, width = register("extreme", dtype).place, dtype.size_of(1)
    return [span(place, width), span(place, width, width)] * is_set


def _by_group(call: BoundCall, plan: Plan) -> None:
    dtype, dst, size, unit_bytes = call.dtype(), call.places["dst"], call["group_lanes"], call["result_bytes"]
    if not (lanes := decode_lanes(call, plan, dtype)).total:
        return
    groups, per_repeat = _Groups.of(call, lanes, size), dtype.elements_in(REPEAT_BYTES) // size
    parts = ["VALUE"] if groups.operation == "SUM" else [it for it in call["order"].split("_")[1:] if it != "ONLY"]
    each = unit_bytes // len(parts)
    index = get_dtype(f"uint{8 * each}_t")

    def starts(numbers: Addresses) -> Addresses:
        repeat, within = np.divmod(numbers, per_repeat)
        return np.asarray((repeat * call.number("dstRepStride") * per_repeat + within) * unit_bytes)

    def meaning(unit: Unit, src: Values) -> list[Values]:
        rows = groups.rows(src)
        values = groups.values(unit, rows) if "VALUE" in parts else None
        results = [
            values if values and it == "VALUE" else groups.indices(unit, rows, np.arange(size), index) for it in parts
        ]
        return results + (groups.overall(unit, rows, values) if held else [])

    writes = [table(dst, starts(groups.live) + at * each, each) for at in range(len(parts))]
    unclaimed = list(writes) if lanes.repeats > 1 and not call.number("dstRepStride") else []
    # Only some pages say that a group with no enabled lane leaves its place alone.
    if not (call.target.has_boundary_tables or (size == 2 and call.target.has_counter_mode)):
        idle = np.setdiff1d(starts(np.arange(lanes.repeats * per_repeat)), starts(groups.live))
        unclaimed.append(table(dst, idle[idle < dst.capacity - dst.address], unit_bytes))
    held = _extreme_register(call, plan, is_set=per_repeat == 1) if groups.operation != "SUM" else []
    plan.add(Work(meaning, [lanes_of(call, "src", lanes)], writes + held, unclaimed=unclaimed))


def _to_one(call: BoundCall, plan: Plan) -> None:
    dtype, with_index, by_count = call.dtype(), bool(call["calIndex"]), "count" in call.args
    if not (lanes := decode_lanes(call, plan, dtype)).total:
        plan.ends_with_flags = False
        return
    width, element, one_by_one = dtype.elements_in(REPEAT_BYTES), dtype.size_of(1), call["one_by_one"]
    groups, space = _Groups.of(call, lanes, width), call["work_space"]
    is_sum = groups.operation == "SUM"
    if not by_count and call["has_rounds"] and lanes.repeats > call["most_repeats"]:
        plan.lanes_in_doubt = True
    # On two paths a vector step writes dst, and no scalar code follows. The first needs no work space either.
    if with_index and lanes.repeats == 1:
        space, plan.ends_with_flags = 0, False
    elif is_sum and not by_count and lanes.repeats > width:
        plan.ends_with_flags = False
    pitch = call["srcRepStride"] * dtype.elements_in(BLOCK_BYTES)

    def meaning(unit: Unit, src: Values) -> list[Values]:
        rows = groups.rows(src)
        value = each = groups.values(unit, rows)
        count, each = len(groups.on), each.reshape(1, -1)
        second_round = _Groups(np.ones((1, count), np.bool_), groups.live, groups.operation)
        if count > 1 and is_sum:
            depth = count - 1 if one_by_one else (count - 1).bit_length() + 1
            value = reductions.totals(unit, each, "sum-across-repeats", depth, one_by_one=one_by_one)
        elif count > 1:
            value = second_round.values(unit, each)
        if not with_index:
            return [value] * (1 + one_by_one)
        numbers, index = np.arange(count)[:, None] * pitch + np.arange(width), get_dtype(f"uint{dtype.bits}_t")
        by_rounds = second_round.indices(unit, each, groups.indices(unit, rows, numbers, index).wide, index).data
        at_once = replace(groups, on=groups.on.reshape(1, -1)).indices(
            unit, rows.reshape(1, -1), numbers.ravel(), index
        )
        # The two differ only where the first round has saturated.
        return [value, unit.noted(replace(at_once, data=by_rounds), "not-described", by_rounds != at_once.data)]

    writes = [span(call.places["dst"], element, at * element) for at in range(1 + with_index)]
    if one_by_one:
        writes.append(register("last_sum", dtype, 1))
        plan.sets["last_sum"] = True
    plan.add(Work(meaning, [lanes_of(call, "src", lanes)], writes, [span(call.places["sharedTmpBuffer"], space)]))
    if one_by_one and element < 4:  # with no type, C++ reads the whole register
        plan.move(register("last_sum", dtype).part(element, 4), Scalar(dtype.name, 0))
    if not is_sum and (held := _extreme_register(call, plan)):
        plan.add(Work(None, [writes[0]], held[:1]))
        plan.move(held[1], Scalar(dtype.name, 0), "not-described")


def _last_sum(call: BoundCall, plan: Plan) -> None:
    if not call.registers.last_sum:
        raise UsageError(f"{call.origin}: no ReduceSum of a count has run, and nothing else that sets this is modelled")
    plan.answer = register("last_sum", call.dtype(), 1)


def _last_extreme(call: BoundCall, plan: Plan) -> None:
    plan.answer = register("extreme", call.dtype(), 2)


_BY_GROUP = (
    *(f"{kind}Reduce{operation}" for kind in ("Whole", "Block") for operation in ("Sum", "Max", "Min")),
    *("PairReduceSum", "ReduceRepeat", "ReduceDataBlock", "ReducePairElem"),
)
INSTRUCTIONS: dict[str, Instruction] = {
    **dict.fromkeys(_BY_GROUP, _by_group),
    **dict.fromkeys(("ReduceSum", "ReduceMax", "ReduceMin"), _to_one),
    "GetReduceRepeatSumSpr": _last_sum,
    "GetReduceRepeatMaxMinSpr": _last_extreme,
}
