"""The numbers of one vector call, and the kernel that they make."""

from dataclasses import dataclass, field

import numpy as np

from conformance.strategies.choices import Chooser
from conformance.strategies.recipes import RECIPES, Operands
from conformance.strategies.staging import Stage, guarded
from conformance.strategies.template import EXACT_RECIPES, Template
from conformance.strategies.variants import Variant
from reference_model.execution.footprints import REPEAT_BYTES, Lanes, Strides, packed_strides
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.record import Call, Case, Scalar, Tensor, Value
from specs import get_dtype
from specs.schema import DType

_WORD = (1 << 64) - 1
_SPILLS = {"src0": "float", "src1": "half"}


@dataclass
class VectorPlan:
    variant: Variant
    extent: int = 0  # a count, a continuous mask or mask bits, as the form has it
    repeats: int = 1
    strides: dict[str, Strides] = field(default_factory=dict)
    homes: dict[str, tuple[str, int]] = field(default_factory=dict)  # an operand at a byte of another's space
    scalar: Scalar | None = None
    setup: list[Call] = field(default_factory=list)
    extra: dict[str, Value] = field(default_factory=dict)  # replaces what the fields above give
    mask_by_words: bool = False  # counter mode through SetVectorMask(high, low)
    sets_register: bool = True  # false where `setup` leaves the register as the call needs it

    @property
    def widest(self) -> DType:
        return max(map(self.variant.lane_type, self.variant.api.operands), key=lambda dtype: dtype.bits)

    @property
    def width(self) -> int:
        """Lanes in a repeat."""
        return self.widest.elements_in(REPEAT_BYTES)

    @property
    def spills(self) -> bool:
        """Whether the call keeps intermediate values in its sources."""
        return any(rule.name == "reserved-scratch" for rule in self.variant.api.rules_on(self.variant.target.name))

    def packed(self, operand: str) -> Strides:
        return packed_strides(self.variant.lane_type(operand), self.widest)

    def lanes(self) -> Lanes:
        form = self.variant.form
        if form.per_repeat:
            enabled = np.arange(self.extent)
        elif form.lanes == "count":
            return Lanes(np.arange(self.width), self.extent)
        elif form.lanes == "continuous":
            enabled = np.arange(min(self.extent, self.width))
        else:
            enabled = np.array([lane for lane in range(self.width) if self.extent >> lane & 1], np.intp)
        return Lanes(enabled, enabled.size * self.repeats)

    def reaches(self) -> dict[str, int]:
        """The least size of each tensor, in bytes."""
        lanes, sizes = self.lanes(), {}
        for name in self.variant.api.operands:
            strides = self.strides.get(name) or self.packed(name)
            sizes[name] = lanes.reach(self.variant.lane_type(name), strides) if lanes.total else 0
            if self.spills and name in _SPILLS and lanes.total:
                # A bound: the sequence packs up to 32 repeats from where each pass starts.
                passes = (lanes.repeats - 1) // 32 * 32 * max(strides.repeat - 8, 0) * BLOCK_BYTES
                packed = lanes.reach(self.variant.lane_type(name), self.packed(name))
                sizes[name] = max(sizes[name], passes + packed)
        return sizes

    def sizes(self) -> dict[str, int]:
        """Of each tensor. The vendor's checks take a count as that tensor's own elements, in its own repeats."""
        sizes = self.reaches()
        if self.variant.form.lanes == "count" and self.extent:
            for name, reach in sizes.items():
                dtype = self.variant.dtype(name)
                lanes = Lanes(np.arange(dtype.elements_in(REPEAT_BYTES)), self.extent)
                strides = self.strides.get(name) or self.packed(name)
                checked = lanes.reach(dtype, strides) if self.variant.form.counter else dtype.size_of(self.extent)
                sizes[name] = max(reach, checked)
        return sizes

    def spaces(self, reaches: dict[str, int]) -> dict[str, int]:
        """The size of each stretch of UB, by the operand that owns it."""
        sizes: dict[str, int] = {}
        for name, reach in reaches.items():
            owner, offset = self.homes.get(name, (name, 0))
            sizes[owner] = max(sizes.get(owner, 0), offset + reach)
        return sizes


def assemble(choose: Chooser, plan: VectorPlan) -> Template:
    variant, api = plan.variant, plan.variant.api
    reaches = plan.sizes()
    spaces = plan.spaces(reaches)
    stage = Stage(choose, variant.target, sum(map(guarded, spaces.values())))
    read = [name for name, operand in api.operands.items() if operand.access != "write"]
    read.sort(key=lambda name: name == "dst")
    judge_sources, roomy = choose.one_in(4), choose.one_in(2)
    owner_of_dst = plan.homes.get("dst", ("dst", 0))[0]
    addresses = {}
    for owner in sorted(spaces, reverse=choose.one_in(2)):
        judged = variant.lane_type(owner) if judge_sources else None
        if owner == owner_of_dst:
            judged = variant.lane_type("dst")
        elif plan.spills:
            judged = get_dtype(_SPILLS[owner])
        column = read.index(owner) if owner in read else None
        addresses[owner] = stage.in_ub(owner, variant.lane_type(owner), spaces[owner], column, judged)
    tensors = {}
    for name, reach in reaches.items():
        owner, offset = plan.homes.get(name, (name, 0))
        dtype = variant.dtype(name)
        size = guarded(spaces[owner]) - BLOCK_BYTES - offset if roomy else reach + -reach % dtype.size_of(1)
        position = "VECCALC" if owner != name else "VECOUT" if name == "dst" else "VECIN"
        tensors[name] = Tensor(position, dtype.name, addresses[owner] + offset, size)
    before, after = _register_calls(plan)
    body = [*plan.setup, *before, _call(plan, tensors), *after]
    case = Case(variant.target.name, api.name, variant.form_name, tuple(stage.buffers), stage.around(body, "V"))
    source = variant.lane_type(read[0] if read else "dst")
    operands = Operands(source, variant.lane_type("dst"), plan.scalar.bits if plan.scalar else None)
    return Template(case, operands, stage.fills, EXACT_RECIPES if api.accuracy == "bit-copy" else tuple(RECIPES))


def _call(plan: VectorPlan, tensors: dict[str, Tensor]) -> Call:
    variant, form = plan.variant, plan.variant.form
    values: dict[str, Value] = {**tensors, "repeatTime": plan.repeats, "roundMode": variant.mode}
    values["isSetMask"] = not form.register
    if form.register:
        values |= {"count": 1, "mask": 0}  # the manual's placeholders
    else:
        values |= {
            "count": plan.extent,
            "mask": plan.extent,
            "maskWords": (plan.extent & _WORD, plan.extent >> 64),
        }
    for name, operand in variant.api.operands.items():
        strides = plan.strides.get(name) or plan.packed(name)
        values |= {operand.block_stride: strides.block, operand.repeat_stride: strides.repeat}
    if plan.scalar:
        values["scalarValue"] = plan.scalar
    values |= plan.extra
    arguments = variant.api.arguments(form.overload)
    return Call(variant.api.name, form.overload, {name: values[name] for name in arguments if name in values})


def set_vector_mask(dtype: DType, mode: str, *, length: int | None = None, bits: int = 0) -> Call:
    typed: dict[str, Value] = {"T": dtype.name, "maskMode": mode}
    if length is not None:
        return Call("SetVectorMask", "len", {"len": length, **typed})
    return Call("SetVectorMask", "words", {"maskHigh": bits >> 64, "maskLow": bits & _WORD, **typed})


def plain_call(api: str) -> Call:
    return Call(api, "plain", {})


def _register_calls(plan: VectorPlan) -> tuple[list[Call], list[Call]]:
    form = plan.variant.form
    before, after = ([plain_call("SetMaskCount")], [plain_call("SetMaskNorm")]) if form.counter else ([], [])
    if form.register and plan.sets_register:
        mode = "COUNTER" if form.counter else "NORMAL"
        by_words = form.lanes == "bits" or plan.mask_by_words
        before.append(set_vector_mask(plan.widest, mode, length=None if by_words else plan.extent, bits=plan.extent))
    if form.register or form.counter:
        after.append(plain_call("ResetMask"))
    return before, after
