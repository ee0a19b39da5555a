"""The operands and numbers of one call, and the kernel that they make."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from conformance.strategies import vector
from conformance.strategies.choices import Chooser
from conformance.strategies.recipes import RECIPES, Operands
from conformance.strategies.staging import GUARD_BYTES, Stage, guarded
from conformance.strategies.template import EXACT_RECIPES, Fill, Source, Template
from conformance.strategies.variants import Variant
from conformance.strategies.vector_plan import plain_call, set_vector_mask
from reference_model.execution.footprints import BLOCKS_PER_REPEAT, REPEAT_BYTES, Lanes, Strides
from reference_model.machine.memory import whole_blocks
from reference_model.record import Call, Case, Scalar, Tensor, Value
from specs.schema import DType

_STRIDED_REPEATS = 12  # any more stay packed, so that they fit


@dataclass
class Part:
    """An operand. Without a column of the recipe's data or a source, it holds random bytes."""

    dtype: DType
    size: int
    column: int | None = None
    source: Source | None = None
    lead: int = 0  # bytes between the start of its space and its own
    spare: int = 0  # bytes that the tensor has past the call's reach, as a page or a check of the vendor's asks
    in_gm: bool = False
    home: str = ""  # the operand whose space it shares


def _after_guard(source: Source, recipe: str, seed: int) -> bytes:
    return bytes(GUARD_BYTES) + source(recipe, seed)


@dataclass
class Sketch:
    choose: Chooser
    variant: Variant
    parts: dict[str, Part] = field(default_factory=dict)
    args: dict[str, Value] = field(default_factory=dict)
    before: list[Call] = field(default_factory=list)
    after: list[Call] = field(default_factory=list)
    pipe: str = "V"
    recipes: tuple[str, ...] = ()
    scalar: Scalar | None = None
    finish: Callable[[dict[str, Tensor]], list[Call]] | None = None  # where there is more to it than one call
    changes: dict[str, Callable[[Tensor, dict[str, Tensor]], Tensor]] = field(default_factory=dict)

    def add(self, name: str, size: int, column: int | None = None, **details: object) -> Part:
        self.parts[name] = Part(self.variant.dtype(name), size, column, **details)  # type: ignore[arg-type]
        return self.parts[name]

    def draw_lanes(self, dtype: DType, most_repeats: int = 130, least_mask: int = 1) -> Lanes:
        choose, form, width = self.choose, self.variant.form, dtype.elements_in(REPEAT_BYTES)
        if form.lanes == "count":
            count = min(vector.draw_count(choose, width, most_repeats), width * most_repeats)
            self.args |= {"count": count, "mask": 0, "repeatTime": 1, "isSetMask": not form.counter}
            if form.counter:
                self.before += [plain_call("SetMaskCount"), set_vector_mask(dtype, "COUNTER", length=count)]
                self.after += [plain_call("SetMaskNorm"), plain_call("ResetMask")]
            return Lanes(np.arange(width), count)
        repeats = choose.between(*choose.weighted({(1, 4): 20, (5, 12): 8, (most_repeats - 2, most_repeats): 1}))
        length = width if choose.one_in(3) else choose.between(least_mask, width)
        bits = vector.draw_bits(choose, width, 1) if form.lanes == "bits" else (1 << length) - 1
        self.args |= {"mask": length, "maskWords": (bits % (1 << 64), bits >> 64), "repeatTime": repeats}
        enabled = np.array([lane for lane in range(width) if bits >> lane & 1], np.intp)
        return Lanes(enabled, enabled.size * repeats)

    def add_strided(self, name: str, lanes: Lanes, column: int | None = None, dtype: DType | None = None) -> Strides:
        """`dtype` is the type that its lanes have, if not its own."""
        choose, operand = self.choose, self.variant.api.operands[name]
        arguments, block, repeat = self.variant.api.arguments(self.variant.form.overload), 1, BLOCKS_PER_REPEAT
        if lanes.repeats <= _STRIDED_REPEATS and not choose.one_in(3):
            if operand.block_stride in arguments:
                block = choose.pick((1, 1, 2, 3) if name == "dst" else (1, 1, 2, 3, 0))
            if operand.repeat_stride in arguments:
                repeat = 7 * block + 1 + choose.pick((0, 0, 1, 5))
                repeat = choose.below(repeat) if name != "dst" and choose.one_in(3) else repeat
        self.args |= {operand.block_stride: block, operand.repeat_stride: repeat}
        self.add(name, lanes.reach(dtype or self.variant.dtype(name), Strides(block, repeat)), column)
        return Strides(block, repeat)

    def call(self, tensors: dict[str, Tensor], variant: Variant | None = None) -> Call:
        api, overload = (variant or self.variant).api, (variant or self.variant).form.overload
        values = self.args | tensors
        return Call(api.name, overload, {name: values[name] for name in api.arguments(overload) if name in values})

    def _place(self, stage: Stage, name: str, part: Part, size: int, *, judged: bool) -> Tensor:
        if part.in_gm:
            role, fill = "inout" if judged else "in", None if part.column is None else Fill(part.column)
            whole = whole_blocks(size + GUARD_BYTES * (1 + judged))
            stage.in_gm(name, role, part.dtype, whole, fill)  # type: ignore[arg-type]
            return Tensor(name, part.dtype.name, part.lead + GUARD_BYTES * judged, part.size)
        address = stage.in_ub(name, part.dtype, size, part.column, part.dtype if judged else None)
        return Tensor("VECOUT" if name == "dst" else "VECIN", part.dtype.name, address + part.lead, part.size)

    def assemble(self) -> Template:
        sizes: dict[str, int] = {}
        for name, part in self.parts.items():
            sizes[part.home or name] = max(sizes.get(part.home or name, 0), part.lead + part.size + part.spare)
        room = sum(guarded(size) for name, size in sizes.items() if not self.parts[name].in_gm)
        stage, judged = Stage(self.choose, self.variant.target, room), self.parts["dst"].home or "dst"
        tensors = {
            name: self._place(stage, name, self.parts[name], it, judged=name == judged) for name, it in sizes.items()
        }
        for name, part in self.parts.items():
            # A tensor's size is a whole number of its elements.
            size, home = part.size + -part.size % part.dtype.size_of(1) + part.spare, tensors[part.home or name]
            tensors[name] = Tensor(home.base, part.dtype.name, home.offset, size)
        tensors |= {name: change(tensors[name], tensors) for name, change in self.changes.items()}
        body = [*self.before, *(self.finish(tensors) if self.finish else [self.call(tensors)]), *self.after]
        variant, cores = self.variant, stage.around(body, self.pipe)
        case = Case(variant.target.name, variant.api.name, variant.form_name, tuple(stage.buffers), cores)
        dtype = next((it.dtype for it in self.parts.values() if it.column is not None), self.parts["dst"].dtype)
        sources: dict[str, Source] = {
            name: partial(_after_guard, it.source) for name, it in self.parts.items() if it.source
        }
        recipes = self.recipes or (EXACT_RECIPES if variant.api.accuracy == "bit-copy" else tuple(RECIPES))
        return Template(
            case, Operands(dtype, dtype, self.scalar.bits if self.scalar else None), stage.fills, recipes, sources
        )
