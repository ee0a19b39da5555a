"""Rewrites of a count-form case that must change no result."""

from collections.abc import Callable

from msgspec.structs import replace

from reference_model.record import Call, Case, Tensor, Value
from specs import get_api, get_dtype, get_target

Relation = Callable[[Case], tuple[Case, Case] | None]

_BARRIER = Call("PipeBarrier", "plain", {"pipe": "PIPE_ALL"})
_WORD = (1 << 64) - 1


class _Subject:
    """The call under test, in a case of one core."""

    def __init__(self, case: Case) -> None:
        self.case = case
        calls = case.cores[0].calls
        self.at = next(at for at, call in enumerate(calls) if call.api == case.api and not call.staging)
        self.call, self.api = calls[self.at], get_api(case.api)
        self.tensors = {name: it for name, it in self.call.args.items() if isinstance(it, Tensor)}
        self.bits = {name: get_dtype(it.dtype).bits for name, it in self.tensors.items()}
        self.width = 2048 // max(self.bits.values())
        count = self.call.args.get("count")
        self.count = count if isinstance(count, int) and self.call.args.get("isSetMask", True) else 0
        row = self.api.signature(case.target, {self.api.operands[n].type: it.dtype for n, it in self.tensors.items()})
        # And and Or on 32-bit types have one form. On a2, AddDeqRelu leaves scratch that depends on the form.
        self.is_regular = self.count > 0 and not (row and row.forms) and (case.api, case.target) != ("AddDeqRelu", "a2")

    def replaced_by(self, *calls: Call) -> Case:
        core = self.case.cores[0]
        body = [it for call in calls for it in (call, _BARRIER)]
        return replace(
            self.case,
            cores=(replace(core, calls=(*core.calls[: self.at], *body, *core.calls[self.at + 1 :])),),
        )

    def part(self, first: int, overload: str, **numbers: Value) -> Call:
        """The call from element `first` on, with packed strides."""
        args = {name: value for name, value in self.call.args.items() if name != "count"} | numbers
        for name, tensor in self.tensors.items():
            skipped = first * self.bits[name] // 8
            args[name] = replace(tensor, offset=tensor.offset + skipped, size=(tensor.size or 0) - skipped)
            if overload in ("mask", "bits"):
                operand = self.api.operands[name]
                args |= {operand.block_stride: 1, operand.repeat_stride: self.width * self.bits[name] // 256}
        return Call(self.call.api, overload, args)

    def runs(self) -> list[tuple[int, int, int]]:
        """(first element, lanes, repeats): runs of up to 255 whole repeats, then the tail."""
        whole, tail = divmod(self.count, self.width)
        runs = [(done * self.width, self.width, min(255, whole - done)) for done in range(0, whole, 255)]
        return runs + [(whole * self.width, tail, 1)] * (tail > 0)


def count_equals_mask(case: Case) -> tuple[Case, Case] | None:
    it = _Subject(case)
    if not it.is_regular or "mask" not in it.api.overloads:
        return None
    return case, it.replaced_by(*(it.part(first, "mask", mask=lanes, repeatTime=n) for first, lanes, n in it.runs()))


def count_equals_bits(case: Case) -> tuple[Case, Case] | None:
    it = _Subject(case)
    if not it.is_regular or "bits" not in it.api.overloads:
        return None
    calls = (
        it.part(first, "bits", maskWords=((1 << lanes) - 1 & _WORD, (1 << lanes) - 1 >> 64), repeatTime=repeats)
        for first, lanes, repeats in it.runs()
    )
    return case, it.replaced_by(*calls)


def count_equals_counter_mode(case: Case) -> tuple[Case, Case] | None:
    it = _Subject(case)
    if not it.is_regular or "bits" not in it.api.overloads or not get_target(case.target).has_counter_mode:
        return None
    call = it.part(0, "bits", maskWords=(it.count, 0), repeatTime=1)
    return case, it.replaced_by(Call("SetMaskCount", "plain", {}), call, Call("SetMaskNorm", "plain", {}))


def count_equals_bursts(case: Case) -> tuple[Case, Case] | None:
    it = _Subject(case)
    blocks = it.count * it.bits["dst"] // 256
    if "params" not in it.api.overloads or not blocks:
        return None
    return case, it.replaced_by(it.part(0, "params", blockCount=blocks, blockLen=1))


def tiling_changes_nothing(case: Case) -> tuple[Case, Case] | None:
    it = _Subject(case)
    first = it.count // it.width // 2 * it.width
    if not it.is_regular or not first:
        return None
    return case, it.replaced_by(it.part(0, "count", count=first), it.part(first, "count", count=it.count - first))


def in_place_equals_ordinary(case: Case) -> tuple[Case, Case] | None:
    it = _Subject(case)
    sources = [name for name in it.tensors if name != "dst"]
    if not it.is_regular or it.api.executor != "vector" or it.api.operands["dst"].access != "write" or not sources:
        return None
    dst, src, count = it.tensors["dst"], it.tensors[sources[0]], it.count - it.count % (it.width // 8)
    if not count or it.bits["dst"] != it.bits[sources[0]] or dst.base != "VECOUT":
        return None
    ordinary, moved = it.part(0, "count", count=count), replace(dst, dtype=src.dtype)
    copy = Call("DataCopy", "count", {"dst": moved, "src": src, "count": count})
    return it.replaced_by(ordinary), it.replaced_by(copy, replace(ordinary, args=ordinary.args | {sources[0]: moved}))


RELATIONS: tuple[Relation, ...] = (
    count_equals_mask,
    count_equals_bits,
    count_equals_counter_mode,
    count_equals_bursts,
    tiling_changes_nothing,
    in_place_equals_ordinary,
)
