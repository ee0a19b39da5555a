"""IterateAll, and its two halves for one tile: Iterate into L0C, and GetTensorC out of it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from reference_model.arithmetic.products import in_hf32, tiled_product
from reference_model.arithmetic.unit import Unit
from reference_model.arithmetic.values import Values
from reference_model.errors import Origin
from reference_model.execution.binding import BoundCall, Place
from reference_model.execution.footprints import Footprint, fixed_place, span
from reference_model.execution.plan import Action, Plan, Work
from reference_model.instructions.cube_output.conversion import convert, one_word
from reference_model.instructions.matmul import addressing
from reference_model.instructions.matmul.addressing import Part
from reference_model.instructions.matmul.serving import is_served, post_message, source_of
from reference_model.machine.core import Core
from reference_model.machine.registers import AtomicMode
from reference_model.numerics.alu import Saturation
from reference_model.numerics.quantisation import Conversion
from reference_model.record import Scalar
from specs import UsageError, get_dtype
from specs.schema import DType

_ATOMIC_OPERATIONS = {1: "Add", 2: "Max", 3: "Min"}
_BASIS = "matmul-sequence"


class _Sums(NamedTuple):
    """`made` gets the unit and the values of `reads`, and gives the matrix as L0C would hold it."""

    reads: Sequence[Footprint]
    made: Callable[..., Values]


def iterate_all(call: BoundCall, plan: Plan) -> None:
    share = addressing.whole_share(call)
    if is_served(call) and call["enSequentialWrite"]:
        to, padding = addressing.result_by_tiles(call), list[Footprint]()
    else:
        to, padding = addressing.result(call, share, packed=False)
    _deliver(call, plan, _product(call, share), share, to, padding)


def iterate(call: BoundCall, plan: Plan) -> None:
    tile, own = addressing.tile_of(call), call.places.get("localCmatrix")
    to, fractals = addressing.in_l0c(own or _l0c(call), tile)
    sums = _product(call, tile, to if call["enPartialSum"] else None)
    if is_served(call):
        post_message(plan)
    if not own:
        plan.order("FIX", "M")
        plan.sets["has_tile"] = True
    plan.order("M", "M")
    plan.add(
        Work(sums.made, sums.reads, [to], [fractals], in_place=True, bases=(_BASIS,), loaded_by=_loading_pipes(call))
    )


def get_tensor_c(call: BoundCall, plan: Plan) -> None:
    tile = addressing.tile_of(call)
    held = _Sums([addressing.in_l0c(_l0c(call), tile)[0]], lambda unit, flat: flat.reshape(*tile.shape))
    plan.order("M", "FIX")
    _deliver(call, plan, held, tile, *addressing.result(call, tile, packed=call["enSequentialWrite"]))


def _sum_type(call: BoundCall) -> DType:
    return get_dtype("float" if call.dtype("U").is_float else "int32_t")


def _l0c(call: BoundCall) -> Place:
    return fixed_place(call, "the tile", "L0C", dtype=_sum_type(call))


def _loading_pipes(call: BoundCall) -> dict[str, str]:
    if is_served(call):
        return dict.fromkeys(("GM", "L1", "MESSAGES"), "MTE1")
    return {"GM": "MTE2", "L1": "MTE1"}


def _of_the_cube(unit: Unit, *, served: bool) -> Unit:
    """A vector core's switches do not reach the core that serves it."""
    return replace(unit, saturation=Saturation()) if served else unit


def _product(call: BoundCall, part: Part, earlier: Footprint | None = None) -> _Sums:
    depth, dtype, served = range(call["singleK"]), _sum_type(call), is_served(call)
    factors = {"a": Part(part.rows, depth), "b": Part(depth, part.columns)}
    reads = [addressing.factor(call, name, it) for name, it in factors.items()]
    if earlier:
        reads.append(earlier)
    elif call["has_bias"]:
        reads.append(addressing.in_rows(source_of(call, "bias"), Part(range(1), part.columns), 0))
    rounds = call.dtype("U").name == "float" and not served and call.registers.hf32
    ties_to_even = rounds and call.registers.hf32_ties_to_even

    def matrix(unit: Unit, name: str, flat: Values) -> Values:
        shape, transposed = factors[name].shape, call[f"isTranspose{name.upper()}"]
        shaped = flat.arranged(lambda it: it.reshape(shape, order="F" if transposed else "C"))
        return in_hf32(unit, shaped, ties_to_even=ties_to_even) if rounds else shaped

    def made(unit: Unit, a: Values, b: Values, start: Values | None = None) -> Values:
        unit, start = _of_the_cube(unit, served=served), start and start.reshape(-1, len(part.columns))
        return tiled_product(unit, matrix(unit, "a", a), matrix(unit, "b", b), dtype, start, call["baseK"])

    return _Sums(reads, made)


def _deliver(call: BoundCall, plan: Plan, sums: _Sums, part: Part, to: Footprint, padding: list[Footprint]) -> None:
    c, served = call["c"], is_served(call)
    conversion = Conversion("scale" if call["is_scaled"] else "cast", relu=False, fixpipe=True)
    words: Footprint | Scalar
    if call["is_scaled"] and call["by_column"]:
        words = addressing.in_rows(call["quantTensor"], Part(range(1), part.columns), 0)
    else:
        words = one_word(conversion, call["quantScalar"] * call["is_scaled"], c.dtype).read

    def meaning(unit: Unit, given: Values, *flat: Values) -> Values:
        total = sums.made(unit, *flat)
        if total.dtype == c.dtype:
            return total
        return unit.noted(convert(_of_the_cube(unit, served=served), conversion, total, given, c.dtype), "quantisation")

    work = Work(meaning, [words, *sums.reads], [to], padding, bases=(_BASIS,), loaded_by=_loading_pipes(call))
    if served:
        post_message(plan)
    plan.order("FIX", "FIX")
    if c.space == "UB":
        _to_ub(call, plan, work)
        return
    # A cube core keeps the kernel's own atomic mode unless the call has one, and the core that serves has no other.
    mode = AtomicMode(_ATOMIC_OPERATIONS[call["enAtomic"]], c.dtype) if call["enAtomic"] else None
    if mode or served:
        plan.steps += [_under(mode), work, _under(call.registers.atomic if served else None)]
    else:
        plan.add(work)
    if served and call["sync"]:
        plan.order("FIX", "S")


def _under(mode: AtomicMode | None) -> Action:
    def act(core: Core, origin: Origin) -> None:
        core.registers.atomic = mode

    return act


def _to_ub(call: BoundCall, plan: Plan, work: Work) -> None:
    """The result goes to fresh room in GM, and the vector core then copies in as much as its tensor holds."""
    for what, asked in (("An atomic write", call["enAtomic"]), ("ND_ALIGN", call["cFormat"] == "ND_ALIGN")):
        if asked:
            raise UsageError(f"{call.origin}: {what} to UB is not modelled")
    plan.order("FIX", "S")
    plan.add(replace(work, pipe="MTE2", spoils=[span(call["c"])], loaded_by={**work.loaded_by, "L0C": "FIX"}))
    plan.order("MTE1", "S")
    plan.order("MTE2", "V")
