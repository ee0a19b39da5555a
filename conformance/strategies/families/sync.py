"""Short kernels in which each flag, or each barrier, is needed to keep the steps in order."""

from collections.abc import Iterator
from functools import cache
from itertools import cycle, pairwise

from msgspec.structs import replace

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.draft import Aims
from conformance.strategies.families.queues.drawing import draw_program
from conformance.strategies.kernel import BYTE, INT32, call, flag_pair, staging
from conformance.strategies.template import Template
from reference_model.cube.layouts import FRACTAL_BYTES, SIDE
from reference_model.record import Call
from specs import get_api, get_target

_OF_VECTOR_CORE = {"S", "V", "MTE2", "MTE3"}
_EVENTS_PER_GAP = 3
_SPARE_ID = 3  # the first that a TPipe takes of no event


@cache
def _events(target: str, kind: str) -> list[str]:
    """Those that have a path."""
    core, every = get_target(target).kinds[kind], get_api("SetFlag").parameters["event"].choices
    return [it for it in every if {*it.split("_")} <= {*core.flag_pipes} and it not in core.dead_events]


def relay(case: CaseBuilder, first: str, last: str) -> list[Call]:
    """The fewest flags by which one pipe waits for another."""
    ways, events = {first: list[Call]()}, _events(case.target.name, case.kind)
    for _ in case.target.kinds[case.kind].flag_pipes:
        steps = ((it, *it.split("_")) for it in events)
        ways = {to: ways[at] + flag_pair(event, _SPARE_ID) for event, at, to in steps if at in ways} | ways
    return ways[last]


def use_core_with(case: CaseBuilder, *pipes: str) -> None:
    case.kind = "vector" if _OF_VECTOR_CORE.issuperset(pipes) else "cube"


def _tile(case: CaseBuilder) -> list[tuple[str, Call]]:
    """The steps that take data through every memory of the core, each with its pipe."""
    size = 2 * FRACTAL_BYTES
    x, y = case.in_gm("x", BYTE, size), case.in_gm("y", BYTE, size, role="out")
    if case.kind == "vector":
        a, b = (case.room(it, BYTE, size) for it in ("VECIN", "VECOUT"))
        copies = {"MTE2": (a, x), "V": (b, a), "MTE3": (y, b)}
        return [(it, staging("DataCopy", "count", dst=to, src=at, count=size)) for it, (to, at) in copies.items()]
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
        return [*steps, ("FIX", staging("Fixpipe", dst=replace(y, dtype=INT32.name), src=c, **sizes))]
    out = case.room("CO2", INT32, size)
    return [
        *steps,
        ("V", staging("DataCopyEnhanced", dst=out, src=c, blockLen=1, blockMode="BLOCK_MODE_MATRIX")),
        ("MTE3", staging("DataCopy", "count", dst=y, src=replace(out, dtype=BYTE.name), count=size)),
    ]


def _flag(case: CaseBuilder, event: str, fixed_id: int | None) -> Iterator[Call]:
    source = "FetchEventID" if case.variant.api.name == "FetchEventID" else "AllocEventID"
    yield from [call(source, result="id", event=event)] * (fixed_id is None)
    yield from (call(it, eventID="id" if fixed_id is None else fixed_id, event=event) for it in ("SetFlag", "WaitFlag"))
    yield from [call("ReleaseEventID", eventID="id", event=event)] * (fixed_id is None and source == "AllocEventID")


def _through_flags(case: CaseBuilder, aims: Aims) -> Template:
    """The order of two steps passes from pipe to pipe, by way of the event that is aimed at and those after it."""
    if aims.values.keys().isdisjoint(("event", "eventID")):
        return draw_program(case, aims)
    first = aims.values.get("event", "MTE2_V")
    use_core_with(case, *first.split("_"))
    fixed_id = aims.values.get("eventID", case.choose.below(case.target.event_ids))
    fixed_id = fixed_id if case.variant.form_name == "fixed-id" else None
    # On a2 a TPipe keeps some IDs of M_MTE1 for itself.
    case.calls += [staging("TPipe")] * (fixed_id is None or not case.target.has_split_cores)
    own, steps = _events(case.target.name, case.kind), _tile(case)
    events = cycle([*own[own.index(first) :], *own[: own.index(first)]])
    for (pipe, step), (later, _) in pairwise(steps):
        case.calls.append(step)
        for event in (next(events) for _ in range(_EVENTS_PER_GAP)):
            case.calls += [*relay(case, pipe, event.partition("_")[0]), *_flag(case, event, fixed_id)]
            pipe = event.partition("_")[2]
        case.calls += relay(case, pipe, later)
    case.calls.append(steps[-1][1])
    return case.finish()


def _through_barriers(case: CaseBuilder, aims: Aims) -> Template:
    """Each step first writes the data of another tile, which a barrier of its pipe makes it overwrite."""
    if (aimed := aims.values.get("pipe", "PIPE_ALL")) == "PIPE_ALL":
        return draw_program(case, aims)
    use_core_with(case, aimed.removeprefix("PIPE_"))
    case.calls.append(staging("TPipe"))
    for (pipe, step), (_, other) in zip(_tile(case), _tile(case), strict=True):
        overwritten = replace(other, args=other.args | {"dst": step.args["dst"]})
        case.calls += [other, overwritten, call("PipeBarrier", pipe=f"PIPE_{pipe}"), step]
        case.calls.append(staging("PipeBarrier", pipe="PIPE_ALL"))
    return case.finish()


PROGRAMS = {
    **dict.fromkeys(("SetFlag", "WaitFlag", "AllocEventID", "FetchEventID", "ReleaseEventID"), _through_flags),
    "PipeBarrier": _through_barriers,
}
