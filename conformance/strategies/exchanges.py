"""Several cores that pass data to each other through GM, with the right order between them or a planted mistake."""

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

_TYPE = get_dtype("int32_t")
_BARRIER = Call("PipeBarrier", "plain", {"pipe": "PIPE_ALL"}, staging=True)


def fits(variant: Variant, rule: Rule) -> bool:
    return rule.name != "api-on-target" and (rule.name != "sync-space" or variant.form_name == "software")


def plant(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    return draw_template(choose, variant, rule.name)


def _copy(dst: tuple[str, int], src: tuple[str, int], size: int) -> Call:
    to, origin = (Tensor(base, _TYPE.name, offset, size) for base, offset in (dst, src))
    return Call("DataCopy", "count", {"dst": to, "src": origin, "count": _TYPE.elements_in(size)}, staging=True)


def _meeting(variant: Variant, cores: int, flag: int, mistake: str) -> list[Call]:
    if variant.api.name.startswith("CrossCore"):
        args: dict[str, Value] = {"flagId": flag, "modeId": 3 * (mistake == "cross-flag-mode"), "pipe": "PIPE_MTE3"}
        times = 16 if mistake == "cross-flag-count" else 1
        return [Call("CrossCoreSetFlag", "plain", args)] * times + [
            Call("CrossCoreWaitFlag", "plain", {"flagId": flag})
        ] * times
    if variant.form_name == "hardware":
        return [Call("SyncAll", "hardware", {})]
    size = BLOCK_BYTES * (cores - (mistake == "sync-space"))
    spaces = Tensor("counters", _TYPE.name, 0, size), Tensor("VECCALC", _TYPE.name, 8192, size)
    return [Call("SyncAll", "software", {"gmWorkspace": spaces[0], "ubWorkspace": spaces[1]})]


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
    return bytes(1024)


def draw_template(choose: Chooser, variant: Variant, mistake: str = "") -> Template:
    """In each round a core writes its piece, meets the others, and copies out the piece of the next."""
    cached = variant.api.name == "DataCacheCleanAndInvalid"
    cores, rounds = choose.between(2, 8), 1 if mistake else choose.between(1, 3)
    size, flag = LINE_BYTES if cached else BLOCK_BYTES * choose.between(1, 20), choose.below(11)
    programs = []
    for core in range(cores):
        calls = [Call("TPipe", "plain", {}, staging=True)]
        for turn in range(rounds):
            own, other = ((turn * cores + it % cores) * size for it in (core, core + 1))
            if cached:
                calls += _by_scalar_code(choose, variant, own, mistake)
            else:
                calls += [_copy(("VECIN", 0), ("x", own), size), *flag_pair("MTE2_MTE3", 0)]
                calls.append(_copy(("passed", own), ("VECIN", 0), size))
            if mistake != "cores-race":
                calls += _meeting(variant, cores, flag, mistake)
            calls += [_copy(("VECOUT", 4096), ("passed", other), size), *flag_pair("MTE2_MTE3", 0)]
            calls += [_copy(("y", own), ("VECOUT", 4096), size), _BARRIER]
        if mistake == "deadlock" and core:
            calls += _meeting(variant, cores, flag, mistake)
        programs.append(CoreProgram("vector", tuple(calls)))
    total = cores * rounds * size
    buffers = (
        Buffer("x", "in", _TYPE.name, total),
        Buffer("counters", "in", _TYPE.name, cores * BLOCK_BYTES),
        Buffer("passed", "inout", _TYPE.name, total),
        Buffer("y", "out", _TYPE.name, total),
    )
    case = Case(variant.target.name, variant.api.name, variant.form_name, buffers, tuple(programs))
    sources: dict[str, Source] = {"counters": _zeros}
    return Template(case, Operands(_TYPE, _TYPE), {"x": Fill(0)}, EXACT_RECIPES, sources)
