"""Rewrites of a count-form case that must change no result."""

from collections.abc import Iterator

from msgspec.structs import replace

from reference_model.record import Call, Case, Tensor, Value
from specs import get_api, get_dtype, get_target
from specs.schema import Api

Pair = tuple[Case, Case] | None

_BARRIER = Call("PipeBarrier", "plain", {"pipe": "PIPE_ALL"})
_NORMAL_MODE, _COUNTER_MODE, _FULL_MASK = (Call(it, "plain", {}) for it in ("SetMaskNorm", "SetMaskCount", "ResetMask"))
_WORD, _MOST_BURSTS = (1 << 64) - 1, 4095


def has_other_forms(api: Api) -> bool:
    return (api.executor == "vector" or api.family == "copies") and {"count"} < set(api.overloads)


def has_relations(api: str, target: str) -> bool:
    """What a call leaves in sources that it uses as scratch depends on the form."""
    spec = get_api(api)
    return has_other_forms(spec) and not any(it.name == "deq-relu-mask" for it in spec.rules_on(target))


def rewrites(case: Case) -> Iterator[tuple[str, Case, Case]]:
    """For each call under test and each relation that applies to it, two cases that must agree."""
    for core, program in enumerate(case.cores if has_relations(case.api, case.target) else ()):
        for at, call in enumerate(program.calls):
            if call.api == case.api and not call.staging and (it := _Subject(case, core, at)).is_regular:
                yield from ((relation.__name__, *pair) for relation in _RELATIONS if (pair := relation(it)))


class _Subject:
    """One call of a case."""

    def __init__(self, case: Case, core: int, at: int) -> None:
        self.case, self.core, self.at, self.target = case, core, at, get_target(case.target)
        self.call, self.api = case.cores[core].calls[at], get_api(case.api)
        self.tensors = {name: it for name, it in self.call.args.items() if isinstance(it, Tensor)}
        self.bits = {name: get_dtype(it.dtype).bits for name, it in self.tensors.items()}
        self.width = 2048 // max(self.bits.values())
        count = self.call.args.get("count")
        self.count = count if isinstance(count, int) and self.call.args.get("isSetMask", True) else 0
        row = self.api.signature(case.target, {self.api.operands[n].type: it.dtype for n, it in self.tensors.items()})
        self.is_regular = self.count > 0 and not (row and row.forms)  # And and Or on 32-bit types have one form

    def replaced_by(self, *calls: Call) -> Case:
        """Like a count, the new calls need no mode before them, and leave a full mask."""
        if "mask" in self.api.overloads and self.target.has_counter_mode:
            calls = (_NORMAL_MODE, *calls, _FULL_MASK)
        cores, old = list(self.case.cores), self.case.cores[self.core].calls
        body = [it for call in calls for it in (call, _BARRIER)]
        cores[self.core] = replace(cores[self.core], calls=(*old[: self.at], *body, *old[self.at + 1 :]))
        return replace(self.case, cores=tuple(cores))

    def meets_dst(self, name: str) -> bool:
        ours, dst = self.tensors[name], self.tensors["dst"]
        first, second = (self.target.positions.get(it.base, it.base) for it in (ours, dst))
        reach = {it: self.count * self.bits[it] // 8 + 32 for it in (name, "dst")}
        return first == second and -reach[name] < ours.offset - dst.offset < reach["dst"]

    def part(self, first: int, overload: str, **numbers: Value) -> Call:
        """The call from element `first` on, with packed strides."""
        args = {name: value for name, value in self.call.args.items() if name != "count"} | numbers
        for name, tensor in self.tensors.items():
            skipped = first * self.bits[name] // 8
            args[name] = replace(tensor, offset=tensor.offset + skipped, size=tensor.size and tensor.size - skipped)
            if overload in ("mask", "bits"):
                operand = self.api.operands[name]
                args |= {operand.block_stride: 1, operand.repeat_stride: self.width * self.bits[name] // 256}
        return Call(self.call.api, overload, args)

    def runs(self) -> list[tuple[int, int, int]]:
        """(first element, lanes, repeats): runs of up to 255 whole repeats, then the tail."""
        whole, tail = divmod(self.count, self.width)
        runs = [(done * self.width, self.width, min(255, whole - done)) for done in range(0, whole, 255)]
        return runs + [(whole * self.width, tail, 1)] * (tail > 0)


def count_equals_mask(it: _Subject) -> Pair:
    if "mask" not in it.api.overloads:
        return None
    return it.case, it.replaced_by(*(it.part(first, "mask", mask=lanes, repeatTime=n) for first, lanes, n in it.runs()))


def count_equals_bits(it: _Subject) -> Pair:
    if "bits" not in it.api.overloads:
        return None
    calls = (
        it.part(first, "bits", maskWords=((1 << lanes) - 1 & _WORD, (1 << lanes) - 1 >> 64), repeatTime=repeats)
        for first, lanes, repeats in it.runs()
    )
    return it.case, it.replaced_by(*calls)


def count_equals_counter_mode(it: _Subject) -> Pair:
    if "bits" not in it.api.overloads or not it.target.has_counter_mode:
        return None
    call = it.part(0, "bits", maskWords=(it.count, 0), repeatTime=1)
    return it.case, it.replaced_by(_COUNTER_MODE, call, _NORMAL_MODE)


def count_equals_bursts(it: _Subject) -> Pair:
    blocks = it.count * it.bits["dst"] // 256
    if "params" not in it.api.overloads or not 0 < blocks <= _MOST_BURSTS:
        return None
    return it.case, it.replaced_by(it.part(0, "params", blockCount=blocks, blockLen=1))


def tiling_changes_nothing(it: _Subject) -> Pair:
    first = it.count // it.width // 2 * it.width
    if not first:
        return None
    return it.case, it.replaced_by(it.part(0, "count", count=first), it.part(first, "count", count=it.count - first))


def in_place_equals_ordinary(it: _Subject) -> Pair:
    sources = [name for name in it.tensors if name != "dst"]
    if "mask" not in it.api.overloads or it.api.operands["dst"].access != "write" or not sources:
        return None
    dst, src, count = it.tensors["dst"], it.tensors[sources[0]], it.count - it.count % (it.width // 8)
    if not count or it.bits["dst"] != it.bits[sources[0]] or any(map(it.meets_dst, sources)):
        return None
    ordinary, moved = it.part(0, "count", count=count), replace(dst, dtype=src.dtype)
    copy = Call("DataCopy", "count", {"dst": moved, "src": src, "count": count})
    return it.replaced_by(ordinary), it.replaced_by(copy, replace(ordinary, args=ordinary.args | {sources[0]: moved}))


_RELATIONS = (
    count_equals_mask,
    count_equals_bits,
    count_equals_counter_mode,
    count_equals_bursts,
    tiling_changes_nothing,
    in_place_equals_ordinary,
)
