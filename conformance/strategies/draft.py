"""One call while it is drawn: its arguments, kept within the spec's rules, and the room that its operands need."""

from collections.abc import Callable, Mapping
from functools import cache, reduce
from itertools import chain
from math import lcm
from operator import and_
from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import replace

from conformance.strategies.kernel import POSITIONS, Data, Kernel, Side, after_setters, bound, guard_in, with_guards
from conformance.strategies.recipes import draw_scalar, plain_bits
from conformance.strategies.variants import Variant
from golden.export import cpu_mode
from reference_model import instructions
from reference_model.cube.layouts import round_up
from reference_model.errors import BrokenRule
from reference_model.execution.allowed import Allowed
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import Footprint
from reference_model.execution.plan import Plan, Steered, Work
from reference_model.execution.rules import Constraint, constraints, open_constraints
from reference_model.machine.memory import BLOCK_BYTES, whole_blocks
from reference_model.machine.registers import Registers
from reference_model.numerics.literals import to_scalar
from reference_model.record import Call, Scalar, Tensor
from specs import get_api, get_dtype
from specs.formulas import names_in
from specs.schema import Api, DType

_USUAL_NUMBERS = {(0, 3): 10, (1, 8): 6, (9, 64): 3, (65, 300): 1}
_MOST_ROUNDS = 200
Value = TypeVar("Value")


class UnreachableError(ValueError):
    """No legal call meets the aims, or no call breaks the rule alone."""


class NoRoomError(UnreachableError):
    """The operands do not fit their memory."""


class MemoryFullError(NoRoomError):
    """Their footprints show that, with every number that may shrink at its least."""

    def __init__(self, variant: Variant, space: str) -> None:
        super().__init__(f"{variant}: {space} is full")
        self.space = space


class Aims(Struct, frozen=True):
    """What one call under test must have. All else is drawn."""

    values: Mapping[str, Any] = {}  # arguments, and a family's settings such as "saturation"
    last: str = ""  # the operand that lies at the end of its memory
    recipe: str = ""
    breaks: str = ""  # a rule that the values need not keep
    first: str = ""  # the operand that lies at the start of its memory
    times: int = 1  # how often the call is made after its setters, each time on operands of its own
    builds_up: bool = False  # but for dst, which those calls share
    varies: bool = False  # the last of those calls has other scalars
    inherits: str = ""  # the flags that the later calls clear, so that they use what the first left in a register
    through: str = ""  # the API that shows a setter

    def side_of(self, name: str) -> Side:
        """Of a tensor that a family stages itself. It makes way for an operand that must lie at the start."""
        return "start" if name == self.first else "end" if name == self.last or self.first else ""

    def plus(self, **values: Any) -> "Aims":
        return replace(self, values={**values, **self.values})


class Operand(Struct):
    """A tensor that is yet to be placed. Sizes are in bytes."""

    dtype: DType
    space: str
    position: str = ""  # by default the usual one for its memory and its part in the call
    least: int = 0  # what it must hold, however little the call reaches
    asked: int = 0  # by the rules
    reach: int = 0
    granule: int = 1  # its size is a multiple of this
    alignment: int = 1
    home: str = ""  # the operand whose room it shares
    lead: int = 0  # from the start of that room
    shape: tuple[int, ...] = ()
    data: Data = None  # by default a column of the recipe, if it holds the call's numbers
    written_as: DType | None = None
    is_spoiled: bool = False

    @property
    def size(self) -> int:
        return round_up(max(self.least, self.asked, self.reach), lcm(self.granule, self.dtype.size_of(1)))


@cache
def arguments_in(api: str, overload: str, formula: str) -> tuple[str, ...]:
    """Those that a formula depends on, also through derived numbers."""
    spec, found = get_api(api), list[str]()
    for name in sorted(names_in(formula)):
        found += (
            [name] if name in spec.arguments(overload) else arguments_in(api, overload, spec.derived.get(name, "0"))
        )
    return tuple(it for it in dict.fromkeys(found) if it in spec.parameters)


def _as_declared(api: Api, name: str, aim: Any) -> Any:
    """A number that is aimed at an array is its greatest. Neighbouring numbers take different places."""
    if type(aim) is not int or name not in api.parameters or not (length := api.parameters[name].length):
        return aim
    return tuple(aim if at == (aim + aim.bit_length() // 2) % length else min(aim, 2) for at in range(length))


class Draft:
    """A family sets what the spec cannot say, and `settle` draws the rest.

    A tensor in `values` is one that the family has staged itself.
    """

    def __init__(self, kernel: Kernel, variant: Variant, aims: Aims) -> None:
        self.kernel, self.variant, self.aims = kernel, variant, aims
        self.choose, self.api, self.target, self.form = kernel.choose, variant.api, variant.target, variant.form
        self.names = self.api.arguments(self.form.overload)
        self.values = {name: _as_declared(self.api, name, it) for name, it in aims.values.items()}
        self.values |= self.form.args
        self.operands = {name: self._operand(name) for name in self.names if name in self.api.operands}
        self.before: list[Call | Callable[[], Call]] = []  # the setters of all that the call relies on
        self.after: list[Call] = []  # and those that undo them
        self.ties: list[Callable[[], None]] = []  # each works some values out from others, after any change
        self.elastic: list[str] = []  # the numbers that shrink until the operands fit
        self.picked: list[str] = []  # and those that others follow from
        self.keeps_defaults = False  # of the arguments that the family leaves
        self.recipes: tuple[str, ...] = ()
        self.within_one: int | None = None  # for a function on [-1, 1], the bits of a value at which it branches
        scratch = (name for name, it in self.api.operands.items() if it.access == "scratch")
        self.lent = 0 if any(it not in self.names for it in scratch) else None  # bytes of the framework's space
        self.plan = Plan()
        self.loose: dict[str, bool] = {}  # whether an argument may draw a warning, or fail a check of the CPU mode

    def _operand(self, name: str) -> Operand:
        space = getattr(self.form.route, name, "") or self.api.operands[name].memory[0]
        return Operand(self.variant.dtype(name), space)

    def set(self, **values: Any) -> None:
        """An aim wins."""
        self.values |= {name: it for name, it in values.items() if name not in self.aims.values}

    def insist(self, **values: Any) -> None:
        """These count as aims from now on, so nothing changes them."""
        self.set(**values)
        self.aims = self.aims.plus(**values)

    def staged(self, name: str, position: str, dtype: DType, size: int, data: Data) -> Tensor:
        """Data that the family puts into a memory itself, at the side where the aims want it."""
        with self.kernel.at(self.aims.side_of(name), self.target.positions[position], size):
            return self.kernel.filled(name, position, dtype, size, data)

    def pick(self, name: str, drawn: Value) -> Value:
        """What the call then has, so that other values can follow from it."""
        self.set(**{name: drawn})
        self.picked.append(name)
        return cast(Value, self.values[name])

    def aims_at(self, *names: str) -> bool:
        return any(it in self.aims.values for it in names)

    @property
    def is_tightest(self) -> bool:
        """Whether it is to take the least room, which is what a goal that does not fit is excused by."""
        return self.aims.values.get("sharing") == "tightest"

    def draw(self, name: str, ranges: dict[tuple[int, int], int]) -> int:
        """A number from one of some ranges, by their weights. It may shrink later."""
        self.set(**{name: self.choose.between(*self.choose.weighted(ranges))})
        self.elastic.append(name)
        return int(self.values[name])

    def has_rule(self, name: str) -> bool:
        return any(it.name == name for it in self.api.rules_on(self.target.name))

    def setters(self) -> list[Call]:
        return [it if isinstance(it, Call) else it() for it in self.before]

    def record(self, tensors: Mapping[str, Tensor]) -> Call:
        given = {**self.values, **tensors}
        return Call(self.api.name, self.form.overload, {name: given[name] for name in self.names if name in given})

    def rooms(self) -> dict[str, int]:
        """The size of each stretch of memory, by the operand that owns it."""
        sizes: dict[str, int] = {}
        for name, it in self.operands.items():
            sizes[it.home or name] = max(sizes.get(it.home or name, 0), it.lead + it.size)
        return sizes

    def _taken(self, name: str, room: int) -> int:
        """A source in one of the cube's memories has no guards. Any other operand may also start within a block."""
        space = self.operands[name].space
        is_bare = space not in ("UB", "GM") and self.api.operands[name].access == "read"
        return round_up(room, guard_in(space)) if is_bare else with_guards(space, room + BLOCK_BYTES)

    def spare(self, space: str) -> int:
        taken = sum([self._taken(name, it) for name, it in self.rooms().items() if self.operands[name].space == space])
        lent = (self.lent or 0) - (self.target.stack_end - self.target.scratch_start) if space == "UB" else 0
        free = int(self.api.facts.get("most_gm", 0) if space == "GM" else 0) or self.kernel.free(space)
        return free - taken * self.aims.times - max(lent, 0)

    def settle(self) -> None:
        """Draws what is left, and changes the least that makes the call keep its rules and fit."""
        self.operands = {name: it for name, it in self.operands.items() if name not in self.values}
        self.draw_arguments()
        self.elastic = [it for it in dict.fromkeys(self.elastic) if it not in self.aims.values]
        for _ in range(_MOST_ROUNDS):
            call = self.bound()
            if not self._mend(call) and self._measure(call):
                return
        raise UnreachableError(f"{self.variant}: the rules do not settle on {self.record({})}")

    def allowed(self, subject: str) -> Allowed:
        """What the error rules allow of an argument, beside the others as they are or as they are now drawn."""
        self.draw_arguments()
        own = (it for it in constraints(self.bound()) if it.subject == subject and it.rule.severity == "error")
        return reduce(and_, (it.allowed for it in own), Allowed())

    def draw_arguments(self) -> None:
        for name in self.names:
            if name in self.api.parameters and name not in self.values:
                self._draw_argument(name)

    def _draw_argument(self, name: str) -> None:
        choose, declared = self.choose, self.api.parameters[name]
        if name in self.api.slots:
            self.values[name] = self.variant.slot(name).name
        elif name == self.api.mode_parameter:
            self.values[name] = self.variant.mode
        elif declared.default is not None and (self.keeps_defaults or declared.is_result or name == "isSetMask"):
            pass
        elif declared.choices or declared.type == "bool":
            self.values[name] = choose.pick(declared.choices or (False, True))
        elif not declared.limits:
            drawn = draw_scalar(choose, dtype := self.variant.slot(declared.type))
            is_idle = self.is_tightest and drawn.bits == plain_bits(dtype)  # in place, a factor of 1 would show nothing
            self.values[name] = to_scalar(3, dtype) if is_idle else drawn
        elif declared.length:
            low, high = declared.limits
            self.values[name] = tuple(choose.between(low, min(high, low + 4)) for _ in range(declared.length))
        else:
            self.draw(name, _USUAL_NUMBERS)

    def bound(self) -> BoundCall:
        """The call as it now stands, with each operand at the start of its memory."""
        for tie in self.ties:
            tie()
        tensors = {
            name: Tensor(POSITIONS.get(it.space, name), it.dtype.name, 0, it.size, shape=it.shape)
            for name, it in self.operands.items()
        }
        return self._bound(self.record(tensors), after_setters(self.kernel.registers, self.setters(), self.target))

    def _bound(self, record: Call, registers: Registers) -> BoundCall:
        return bound(record, self.target, registers, self.kernel.kind, self.target.stack_end - (self.lent or 0))

    def is_legal(self, record: Call) -> bool:
        """Whether a call like this one may come next in the kernel."""
        broken = (it for it in open_constraints(self._bound(record, self.kernel.registers)) if not it.holds)
        return all(it.rule.severity != "error" for it in broken)

    def _mend(self, call: BoundCall) -> bool:
        """Whether it changed something, after which the other rules may ask for other values."""
        for it in chain(open_constraints(call), cpu_mode.checks(call.record, self.target.name, self.operands)):
            name, _, part = it.subject.partition(".")
            if part == "size" and (operand := self.operands.get(name)):
                operand.granule = lcm(operand.granule, it.allowed.multiple)
            if part == "address" and (operand := self.operands.get(name)):
                operand.alignment = lcm(operand.alignment, it.allowed.multiple)
            elif not (it.holds or it.rule.kind == "memory" or it.rule.name == self.aims.breaks) and self._keep(it):
                return True
        return False

    def _keep(self, it: Constraint) -> bool:
        (name, _, part), allowed, is_error = it.subject.partition("."), it.allowed, it.rule.severity == "error"
        if part == "size" and (operand := self.operands.get(name)) and it.value <= (allowed.high or it.value):
            operand.asked = allowed.low or operand.asked
        elif name == "lent_bytes":
            self.lent = whole_blocks(allowed.low or 0)
        elif it.subject in self.names and name not in self.aims.values:
            if not is_error and allowed.multiple > 1 and it.value > allowed.multiple and name not in self.loose:
                self.loose[name] = it.rule != cpu_mode.CPU_MODE and self.choose.one_in(3)  # the call rounds it down
            if not is_error and self.loose.get(name) and (allowed.multiple == 1 or it.value > allowed.multiple):
                return False
            self.values[name] = self._nearest(self.values.get(name, it.value), allowed)
        elif is_error:
            self._search(it)
        else:
            return False
        return True

    def _nearest(self, value: Any, allowed: Allowed) -> Any:
        if allowed.choices is not None:
            return self.choose.pick(allowed.edges())
        if isinstance(value, tuple):
            return tuple(self._nearest(it, allowed) for it in value)
        if isinstance(value, Scalar):
            low, high = allowed.low or 0, allowed.high or 0
            number = self.choose.pick(allowed.edges()) if self.choose.one_in(4) else self.choose.between(low, high)
            return to_scalar(number, get_dtype(value.dtype))
        value = round_up(value if allowed.low is None else max(value, allowed.low), allowed.multiple)
        return value if allowed.high is None else min(value, allowed.high // allowed.multiple * allowed.multiple)

    def _search(self, broken: Constraint) -> None:
        """For a rule on a formula: the nearest value of one of its arguments that keeps it.

        Sizes along axes follow from one another, so none can change alone.
        """
        for name in () if self.api.axes else arguments_in(self.api.name, self.form.overload, broken.subject):
            if name not in self.aims.values and type(old := self.values.get(name)) is int:
                for self.values[name] in (
                    old + it * sign for it in range(1, 65) for sign in (1, -1) if old + it * sign
                ):
                    if all(it.holds for it in constraints(self.bound(), broken.rule) if it.subject == broken.subject):
                        return
                self.values[name] = old
        raise UnreachableError(f"{self.variant}: {broken.rule.name}: {broken}")

    def _measure(self, call: BoundCall) -> bool:
        """Sizes the operands by the call's footprints. If they do not fit, it shrinks the call and says so."""
        try:
            self.plan = instructions.plan(call)
        except BrokenRule as broken:
            if self._shrink():
                return False
            raise UnreachableError(f"{self.variant}: {broken.detail}") from None
        for footprint, part in footprints(self.plan):
            if operand := self.operands.get(footprint.place.name):
                operand.reach = max(operand.reach, footprint.place.address + footprint.reach)
                operand.written_as = footprint.dtype if part == "writes" else operand.written_as
                operand.is_spoiled |= part == "spoils"
        zeros = [it for it in self.elastic if not self.values[it]]
        if zeros and not any(part == "writes" for _, part in footprints(self.plan)):
            self.values |= dict.fromkeys(zeros, 1)  # a size of 0 came by chance
            self.elastic = [it for it in self.elastic if it not in zeros]  # a tie may bring it back
            return False
        full = [space for space in {it.space for it in self.operands.values()} if self.spare(space) < 0]
        if full and self.aims.breaks and not self.elastic and self.kernel.kind == "cube":
            return True  # it is refused before it could overflow
        if full and not self._shrink():
            raise MemoryFullError(self.variant, min(full))
        return not full

    def _shrink(self) -> bool:
        """Whether some number could be made smaller."""
        while self.elastic:
            name = max(self.elastic, key=self.values.__getitem__)
            old = self.values[name]
            self.values[name] = max(old * 2 // 3 if old < 1024 else old // 2, min(old, 1))
            for it in self.operands.values():
                it.asked = it.reach = 0
            while self._mend(self.bound()):
                pass
            if self.values[name] < old:
                return True
            self.elastic.remove(name)
        return False


def footprints(plan: Plan) -> list[tuple[Footprint, str]]:
    steps = [it.at_most if type(it) is Steered else it for it in plan.steps]
    works = [it for whole in steps if type(whole) is Work for it in (whole, *whole.parts)]
    parts = ("reads", "writes", "spoils")
    return [(it, part) for work in works for part in parts for it in getattr(work, part) if type(it) is Footprint]
