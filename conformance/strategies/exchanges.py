"""Several cores that pass data to each other through GM, with the right order between them or a planted mistake."""

from dataclasses import dataclass, field

from conformance.strategies import vector
from conformance.strategies.choices import Chooser
from conformance.strategies.recipes import Operands
from conformance.strategies.staging import flag_pair
from conformance.strategies.template import EXACT_RECIPES, Fill, Source, Template
from conformance.strategies.variants import Variant
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.machine.scalar_cache import LINE_BYTES
from reference_model.record import Buffer, Call, Case, CoreProgram, Tensor, Value
from specs import get_dtype
from specs.schema import Rule

_ROUNDS = 3
_IN_TURN = ("InitDetermineComputeWorkspace", "WaitPreBlock", "NotifyNextBlock")
_TYPE = get_dtype("int32_t")
_BARRIER = Call("PipeBarrier", "plain", {"pipe": "PIPE_ALL"}, staging=True)


def fits(variant: Variant, rule: Rule) -> bool:
    if rule.name == "sync-space":
        return "gmWorkspace" in variant.api.arguments(variant.form.overload)
    return rule.kind == "sync" or rule.name == "cross-flag-mode"


def plant(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    return draw_template(choose, variant, rule.name)


def _copy(dst: tuple[str, int], src: tuple[str, int], size: int) -> Call:
    to, origin = (Tensor(base, _TYPE.name, offset, size) for base, offset in (dst, src))
    return Call("DataCopy", "count", {"dst": to, "src": origin, "count": _TYPE.elements_in(size)}, staging=True)


@dataclass
class _Order:
    """A core's calls at the start, and in each round before its write, after that, and after its read."""

    start: list[Call] = field(default_factory=list)
    before: list[Call] = field(default_factory=list)
    between: list[Call] = field(default_factory=list)
    after: list[Call] = field(default_factory=list)


def _order(variant: Variant, cores: int, core: int, flag: int, mistake: str) -> _Order:
    def software(api: str, overload: str = "plain", **numbers: Value) -> Call:
        size = 0 if mistake == "sync-space" else (_ROUNDS * cores + 1) * BLOCK_BYTES
        spaces = Tensor("counters", _TYPE.name, 0, size), Tensor("VECCALC", _TYPE.name, 8192, size)
        return Call(api, overload, {"gmWorkspace": spaces[0], "ubWorkspace": spaces[1], **numbers})

    name = variant.api.name
    if mistake == "cores-race":
        return _Order()
    if name.startswith("CrossCore"):
        args: dict[str, Value] = {"flagId": flag, "modeId": 3 * (mistake == "cross-flag-mode"), "pipe": "PIPE_MTE3"}
        calls = Call("CrossCoreSetFlag", "plain", args), Call("CrossCoreWaitFlag", "plain", {"flagId": flag})
        return _Order(between=[it for it in calls for _ in range(16 if mistake == "cross-flag-count" else 1)])
    if name.startswith("IB"):
        slots = (("IBSet", core), ("IBWait", (core + 1) % cores))
        return _Order(between=[software(api, blockIdx=it, eventID=flag % _ROUNDS) for api, it in slots])
    if name in _IN_TURN:
        start, before, after = ([software(it)] for it in _IN_TURN)
        return _Order(start, before, [], after)
    return _Order(
        between=[
            Call("SyncAll", "hardware", {}) if variant.form_name == "hardware" else software("SyncAll", "software")
        ]
    )


def _past_the_cache(choose: Chooser, variant: Variant, start: int) -> list[Call]:
    dtype = variant.dtype("address")
    address = Tensor("passed", dtype.name, start + 8 * choose.below(4), dtype.size_of(1))
    return [
        Call(variant.api.name, "plain", {"address": address, "value": vector.draw_scalar(choose, dtype, ("bits",))})
    ]


def _by_scalar_code(choose: Chooser, variant: Variant, start: int, mistake: str) -> list[Call]:
    line = Tensor("passed", _TYPE.name, 0 if mistake == "cache-line-shared" else start, LINE_BYTES)
    index = start // LINE_BYTES % 16 if mistake == "cache-line-shared" else choose.below(16)
    write = Call(
        "SetValue", "plain", {"dst": line, "index": index, "value": vector.draw_scalar(choose, _TYPE, ("bits",))}
    )
    args: dict[str, Value] = {"dst": line, "entireType": choose.pick(variant.api.parameters["entireType"].choices)}
    if variant.form_name == "directed":
        args["dcciDst"] = choose.pick(("CACHELINE_OUT", "CACHELINE_ALL"))
    return [write] + [Call(variant.api.name, variant.form.overload, args)] * (mistake != "cache-not-flushed")


def _zeros(recipe: str, seed: int) -> bytes:
    return bytes(8192)


def draw_template(choose: Chooser, variant: Variant, mistake: str = "") -> Template:
    """In each round a core writes its piece, meets the others, and copies out a neighbour's piece."""
    name, cached = variant.api.name, variant.api.name == "DataCacheCleanAndInvalid"
    cores, rounds = choose.between(2, 8), 1 if mistake else choose.between(1, _ROUNDS)
    if mistake == "blocks-at-once":
        cores = variant.target.cores["vector"] + 1
    size, flag = LINE_BYTES if cached else BLOCK_BYTES * choose.between(1, 20), choose.below(11)
    programs = []
    for core in range(cores):
        order = _order(variant, cores, core, flag, mistake)
        calls, neighbour = [Call("TPipe", "plain", {}, staging=True), *order.start], (core + 1) % cores
        for turn in range(rounds):
            own, other = (
                (turn * cores + it) * size for it in (core, max(core - 1, 0) if name in _IN_TURN else neighbour)
            )
            calls += order.before
            if cached:
                calls += _by_scalar_code(choose, variant, own, mistake)
            elif "address" in variant.api.operands:
                calls += _past_the_cache(choose, variant, own)
            else:
                calls += [_copy(("VECIN", 0), ("x", own), size), *flag_pair("MTE2_MTE3", 0)]
                calls += [_copy(("passed", own), ("VECIN", 0), size), *flag_pair("MTE3_MTE2", 0) * (own == other)]
            calls += [*order.between, _copy(("VECOUT", 4096), ("passed", other), size), *flag_pair("MTE2_MTE3", 0)]
            calls += [_copy(("y", own), ("VECOUT", 4096), size), _BARRIER, *order.after]
        if mistake == "deadlock" and core:
            calls += (order.between or order.before)[-1:]
        programs.append(CoreProgram("vector", tuple(calls)))
    total = cores * rounds * size
    buffers = (
        Buffer("x", "in", _TYPE.name, total),
        Buffer("counters", "in", _TYPE.name, (_ROUNDS * cores + 1) * BLOCK_BYTES),
        Buffer("passed", "inout", _TYPE.name, total),
        Buffer("y", "out", _TYPE.name, total),
    )
    case = Case(variant.target.name, variant.api.name, variant.form_name, buffers, tuple(programs))
    sources: dict[str, Source] = {"counters": _zeros}
    return Template(case, Operands(_TYPE, _TYPE), {"x": Fill(0)}, EXACT_RECIPES, sources)
