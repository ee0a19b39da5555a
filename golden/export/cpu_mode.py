"""Which cases the vendor's CPU mode would abort on. Its checks ask more of a call than a card does."""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod

from reference_model.execution.footprints import REPEAT_BYTES
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.record import Call, Case, Tensor
from specs import get_api, get_dtype, get_target
from specs.schema import CpuCheck, DType


@dataclass(frozen=True)
class _Checked:
    call: Call
    check: CpuCheck
    widest: DType
    in_ub: dict[str, int]  # the size of each tensor there

    def number(self, name: str) -> int:
        value = self.call.args.get(name, 0)
        return value if isinstance(value, int) else 0

    @property
    def step(self) -> int:
        return self.check.step or self.widest.elements_in(self.check.bytes)


def refusal(case: Case) -> str:
    """Why the CPU mode cannot run a legal case; empty if it can."""
    return next((why for core in case.cores for call in core.calls if (why := _refusal(call, case.target))), "")


def _refusal(call: Call, target: str) -> str:
    checks = get_api(call.api).cpu_checks
    tensors = {name: it for name, it in call.args.items() if isinstance(it, Tensor)} if checks else {}
    if not tensors:
        return ""
    positions = get_target(target).positions
    widest = max((get_dtype(it.dtype) for it in tensors.values()), key=lambda it: it.bits)
    in_ub = {name: it.size for name, it in tensors.items() if positions.get(it.base) == "UB" and it.size is not None}
    for check in checks:
        limits = ((call.overload, check.overloads), (widest.name, check.types), (target, check.targets))
        if all(value in allowed for value, allowed in limits if allowed):
            for name in check.names:
                if why := _KINDS[check.kind](_Checked(call, check, widest, in_ub), name):
                    return f"the vendor's CPU mode refuses {call.api} where {name} {why}"
    return ""


def _whole_blocks(it: _Checked, name: str) -> str:
    return "is not whole blocks" * bool(it.in_ub.get(name, 0) % BLOCK_BYTES)


def _holds_count(it: _Checked, name: str) -> str:
    return "has fewer than count elements" * (
        name in it.in_ub and it.in_ub[name] < it.widest.size_of(it.number("count"))
    )


def _holds_shape(it: _Checked, name: str) -> str:
    slices = it.call.args["dstSliceInfo"]
    assert isinstance(slices, tuple)
    size = it.widest.size_of(prod(slices[4::5]))  # each shapeValue
    return "is smaller than the shape of dst" * (it.in_ub.get(name, size) < size)


def _within_repeat(it: _Checked, name: str) -> str:
    return "is above the lanes of a repeat" * (it.number(name) > it.widest.elements_in(REPEAT_BYTES))


def _zero(it: _Checked, name: str) -> str:
    return "is not 0" * bool(it.number(name))


def _multiple(it: _Checked, name: str) -> str:
    return f"is no multiple of {it.step}" * bool(it.number(name) % it.step)


def _one_step(it: _Checked, name: str) -> str:
    return f"is a multiple of {it.step}, but not {it.step}" * (it.number(name) > it.step and not _multiple(it, name))


def _aligned(it: _Checked, name: str) -> str:
    tensor = it.call.args.get(name)
    is_off = isinstance(tensor, Tensor) and tensor.offset % it.check.bytes
    return f"does not start on a multiple of {it.check.bytes} bytes" * bool(is_off)


def _apart(it: _Checked, name: str) -> str:
    ours, dst = (tensor for key in (name, "dst") if isinstance(tensor := it.call.args[key], Tensor))
    alike = ours.base == dst.base or {name, "dst"} <= it.in_ub.keys()
    return "overlaps dst" * (alike and -(ours.size or 1) < ours.offset - dst.offset < (dst.size or 1))


def _unsigned(it: _Checked, name: str) -> str:
    return "is signed" * (isinstance(tensor := it.call.args[name], Tensor) and get_dtype(tensor.dtype).kind == "signed")


_KINDS: dict[str, Callable[[_Checked, str], str]] = {
    "whole-blocks": _whole_blocks,
    "holds-count": _holds_count,
    "within-repeat": _within_repeat,
    "holds-shape": _holds_shape,
    "zero": _zero,
    "unsigned": _unsigned,
    "multiple": _multiple,
    "one-step": _one_step,
    "aligned": _aligned,
    "apart": _apart,
}
