"""Draws a job and a style that together are legal. What a case must show narrows the choices."""

from dataclasses import dataclass, fields, replace
from functools import cache

from msgspec import structs

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.choices import Chooser
from conformance.strategies.draft import Aims
from conformance.strategies.families.queues.description import (
    MEMORIES,
    QUEUE_SYNCS,
    SYNCS,
    Job,
    Memory,
    Operation,
    Style,
    Sync,
)
from conformance.strategies.families.queues.placement import AIMED, draw_neighbours, far_element
from conformance.strategies.families.queues.rendering import input_count, render
from conformance.strategies.recipes import draw_scalar
from conformance.strategies.template import Template
from conformance.strategies.variants import variants
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.record import Tensor
from specs import get_api, get_dtype
from specs.schema import DType, Target

# Exact operations only: an inexact result would leave every later one undefined.
_OPERATIONS = ("Add", "Adds", "Sub", "Mul", "Muls", "Max", "Min", "Abs", "Relu", "And", "Or")
_USUAL_TYPES = ("half", "float", "int32_t", "int16_t")
_POOLS: tuple[Memory, ...] = ("own", "shared", "nested", "nested-shared")


@dataclass(frozen=True)
class Needs:
    """None leaves a choice open."""

    syncs: tuple[Sync, ...] = SYNCS
    memories: tuple[Memory, ...] = MEMORIES
    computes: bool | None = None
    prefetch: bool | None = None
    several_cores: bool | None = None
    atomic: bool | None = None
    trait: bool | None = None
    patch: bool | None = None
    scratch: bool | None = None
    frees_events: bool | None = None
    destroys: bool | None = None
    clears_atomic: bool = False
    swapped: bool = False


_QUEUE, _IN_PLACE, _BIND = Needs(("queue",)), Needs(("in-place",)), Needs(("bind",), computes=True)
_BY_HAND = Needs(("allocated-id", "fixed-id", "fetch", "barrier"))
# By API and form, then by form, then by API.
_NEEDS: dict[str, Needs] = {
    "in-place": _IN_PLACE,
    "positions": _BIND,
    "fixed-id": Needs(("fixed-id",)),
    "allocated-id": Needs(("allocated-id",)),
    "one-core": Needs(several_cores=False, atomic=True),
    "cores": Needs(several_cores=True, atomic=True),
    **{memory: Needs(memories=(memory,)) for memory in _POOLS},
    **dict.fromkeys(("TQue", "AllocTensor", "EnQue", "DeQue", "FreeTensor", "InitBuffer"), _QUEUE),
    "TQue prefetch": Needs(("queue",), prefetch=True),
    "TQueBind copy": Needs(("bind",), computes=False, patch=False),
    "TQueBind compute": _BIND,
    "InitBuffer buffer": _BY_HAND,
    "InitBuffer pooled": Needs(("queue", "bind"), _POOLS),
    "Reset pipe": Needs(memories=("pipe-reset",)),
    "Reset pool": Needs(memories=_POOLS),
    "Get part": Needs(scratch=True, computes=True),
    **dict.fromkeys(("TBuf", "Get"), _BY_HAND),
    "TBufPool": Needs(memories=_POOLS),
    "Destroy": Needs(destroys=True),
    "FreeAllEvent": Needs(("queue", "bind"), frees_events=True),
    **dict.fromkeys(("AllocEventID", "ReleaseEventID"), Needs(("allocated-id",))),
    "FetchEventID": Needs(("fetch",)),
    "PipeBarrier": Needs(("barrier",)),
    **dict.fromkeys(("GetBlockIdx", "GetBlockNum"), Needs(several_cores=True)),
    "SetAtomicNone": Needs(atomic=False, clears_atomic=True),
    **dict.fromkeys(("GetValue", "SetValue"), Needs(patch=True, atomic=False)),
    "TensorTrait": Needs(trait=True, atomic=False),
}


def draw_program(case: CaseBuilder, aims: Aims) -> Template:
    """The aims' values are fields of `Needs`, the number of "cores", or the numbers of a program of placement."""
    choose, variant, api, form = case.choose, case.variant, case.variant.api.name, case.variant.form_name
    dtype = variant.slot() if variant.signature else None
    if dtype and dtype.bits == 4:
        return _packed_trait(case)
    if "index" in aims.values or "value" in aims.values:
        return far_element(case, aims.values.get("index", 1), aims.values.get("value"))
    if not aims.values.keys().isdisjoint(AIMED):
        return draw_neighbours(case, aims.values)
    given = {it.name: aims.values[it.name] for it in fields(Needs) if it.name in aims.values}
    needs = replace(_NEEDS.get(f"{api} {form}") or _NEEDS.get(form) or _NEEDS.get(api) or Needs(), **given)
    job = draw_job(choose, variant.target, needs, dtype, api if form in ("one-core", "cores") else "")
    style = draw_style(choose, job, needs)
    if (cores := aims.values.get("cores")) and needs.several_cores is not False:  # a tile for each
        job = replace(job, blocks=-(-cores // job.layers))
        style = replace(style, cores=cores, tile_blocks=1)
    return render(job, style, api, form)


def _packed_trait(case: CaseBuilder) -> Template:
    """No copy takes int4, so its trait tensors are shown through Cast."""
    casts = [it for it in variants("Cast", case.target.name) if "int4b_t" in str(it.signature)]
    case.write(case.draft(case.choose.pick(casts), Aims()))
    case.deliver()
    for at, it in enumerate(case.calls):
        traits = {name: structs.replace(arg, trait=True) for name, arg in it.args.items() if isinstance(arg, Tensor)}
        case.calls[at] = structs.replace(it, args=it.args | traits)
    return case.finish()


def _decide(choose: Chooser, needed: bool | None, one_in: int) -> bool:
    return choose.one_in(one_in) if needed is None else needed


@cache
def _having(apis: tuple[str, ...], target: str, dtype: str) -> list[str]:
    rows = ((name, get_api(name).signature(target, {"T": dtype})) for name in apis)
    return [name for name, row in rows if row and not row.runs_as]


def draw_job(choose: Chooser, target: Target, needs: Needs, dtype: DType | None = None, atomic: str = "") -> Job:
    atomics = ("SetAtomicAdd", "SetAtomicMax", "SetAtomicMin")
    combines = bool(atomic) or _decide(choose, needs.atomic, 6)
    if dtype is None:
        needed = atomics if combines else _OPERATIONS
        dtype = get_dtype(choose.pick([it for it in _USUAL_TYPES if _having(needed, target.name, it)]))
    if combines and not atomic:
        atomic = choose.pick(_having(atomics, target.name, dtype.name))
    available, operations = _having(_OPERATIONS, target.name, dtype.name), []
    if available and (choose.below(6) < 5 if needs.computes is None else needs.computes):
        for _ in range(1 + choose.below(3)):
            api = choose.pick(available)
            takes_scalar = "scalarValue" in get_api(api).parameters
            operations.append(
                Operation(api, draw_scalar(choose, dtype, ("everyday", "ties")) if takes_scalar else None)
            )
    layers = choose.pick((2, 3, 1, 4, 5, 7)) if atomic else 1
    patch = choose.below(dtype.elements_in(BLOCK_BYTES)) if _decide(choose, needs.patch, 12) else None
    blocks = choose.between(2, 6 if patch is not None or atomic else 48)
    return Job(target, dtype, blocks, tuple(operations), atomic, layers, patch)


def draw_style(choose: Chooser, job: Job, needs: Needs) -> Style:
    # A pool gives a queue of depth 0 no event IDs.
    sync = choose.pick([it for it in needs.syncs if it != "in-place" or set(needs.memories) - set(_POOLS)])
    memory = choose.pick([it for it in needs.memories if sync != "in-place" or it not in _POOLS])
    tiles = choose.between(2, min(job.blocks, 6 if job.layers == 1 else 2))
    prefetch = sync not in ("bind", "fetch", "barrier") and _decide(choose, needs.prefetch, 4)
    style = Style(
        cores=choose.between(2, 4) if _decide(choose, needs.several_cores, 3) else 1,
        tile_blocks=-(-job.blocks // tiles),
        buffers=2 if prefetch else choose.between(1, 2),
        sync=sync,
        memory=memory,
        prefetch=prefetch,
        trait=_decide(choose, needs.trait, 8),
        slack=choose.pick((0, 0, -31, -2, 1, 64)),
        scratch_offset=choose.below(3) * BLOCK_BYTES if _decide(choose, needs.scratch, 4) else None,
        frees_events=_decide(choose, needs.frees_events, 4),
        destroys=_decide(choose, needs.destroys, 8),
        clears_atomic=needs.clears_atomic,
        swapped=needs.swapped,
    )
    # A pool's Reset keeps the first phase's IDs, so the second may need FreeAllEvent to find any.
    held = input_count(job) * style.buffers * (2 if memory.endswith("shared") else 1)
    if sync in QUEUE_SYNCS and held > job.target.event_ids:
        return replace(style, frees_events=True)
    return style
