"""Short kernels in which each flag, or each barrier, is needed to keep the steps in order."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import pairwise, permutations

from msgspec.structs import replace

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.draft import Aims
from conformance.strategies.families.queues.drawing import draw_program
from conformance.strategies.kernel import BYTE, INT32, call, flag_pair, staging
from conformance.strategies.template import Template
from reference_model.cube.layouts import FRACTAL_BYTES, SIDE
from reference_model.record import Call, Scalar, Tensor
from specs import get_api, get_target

_OF_VECTOR_CORE = {"S", "V", "MTE2", "MTE3"}
_SPARE_ID = 3  # the first that a TPipe takes of no event


@cache
def _ways(target: str, kind: str, first: str, last: str) -> list[list[str]]:
    """The chains of events from one pipe to another, the shortest first. None meets a pipe twice, so each is needed."""
    core, every = get_target(target).kinds[kind], get_api("SetFlag").parameters["event"].choices
    others = [it for it in core.flag_pipes if it not in (first, last, "S")]  # after a wait of S, all pipes wait
    walks = ((first, *it, last) for length in range(len(others) + 1) for it in permutations(others, length))
    chains = (["_".join(pair) for pair in pairwise(it)] for it in walks)
    return [it for it in chains if {*it} <= {*every} - {*core.dead_events}] if first != last else [[]]


def relay(case: CaseBuilder, first: str, last: str) -> list[Call]:
    """The fewest flags by which one pipe waits for another."""
    return [it for event in _ways(case.target.name, case.kind, first, last)[0] for it in flag_pair(event, _SPARE_ID)]


def use_core_with(case: CaseBuilder, *pipes: str) -> None:
    case.kind = "vector" if _OF_VECTOR_CORE.issuperset(pipes) else "cube"


def _tile(case: CaseBuilder, x: Tensor | None = None) -> list[tuple[str, Call]]:
    """The steps that take data through every memory of the core, each with its pipe."""
    size = 2 * FRACTAL_BYTES
    x, y = x or case.in_gm("x", BYTE, size), case.in_gm("y", BYTE, size, role="out")
    if case.kind == "vector":
        a, b = (case.room(it, BYTE, size) for it in ("VECIN", "VECOUT"))
        copies = {"MTE2": (a, x), "V": (b, a), "MTE3": (y, b)}
        steps = [(it, staging("DataCopy", "count", dst=to, src=at, count=size)) for it, (to, at) in copies.items()]
        patch = staging("SetValue", dst=a, index=case.choose.below(size), value=Scalar(BYTE.name, 1))
        return [steps[0], ("S", patch), *steps[1:]]
    held, c = case.room("A1", BYTE, size), case.room("CO1", INT32, size)
    a, b = (case.room(it, BYTE, FRACTAL_BYTES) for it in ("A2", "B2"))
    steps = [
        ("MTE2", staging("DataCopyL1", "count", dst=held, src=x, count=size)),
        ("MTE1", staging("LoadData", "2d", dst=a, src=held, repeatTimes=1)),
        ("MTE1", staging("LoadData", "2d", dst=b, src=held, repeatTimes=1, startIndex=1)),
        ("M", staging("Mmad", dst=c, fm=a, filter=b, m=SIDE, n=SIDE, k=2 * SIDE)),
    ]
    if case.target.has_split_cores:
        sizes = dict.fromkeys(("nSize", "mSize", "srcStride", "dstStride"), SIDE)
        return [*steps, ("FIX", staging("DataCopyL0C", dst=replace(y, dtype=INT32.name), src=c, **sizes))]
    out = case.room("CO2", INT32, size)
    return [
        *steps,
        ("V", staging("DataCopyEnhanced", dst=out, src=c, blockLen=1, blockMode="BLOCK_MODE_MATRIX")),
        ("MTE3", staging("DataCopy", "count", dst=y, src=replace(out, dtype=BYTE.name), count=size)),
    ]


def _flag(case: CaseBuilder, event: str, fixed_id: int | None) -> Iterator[Call]:
    reserves = "reserves_nothing" not in case.variant.api.facts
    yield from [call("AllocEventID" if reserves else "FetchEventID", result="id", event=event)] * (fixed_id is None)
    yield from (call(it, eventID="id" if fixed_id is None else fixed_id, event=event) for it in ("SetFlag", "WaitFlag"))
    yield from [call("ReleaseEventID", eventID="id", event=event)] * (fixed_id is None and reserves)


def _through_flags(case: CaseBuilder, aims: Aims) -> Template:
    """A second tile takes what the first has given. Each step waits for the one before by way of other pipes."""
    if aims.values.keys().isdisjoint(("event", "eventID")):
        return draw_program(case, aims)
    aimed = aims.values.get("event", "MTE2_V")
    use_core_with(case, *(ends := aimed.split("_")))
    fixed_id = aims.values.get("eventID", case.choose.below(case.target.event_ids))
    fixed_id = fixed_id if case.variant.form_name == "fixed-id" else None
    # On a2 a TPipe keeps some IDs of M_MTE1 for itself.
    case.calls += [staging("TPipe")] * (fixed_id is None or not case.target.has_split_cores)
    if ends[0] == ends[1]:
        return _overwriting(case, lambda pipe: _flag(case, aimed, fixed_id) if pipe == ends[0] else _barrier(pipe))
    steps, used = _tile(case), set[str]()
    steps += _tile(case, Tensor("y", BYTE.name, 0, case.buffers["y"].size))
    for (pipe, step), (later, _) in pairwise(steps):
        ways = case.choose.in_turn(_ways(case.target.name, case.kind, pipe, later))
        used.update(way := max(ways, key=lambda it: (aimed in {*it} - used, len({*it} - used))))
        case.calls += [step, *(it for event in way for it in _flag(case, event, fixed_id))]
    case.calls.append(steps[-1][1])
    return case.finish()


def _barrier(pipe: str) -> list[Call]:
    return [call("PipeBarrier", pipe=f"PIPE_{pipe}")]


def _overwriting(case: CaseBuilder, order: Callable[[str], Iterable[Call]]) -> Template:
    """Each step first writes the data of another tile. It overwrites that only if its pipe keeps the two in order."""
    for (pipe, step), (_, other) in zip(_tile(case), _tile(case), strict=True):
        overwritten = replace(other, args=other.args | {"dst": step.args["dst"]})
        case.calls += [other, overwritten, *order(pipe), step] if pipe != "S" else []
        case.calls.append(staging("PipeBarrier", pipe="PIPE_ALL"))
    return case.finish()


def _through_barriers(case: CaseBuilder, aims: Aims) -> Template:
    if (aimed := aims.values.get("pipe", "PIPE_ALL")) == "PIPE_ALL":
        return draw_program(case, aims)
    use_core_with(case, aimed.removeprefix("PIPE_"))
    case.calls.append(staging("TPipe"))
    return _overwriting(case, _barrier)


PROGRAMS = {
    **dict.fromkeys(("SetFlag", "WaitFlag", "AllocEventID", "FetchEventID", "ReleaseEventID"), _through_flags),
    "PipeBarrier": _through_barriers,
}
