"""Several cores that pass data to each other through GM."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.draft import Aims, NoRoomError
from conformance.strategies.families.sync import relay, use_core_with
from conformance.strategies.kernel import GM_BYTES, INT32, call, flag_pair, staging
from conformance.strategies.recipes import Operands, draw_scalar
from conformance.strategies.template import Fill, Template, fixed
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.machine.scalar_cache import LINE_BYTES
from reference_model.record import Call, CoreProgram, Tensor, Value
from specs import get_api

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


@dataclass(frozen=True)
class _Meeting:
    case: CaseBuilder
    cores: int
    spaces: dict[str, Value]
    values: dict[str, Any]  # those that are aimed at, and what is drawn for the others

    def call(self, api: str, overload: str = "plain", /, **args: Value) -> Call:
        known = {**self.spaces, **self.values}
        return call(api, overload, **{it: known[it] for it in get_api(api).arguments(overload) if it in known} | args)


def _by_barrier(meeting: _Meeting, core: int) -> _Order:
    overload = "hardware" if meeting.case.variant.form_name == "hardware" else "software"
    return _Order(between=[meeting.call("SyncAll", overload)])


def _by_flags(meeting: _Meeting, core: int) -> _Order:
    """The pipe that signals first waits for the copy to GM."""
    sets_first = "signals_cores" in meeting.case.variant.api.facts
    pipe = meeting.values.get("pipe", "PIPE_MTE3") if sets_first else "PIPE_MTE3"
    raised = meeting.call("CrossCoreSetFlag", modeId=0, pipe=pipe)
    awaited = meeting.call("CrossCoreWaitFlag", **{"pipe": "PIPE_S"} if sets_first else {})
    return _Order(between=[*relay(meeting.case, "MTE3", pipe.removeprefix("PIPE_")), raised, awaited])


def _by_mailbox(meeting: _Meeting, core: int) -> _Order:
    slots = (("IBSet", core), ("IBWait", (core + 1) % meeting.cores))
    return _Order(between=[meeting.call(api, blockIdx=it) for api, it in slots])


def _in_turn(meeting: _Meeting, core: int) -> _Order:
    start, before, after = ([meeting.call(it)] for it in _IN_TURN)
    return _Order(start, before, [], after)


def _by_group(meeting: _Meeting, core: int) -> _Order:
    """Every core is in both groups."""
    workspace, sizes = meeting.spaces["gmWorkspace"], dict.fromkeys(("arriveSize", "waitSize"), meeting.cores)
    assert isinstance(workspace, Tensor)
    workspace = replace(workspace, dtype="uint8_t")
    made = call("GroupBarrier", name="group", groupWorkspace=workspace, pipeMode="MTE3_MODE", **sizes)
    return _Order([made], between=[call(it, barrier="group", index=core) for it in _GROUP[1:]])


_ORDERS = {
    **dict.fromkeys(_GROUP, _by_group),
    **dict.fromkeys(("CrossCoreSetFlag", "CrossCoreWaitFlag"), _by_flags),
    **dict.fromkeys(("IBSet", "IBWait"), _by_mailbox),
    **dict.fromkeys(_IN_TURN, _in_turn),
}


def _copy(case: CaseBuilder, in_gm: tuple[str, int], address: int, size: int, *, inward: bool) -> Call:
    api, position = ("DataCopyL1", "A1") if case.kind == "cube" else ("DataCopy", "VECIN" if inward else "VECOUT")
    outer, inner = Tensor(in_gm[0], INT32.name, in_gm[1], size), Tensor(position, INT32.name, address, size)
    to, origin = (inner, outer) if inward else (outer, inner)
    return staging(api, "count", dst=to, src=origin, count=INT32.elements_in(size))


def _write(meeting: _Meeting, start: int, size: int) -> list[Call]:
    """A core's piece, by the API under test if that writes."""
    case, choose, api = meeting.case, meeting.case.choose, meeting.case.variant.api
    if "address" in api.operands:
        address = Tensor("passed", (dtype := case.variant.slot()).name, start + 8 * choose.below(4), dtype.size_of(1))
        value = meeting.values.pop("value", None) or draw_scalar(choose, dtype, ("bits",))
        return [call(api.name, address=address, value=value)]
    load, store = _copy(case, ("x", start), 0, size, inward=True), _copy(case, ("passed", start), 0, size, inward=False)
    if "entireType" not in api.parameters:
        return [load, *flag_pair("MTE2_MTE3", 0), store]
    in_ub = meeting.values["dcciDst"] == "CACHELINE_UB"
    line = Tensor("VECIN", INT32.name, 0, size) if in_ub else Tensor("passed", INT32.name, start, size)
    patch = call("SetValue", dst=line, index=choose.below(16), value=draw_scalar(choose, INT32, ("bits",)))
    calls = [patch, meeting.call(api.name, case.variant.form.overload, dst=line)]
    return [load, *flag_pair("MTE2_S", 0), *calls, *flag_pair("S_MTE3", 0), store] if in_ub else calls


def _draw_meeting(case: CaseBuilder, aimed: Mapping[str, Any]) -> _Meeting:
    choose, api = case.choose, case.variant.api
    values = {
        "flagId": choose.below(11),
        "eventID": choose.below(_ROUNDS),
        "entireType": choose.pick(("SINGLE_CACHE_LINE", "ENTIRE_DATA_CACHE")),
        "dcciDst": choose.pick(("CACHELINE_OUT", "CACHELINE_ALL")),
        **aimed,
    }
    highest = max(aimed.get(it, 0) for it in ("blockIdx", "index"))
    sizes = [aimed[it] for it in ("cores", "arriveSize", "waitSize", "usedCores") if aimed.get(it)]
    cores = sizes[0] if sizes else max(2 if aimed else choose.between(2, 8), highest + 1)
    cores = 1 if cores * (values["eventID"] + 1) * BLOCK_BYTES >= GM_BYTES else cores
    if not 0 < cores <= case.target.cores["vector"]:
        raise NoRoomError(f"{case.variant}: the target has no {cores} cores")
    if "signals_cores" in api.facts:
        use_core_with(case, values.get("pipe", "PIPE_MTE3").removeprefix("PIPE_"))
    space = cores * _GROUP_BYTES if api.member_of else (cores * (values["eventID"] + 1) + 1) * BLOCK_BYTES
    spaces: dict[str, Value] = {
        "gmWorkspace": case.in_gm("counters", INT32, space, fixed(bytes(space))),
        "ubWorkspace": Tensor("VECCALC", INT32.name, 8192, (cores + 1) * BLOCK_BYTES),
    }
    return _Meeting(case, cores, spaces, values)


def _exchange(case: CaseBuilder, aims: Aims) -> Template:
    """In each round a core writes its piece, meets the others, and copies out a neighbour's piece."""
    choose, api, meeting = case.choose, case.variant.api, _draw_meeting(case, aims.values)
    cores = meeting.cores
    rounds = choose.between(1, _ROUNDS if cores <= 8 else 1 + ("cores" in aims.values))
    size = LINE_BYTES if "entireType" in api.parameters else BLOCK_BYTES * choose.between(1, 20 if cores <= 8 else 2)
    case.in_gm("x", INT32, total := cores * rounds * size, Fill(Operands(INT32, INT32)))
    case.in_gm("passed", INT32, total, role="inout")
    case.in_gm("y", INT32, total, role="out")
    programs = []
    for core in range(cores):
        order = _ORDERS.get(api.name, _by_barrier)(meeting, core)
        calls, neighbour = [staging("TPipe"), *order.start], max(core - 1, 0) if order.before else (core + 1) % cores
        for turn in range(rounds):
            own, other = ((turn * cores + it) * size for it in (core, neighbour))
            calls += [*order.before, *_write(meeting, own, size), *flag_pair("MTE3_MTE2", 0) * (own == other)]
            calls += [*order.between, _copy(case, ("passed", other), 4096, size, inward=True)]
            calls += [*flag_pair("MTE2_MTE3", 0), _copy(case, ("y", own), 4096, size, inward=False)]
            calls += [staging("PipeBarrier", pipe="PIPE_ALL"), *order.after]
        programs.append(CoreProgram(case.kind, tuple(calls)))
    if 0 < aims.values.get("usedCores", 0) < case.target.cores["vector"]:  # a barrier that waited for it would hang
        programs.append(CoreProgram(case.kind, (staging("TPipe"),)))
    return case.finish().with_case(cores=tuple(programs))


PROGRAMS = {"cores": _exchange}
