"""Makes every case: draws a call within its rules, places its operands by its footprints, and stages them."""

from collections.abc import Callable, Mapping
from typing import Literal

from msgspec.structs import replace

from conformance.strategies.choices import Chooser, Recorded, Scripted
from conformance.strategies.draft import Aims, Draft, UnreachableError
from conformance.strategies.kernel import (
    GUARD_BYTES,
    POSITIONS,
    Data,
    Kernel,
    Side,
    after_plan,
    guard_in,
    staging,
    usable_end,
    with_guards,
)
from conformance.strategies.lanes import draw_lanes
from conformance.strategies.modes import set_aimed_modes
from conformance.strategies.recipes import RECIPES, Operands
from conformance.strategies.siblings import varied
from conformance.strategies.template import EXACT_RECIPES, Fill, Template
from conformance.strategies.variants import Variant, variants
from reference_model.cube.layouts import round_up
from reference_model.execution.plan import Work
from reference_model.machine.memory import BLOCK_BYTES, whole_blocks
from reference_model.machine.registers import FULL_MASK
from reference_model.record import Call, Case, CoreProgram, Scalar, Tensor
from specs import get_api

Sketch = Callable[[Draft], object]  # what a family knows of a call, beyond its spec
_STAGING_ORDER = {"L0C": 0, "L0A": 1, "L0B": 1, "BT": 1, "FB": 1}  # each is filled by way of those that come later


class CaseBuilder(Kernel):
    """A kernel that tests `variant`. The sketches go by an API's name, or else by its executor."""

    def __init__(self, choose: Chooser, variant: Variant, sketches: Mapping[str, Sketch]) -> None:
        on_cube = any(rule.kind == "core" for rule in variant.api.rules)
        super().__init__(choose, variant.target, "cube" if on_cube else "vector")
        self.variant, self._sketches = variant, sketches
        self.recipes: tuple[str, ...] = ()
        self.through = ""
        self._leaves_mask = False

    def draft(self, variant: Variant, aims: Aims) -> Draft:
        """A call as its family sketches it."""
        draft, api = Draft(self, variant, aims), variant.api
        set_aimed_modes(draft)
        (self._sketches.get(api.name) or self._sketches.get(api.executor, draw_lanes))(draft)
        return draft

    def governed(self, shows: Callable[[Variant], object]) -> Variant:
        """One of the calls that the setter under test governs."""
        apis = [name for name in self.variant.api.governs if self.target.name in get_api(name).targets]
        apis = [self.through] if self.through else apis
        groups = ([it for it in variants(name, self.target.name) if shows(it)] for name in apis)
        if not (showing := [it for it in groups if it]):
            raise UnreachableError(f"{self.variant}: no call of {', '.join(apis)} shows it")
        return self.choose.pick(self.choose.pick(showing))

    def write(self, draft: Draft) -> dict[str, Tensor]:
        """Adds the call with all that it needs, and gives its tensors."""
        draft.settle()
        gaps = self._size_up(draft)
        tensors, api, route = self._place(draft, gaps, {}), draft.api, draft.form.route
        later = [self._place(draft, {}, tensors if draft.aims.builds_up else {}) for _ in range(draft.aims.times - 1)]
        usual = route.pipe if route else api.pipe or "S"
        pipes = {usual: None, **{it.pipe: None for it in draft.plan.steps if isinstance(it, Work) and it.pipe}}
        self.add(pipes=list(pipes))
        self.set(*draft.setters())
        self.calls.append(draft.record(tensors))
        for each in later:
            record = _inheriting(draft.record(each), draft.aims.inherits)
            if draft.aims.varies and each is later[-1] and draft.is_legal(other := varied(record)):
                record = other
            self.add(record, pipes=list(pipes))
        self.registers = after_plan(self.registers, draft.plan)
        self._leaves_mask |= "mask" in draft.plan.forgets
        self.set(*draft.after)
        usual_recipes = EXACT_RECIPES if api.accuracy in ("", "bit-copy") else tuple(RECIPES)
        self.recipes = (draft.aims.recipe,) if draft.aims.recipe else self.recipes or draft.recipes or usual_recipes
        draft.ties, draft.before = [], []  # they refer to the draft, which would wait for the garbage collector
        return tensors

    def finish(self) -> Template:
        last = [staging("ResetMask")] * (self._leaves_mask or self.registers.mask != FULL_MASK)
        variant, cores = self.variant, (CoreProgram(self.kind, (*self.calls, *last)),)
        case = Case(self.target.name, variant.api.name, variant.form_name, tuple(self.buffers.values()), cores)
        return Template(case, self.fills, self.recipes or EXACT_RECIPES, self.sources)

    def _size_up(self, draft: Draft) -> dict[str, int]:
        """Settles the room that the operands take, and gives the bytes to leave free before them in each memory."""
        choose, operands, aims = self.choose, draft.operands, draft.aims
        self._widen_scratch(draft)
        if draft.lent is not None:
            self.lend_from(self.target.stack_end - draft.lent)
        for name, it in operands.items():
            step = max(it.alignment, it.dtype.size_of(1))
            is_free = it.space in ("UB", "GM") and name not in (aims.first, aims.last)
            it.lead += step * choose.below(BLOCK_BYTES // step) if is_free else 0
        gaps = {}
        for space in sorted({it.space for it in operands.values()} - {"GM"}):
            spare = max(draft.spare(space) // guard_in(space), 0)
            at_start = aims.first in operands and operands[aims.first].space == space
            # Later operands of the cube are staged in the room that is left.
            stays_low = at_start or (self.kind == "cube" and (aims.times > 1 or space == "UB"))
            gaps[space] = 0 if stays_low else min(choose.below(spare * 9 // 8 + 1), spare) * guard_in(space)
        return gaps

    def _place(self, draft: Draft, gaps: dict[str, int], shared: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """With `shared`, dst is the one that an earlier call had."""
        choose, operands, aims = self.choose, draft.operands, draft.aims
        rooms, data = draft.rooms(), _data(draft)
        judges_sources, roomy = choose.one_in(8), choose.one_in(2)
        sides: dict[str, Side] = {aims.first: "start", aims.last: "end"}

        def turn(name: str) -> tuple[int, bool, bool]:
            return _STAGING_ORDER.get(operands[name].space, 2), name != aims.first, name == aims.last

        starts = {}
        for name in sorted(sorted(rooms, reverse=choose.one_in(2)), key=turn):
            if (space := operands[name].space) in gaps:
                self.cursors[space] = self.cursors.get(space, 0) + gaps.pop(space)
            starts[name] = (
                replace(shared[name], offset=shared[name].offset - operands[name].lead)
                if name == "dst" and shared
                else self._stage(draft, name, rooms[name], data.get(name), judges_sources, sides.get(name, ""))
            )
        tensors = {}
        for name, it in operands.items():
            start, is_exact = (
                starts[it.home or name],
                it.least or it.asked or it.space != "UB" or it.is_spoiled or not roomy,
            )
            size = it.size if is_exact else whole_blocks(rooms[it.home or name] - it.lead)
            base = start.base if it.space == "GM" else _position(draft, name)
            tensors[name] = Tensor(base, it.dtype.name, start.offset + it.lead, size, shape=it.shape)
        return tensors

    def _end(self, draft: Draft, space: str) -> int:
        """Of all that an operand may use."""
        end = usable_end(draft.api, self.target, space)
        return end if draft.lent is None or space != "UB" else min(end, self.target.stack_end - draft.lent)

    def _widen_scratch(self, draft: Draft) -> None:
        """Temporary space has its least size, or a little more, or much more."""
        scratch = [it for name, it in draft.operands.items() if draft.api.operands[name].access == "scratch"]
        if scratch or draft.lent is not None:
            most = self.choose.pick((0, 2 * BLOCK_BYTES, 9 * max(draft.rooms().values())))
            more = min(self.choose.below(most + 1), max(draft.spare("UB") - BLOCK_BYTES, 0))
            more = draft.aims.values.get("spare_scratch", more)
            if draft.lent is not None:
                draft.lent += whole_blocks(more)
            else:
                scratch[0].least = scratch[0].size + more

    def _stage(self, draft: Draft, name: str, size: int, data: Data, judges_sources: bool, side: Side) -> Tensor:
        own, declared, held = draft.operands[name], draft.api.operands, draft.variant.lane_type(name)
        sharing = {key: it for key, it in draft.operands.items() if (it.home or key) == name}
        results = [key for key in sharing if declared[key].access in ("write", "update")]
        if own.space == "GM":
            guard = GUARD_BYTES * bool(results)
            role: Literal["in", "inout"] = "inout" if results else "in"
            return replace(self.in_gm(name, held, whole_blocks(guard + size) + GUARD_BYTES, data, role), offset=guard)
        is_scratch, is_bare = declared[name].access == "scratch", not results and own.space != "UB"
        if side == "end":
            taken = round_up(size, guard_in(own.space)) if is_scratch or is_bare else with_guards(own.space, size, side)
            self.cursors[own.space] = self._end(draft, own.space) - taken
        if is_scratch:
            return self.room(_position(draft, name), held, size)
        if is_bare:
            return self.filled(name, _position(draft, name), held, size, data)
        judged = own.written_as or (held if judges_sources and not own.is_spoiled else None)
        judged = draft.variant.lane_type(results[0]) if results else judged
        return self.guarded(name, _position(draft, name), held, size, data, judged, side)


def each_time(scene: Callable[[CaseBuilder, Aims], object]) -> Callable[[CaseBuilder, Aims], object]:
    """For a scene that stages the result itself. To make its call again, it is drawn again with the same choices."""

    def repeated(case: CaseBuilder, aims: Aims) -> None:
        choose, once = case.choose, replace(aims, times=1)
        case.choose = first = Recorded(choose)
        scene(case, once)
        for _ in range(aims.times - 1):
            case.deliver()
            case.choose = Scripted(first.made)
            scene(case, once)
        case.choose = choose

    return repeated


def shown_by(shows: Callable[[Variant], object], **values: object) -> Callable[[CaseBuilder, Aims], object]:
    """The scene of a setter that the sketch of a governed call uses, given these values."""
    return lambda case, aims: case.write(case.draft(case.governed(shows), aims.plus(**values)))


def _inheriting(record: Call, flags: str) -> Call:
    """A call that takes its mask from the register gets the manual's placeholders."""
    placeholders = {name: it for name, it in (("mask", 0), ("maskWords", (0, 0))) if name in record.args}
    return (
        replace(record, args={**record.args, **placeholders, **dict.fromkeys(flags.split(), False)})
        if flags
        else record
    )


def _position(draft: Draft, name: str) -> str:
    operand, access, route = draft.operands[name], draft.api.operands[name].access, draft.form.route
    if operand.position or operand.space != "UB":
        return operand.position or POSITIONS[operand.space]
    if route and "GM" in (route.src, route.dst):
        return "VECIN" if route.src == "GM" else "VECOUT"
    if operand.home or access == "scratch" or (route and route.src == "UB" and access != "read"):
        return "VECCALC"
    return "VECIN" if access == "read" else "VECOUT"


def _data(draft: Draft) -> dict[str, Data]:
    """The operands of the first source's type, and an updated result, hold the columns of one recipe.

    Any other float has a column of its own. What is left, such as a mask, holds random bytes.
    """
    declared, variant = draft.api.operands, draft.variant
    given: dict[str, Data] = {name: it.data for name, it in draft.operands.items() if it.data}
    read = [it for it in draft.operands if declared[it].access in ("read", "update") and it not in given]
    if not read:
        return given
    read.sort(key=lambda it: (declared[it].access == "update", not declared[it].repeat_stride))
    dtype, results = variant.lane_type(read[0]), [it for it in draft.operands if declared[it].access != "read"]
    scalars = [it.bits for it in draft.values.values() if isinstance(it, Scalar) and it.dtype == dtype.name]
    result = variant.lane_type(results[0]) if results else dtype
    near = next(iter(scalars), None) if draft.within_one is None else draft.within_one
    is_bits = draft.api.mode_parameter == "cmpMode"  # the result of a comparison has no limits to draw near
    positive = bool(draft.api.facts.get("takes_positive"))
    main = Operands(dtype, dtype if is_bits else result, near, draft.within_one is not None, positive)
    shared = [it for it in read if declared[it].type == declared[read[0]].type or declared[it].access == "update"]
    others = {name: own for name in read if name not in shared and (own := variant.lane_type(name)).is_float}
    fills = {name: Fill(Operands(it, it), len(shared) + at) for at, (name, it) in enumerate(others.items())}
    return given | fills | {name: Fill(main, column) for column, name in enumerate(shared)}
