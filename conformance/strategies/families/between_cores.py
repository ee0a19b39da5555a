"""Several cores that pass data to each other through GM."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.choices import Chooser
from conformance.strategies.draft import Aims, NoRoomError
from conformance.strategies.kernel import INT32, call, flag_pair, staging
from conformance.strategies.recipes import Operands, draw_scalar
from conformance.strategies.template import Fill, Template, fixed
from conformance.strategies.variants import Variant
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.machine.scalar_cache import LINE_BYTES
from reference_model.record import Call, CoreProgram, Tensor, Value

_ROUNDS = 3
_GROUP, _GROUP_BYTES = ("GroupBarrier", "Arrive", "Wait"), 512
_IN_TURN = ("InitDetermineComputeWorkspace", "WaitPreBlock", "NotifyNextBlock")


@dataclass
class _Order:
    """A core's calls at the start, and in each round before its write, after that, and after its read."""

    start: list[Call] = field(default_factory=list)
    before: list[Call] = field(default_factory=list)
    between: list[Call] = field(default_factory=list)
    after: list[Call] = field(default_factory=list)


def _by_barrier(variant: Variant, spaces: dict[str, Value], core: int, neighbour: int, flag: int) -> _Order:
    in_hardware = variant.form_name == "hardware"
    return _Order(between=[call("SyncAll", "hardware") if in_hardware else call("SyncAll", "software", **spaces)])


def _by_flags(variant: Variant, spaces: dict[str, Value], core: int, neighbour: int, flag: int) -> _Order:
    raised = call("CrossCoreSetFlag", flagId=flag, modeId=0, pipe="PIPE_MTE3")
    return _Order(between=[raised, call("CrossCoreWaitFlag", flagId=flag)])


def _by_mailbox(variant: Variant, spaces: dict[str, Value], core: int, neighbour: int, flag: int) -> _Order:
    slots = (("IBSet", core), ("IBWait", neighbour))
    return _Order(between=[call(api, **spaces, blockIdx=it, eventID=flag % _ROUNDS) for api, it in slots])


def _in_turn(variant: Variant, spaces: dict[str, Value], core: int, neighbour: int, flag: int) -> _Order:
    start, before, after = ([call(it, **spaces)] for it in _IN_TURN)
    return _Order(start, before, [], after)


def _by_group(variant: Variant, spaces: dict[str, Value], core: int, neighbour: int, flag: int) -> _Order:
    """Every core is in both groups."""
    workspace = spaces["gmWorkspace"]
    assert isinstance(workspace, Tensor)
    sizes = dict.fromkeys(("arriveSize", "waitSize"), (workspace.size or 0) // _GROUP_BYTES)
    workspace = replace(workspace, dtype="uint8_t")
    made = call("GroupBarrier", name="group", groupWorkspace=workspace, pipeMode="MTE3_MODE", **sizes)
    return _Order([made], between=[call(it, barrier="group", index=core) for it in _GROUP[1:]])


_ORDERS = {
    **dict.fromkeys(_GROUP, _by_group),
    **dict.fromkeys(("CrossCoreSetFlag", "CrossCoreWaitFlag"), _by_flags),
    **dict.fromkeys(("IBSet", "IBWait"), _by_mailbox),
    **dict.fromkeys(_IN_TURN, _in_turn),
}


def _copy(dst: tuple[str, int], src: tuple[str, int], size: int) -> Call:
    to, origin = (Tensor(base, INT32.name, offset, size) for base, offset in (dst, src))
    return staging("DataCopy", "count", dst=to, src=origin, count=INT32.elements_in(size))


def _write(choose: Chooser, variant: Variant, start: int, size: int) -> list[Call]:
    """A core's piece, by the API under test if that writes."""
    api = variant.api
    if "address" in api.operands:
        address = Tensor("passed", (dtype := variant.slot()).name, start + 8 * choose.below(4), dtype.size_of(1))
        return [call(api.name, address=address, value=draw_scalar(choose, dtype, ("bits",)))]
    if "entireType" in api.parameters:
        line, extent = Tensor("passed", INT32.name, start, size), choose.pick(api.parameters["entireType"].choices)
        directed = (
            {"dcciDst": choose.pick(("CACHELINE_OUT", "CACHELINE_ALL"))} if variant.form_name == "directed" else {}
        )
        store = call("SetValue", dst=line, index=choose.below(16), value=draw_scalar(choose, INT32, ("bits",)))
        return [store, call(api.name, variant.form.overload, dst=line, entireType=extent, **directed)]
    to_ub = _copy(("VECIN", 0), ("x", start), size)
    return [to_ub, *flag_pair("MTE2_MTE3", 0), _copy(("passed", start), ("VECIN", 0), size)]


def _exchange(case: CaseBuilder, aims: Aims) -> Template:
    """In each round a core writes its piece, meets the others, and copies out a neighbour's piece."""
    choose, variant = case.choose, case.variant
    highest = max(aims.values.get(it, 0) for it in ("blockIdx", "index"))
    sizes = [aims.values[it] for it in ("cores", "arriveSize", "waitSize") if it in aims.values]
    cores = sizes[0] if sizes else max(choose.between(2, 8), highest + 1)
    if not 0 < cores <= variant.target.cores["vector"]:
        raise NoRoomError(f"{variant}: the target has no {cores} cores")
    rounds = choose.between(1, _ROUNDS if cores <= 8 else 2)
    size = LINE_BYTES if "entireType" in variant.api.parameters else BLOCK_BYTES * choose.between(1, 20)
    flag, total, space = (
        aims.values.get("flagId", choose.below(11)),
        cores * rounds * size,
        (_ROUNDS * cores + 1) * BLOCK_BYTES,
    )
    space = cores * _GROUP_BYTES if variant.api.name in _GROUP else space
    case.in_gm("x", INT32, total, Fill(Operands(INT32, INT32)))
    spaces: dict[str, Value] = {
        "gmWorkspace": case.in_gm("counters", INT32, space, fixed(bytes(space))),
        "ubWorkspace": Tensor("VECCALC", INT32.name, 8192, space),
    }
    case.in_gm("passed", INT32, total, role="inout")
    case.in_gm("y", INT32, total, role="out")
    programs = []
    for core in range(cores):
        order = _ORDERS.get(variant.api.name, _by_barrier)(variant, spaces, core, (core + 1) % cores, flag)
        calls, neighbour = [staging("TPipe"), *order.start], max(core - 1, 0) if order.before else (core + 1) % cores
        for turn in range(rounds):
            own, other = ((turn * cores + it) * size for it in (core, neighbour))
            calls += [*order.before, *_write(choose, variant, own, size), *flag_pair("MTE3_MTE2", 0) * (own == other)]
            calls += [*order.between, _copy(("VECOUT", 4096), ("passed", other), size), *flag_pair("MTE2_MTE3", 0)]
            calls += [_copy(("y", own), ("VECOUT", 4096), size), staging("PipeBarrier", pipe="PIPE_ALL"), *order.after]
        programs.append(CoreProgram("vector", tuple(calls)))
    return case.finish().with_case(cores=tuple(programs))


PROGRAMS = {"cores": _exchange}
