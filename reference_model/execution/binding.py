"""A call bound to its spec, and to the places that its tensors name."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from reference_model.errors import BrokenRule, Origin
from reference_model.machine.core import Core
from reference_model.machine.registers import Registers
from reference_model.numerics import formats
from reference_model.numerics.literals import to_scalar
from reference_model.record import Call, Scalar, Tensor, Value
from specs import UsageError, get_api, get_dtype, list_apis
from specs.errors import unknown_name
from specs.formulas import CONTEXT, names_in, value_of
from specs.schema import Api, DType, Route, Rule, Target


class Place(NamedTuple):
    """Where an operand lies. The address and the sizes are in bytes."""

    name: str
    memory: str  # a GM buffer's name, or else the same as `space`
    space: str
    address: int
    size: int
    dtype: DType
    capacity: int  # of its memory


@cache
def rules_of(api: str, target: str) -> dict[str, Rule]:
    return {rule.name: rule for rule in get_api(api).rules_on(target)}


@cache
def routes_of(api: str, overload: str, target: str) -> dict[tuple[str, str], Route]:
    return get_api(api).routes(target, overload)


@cache
def _defaults(api: str, overload: str) -> dict[str, Any]:
    spec = get_api(api)
    if overload not in spec.overloads:
        raise unknown_name(f"overload of {api}", overload, spec.overloads)
    parameters = spec.parameters
    return {name: parameters[name].default if name in parameters else None for name in spec.arguments(overload)}


@cache
def _optional_operands(api: str) -> dict[str, str]:
    return {name: it.used_if for name, it in get_api(api).operands.items() if it.used_if}


def _arguments(origin: Origin, call: Call) -> dict[str, Value]:
    defaults = _defaults(call.api, call.overload)
    args = defaults | call.args
    if None in args.values():
        args = {name: value for name, value in args.items() if value is not None}
    for name, used_if in _optional_operands(call.api).items():
        if all(isinstance(args.get(it), int) for it in names_in(used_if)) and not value_of(used_if, args):
            args, defaults = ({key: it for key, it in some.items() if key != name} for some in (args, defaults))
        elif name not in args:
            raise UsageError(f"{origin}: {name} has been given no memory, and this call uses it")
    if args.keys() != defaults.keys():
        raise UsageError(f"{origin}: takes {', '.join(defaults)}; got {', '.join(call.args)}")
    return args


class BoundCall:
    """All that a rule or an instruction may know of a call. It reaches no memory, and nothing changes it."""

    def __init__(
        self, call: Call, target: Target, places: Mapping[str, Place], registers: Registers, *, where: str = "a case",
        core_kind: str = "vector", numbers: Mapping[str, int] | None = None, lent_from: int | None = None,
    ) -> None:  # fmt: skip
        self.record, self.overload, self.origin = call, call.overload, Origin(call, where)
        self.api, self.target, self.registers = get_api(call.api), target, registers
        self.core_kind = core_kind
        self.lent_from = lent_from  # where the UB that the TPipe has not given out starts; None with no TPipe
        self.numbers = numbers or {}  # the event IDs that earlier calls gave a name
        self.args = _arguments(self.origin, call)
        self.places: Mapping[str, Place] = {name: it for name, it in places.items() if name in self.args}
        given = {self.api.operands[name].type: place.dtype.name for name, place in self.places.items()}
        given |= {slot: get_dtype(self.text(slot)).name for slot in self.api.slots if self.args.get(slot)}
        self.types = {slot: given.get(slot) or given.get("T", "") for slot in self.api.slots}
        self.signature = self.api.signature(target.name, self.types)
        self._named: dict[str, Any] = {}

    def again(self, core: Core, record: Call, where: str) -> "BoundCall":
        """A later call that differs in no more than the names of its tensors, or a copy that lies elsewhere."""
        call = object.__new__(BoundCall)
        call.__dict__ = self.__dict__.copy()
        call.record = record if record.api == self.record.api else replace(record, api=self.record.api)
        call.registers, call.numbers, call._named = core.registers, core.numbers, {}
        call.origin, call.args = Origin(call.record, where), self.args | record.args
        return call

    def _wrong_kind(self, name: str, wanted: str) -> UsageError:
        return UsageError(f"{self.origin}: {name} must be {wanted}, not {self.args[name]!r}")

    def number(self, name: str) -> int:
        value = self.args[name]
        if isinstance(value, str):
            value = self.numbers.get(value, value)
        if not isinstance(value, int):
            raise self._wrong_kind(name, "an integer")
        return value

    def text(self, name: str) -> str:
        value = self.args[name]
        if not isinstance(value, str):
            raise self._wrong_kind(name, "a name")
        return value

    def choice(self, name: str) -> str:
        """An enum argument. A value outside the enum would not compile, so it is bad input and no broken rule."""
        if (value := self.text(name)) not in (choices := self.api.parameters[name].choices):
            raise UsageError(f"{self.origin}: {unknown_name(name, value, choices)}")
        return value

    def words(self, name: str) -> tuple[int, ...]:
        value = self.args[name]
        if not isinstance(value, tuple) or not all(0 <= word < 1 << 64 for word in value):
            raise self._wrong_kind(name, "a tuple of unsigned 64-bit words")
        return value

    def scalar(self, name: str) -> Scalar:
        value, declared = self.args[name], self.api.parameters[name].type
        dtype = self.types.get(declared, declared)
        if name not in self.record.args:
            return to_scalar(value, get_dtype(dtype))
        if not isinstance(value, Scalar) or value.dtype != dtype:
            raise self._wrong_kind(name, f"a {dtype} scalar")
        return value

    def dtype(self, slot: str = "T") -> DType:
        return get_dtype(self.types[slot])

    def rule(self, name: str) -> Rule | None:
        """The rule, if the spec gives it to this API, for these types and on this target."""
        rule = rules_of(self.api.name, self.target.name).get(name)
        return rule if rule and (not rule.types or any(it in rule.types for it in self.types.values())) else None

    @property
    def spaces(self) -> tuple[str, str]:
        """Of src, if there is one, and of dst."""
        return self.places["src"].space if "src" in self.places else "", self.places["dst"].space

    @property
    def route(self) -> Route | None:
        """For an API that moves data between memories, the way that this call takes."""
        routes = routes_of(self.api.name, self.overload, self.target.name)
        return routes.get(self.spaces) if routes else None

    @property
    def sets_mask(self) -> bool:
        if "isSetMask" not in self.args:
            return not self.api.facts.get("takes_mask_register")
        return bool(self.args["isSetMask"]) or self.target.name in self.api.parameters["isSetMask"].ignored_on

    @property
    def mask_bits(self) -> int | None:
        """The mask that the call runs under, from its words or the register. None if it gives a count or a length."""
        if not self.sets_mask:
            return self.registers.mask
        if "maskWords" not in self.args:
            return None
        low, high = (*self.words("maskWords"), 0, 0)[:2]
        return high << 64 | low

    @property
    def lane_count(self) -> int:
        """Of one repeat, which is 256 bytes of the widest operand that follows the lanes."""
        if self.signature and self.signature.runs_as:
            return get_dtype(self.signature.runs_as).elements_in(256)
        return min(it.dtype.elements_in(256) for it in self.places.values() if self.api.operands[it.name].repeat_stride)

    @property
    def lent_bytes(self) -> int:
        """The UB that the framework lends as temporary space: all that the TPipe has not given out."""
        if self.lent_from is None:
            raise BrokenRule("one-pipe", "no TPipe is alive")
        return max(self.target.stack_end - self.lent_from, 0)

    def __getitem__(self, name: str) -> Any:
        """What a name stands for in a formula of the specs."""
        if (found := self._named.get(name)) is None:
            found = self._named[name] = self._look_up(name)
        return found

    def _look_up(self, name: str) -> Any:
        if name in self.places:
            return self.places[name]
        if name in self.types:
            return self.dtype(name)
        if name in self.api.derived and name not in self.args:
            return value_of(self.api.derived[name], self)
        if name not in self.args:
            return self.api.facts[name] if name in self.api.facts else getattr(self, CONTEXT[name])
        value, declared = self.args[name], self.api.parameters[name]
        if isinstance(value, Scalar):
            return formats.widen(formats.scalar_array(value), get_dtype(value.dtype)).item()
        if declared.length and declared.limits and len(self.words(name)) != declared.length:
            raise UsageError(f"{self.origin}: {name} has {declared.length} numbers, not {len(self.words(name))}")
        if declared.choices:
            return self.text(name)
        return value if "[" in declared.type or not (declared.limits or value in self.numbers) else self.number(name)


def place_of(core: Core, origin: Origin, name: str, tensor: Value) -> Place:
    if not isinstance(tensor, Tensor):
        raise UsageError(f"{origin}: {name} must be a tensor, not {tensor!r}")
    device, start = core.device, 0
    if tensor.base in device.buffers and tensor.base not in core.tensors:
        memory, space, capacity = tensor.base, "GM", device.buffers[tensor.base].size
        end = capacity
    elif tensor.base in device.target.positions and tensor.base not in core.tensors:
        memory = space = device.target.positions[tensor.base]
        end = capacity = device.target.memories[space].size
    else:
        binding = core.binding(tensor.base, origin)
        queue = binding.lease.block.queue
        if binding.lease.ended:
            raise BrokenRule("use-after-free", f"{name}, from {queue.name}, was given back by {binding.lease.ended}")
        memory = space = queue.space
        start, end, capacity = binding.address, binding.size, device.target.memories[space].size
        if not 0 <= tensor.offset <= tensor.offset + (tensor.size or 0) <= end:
            raise BrokenRule("tensor-extent", f"{name} is {tensor}, but its block has {end} bytes")
    size = end - tensor.offset if tensor.size is None else tensor.size
    return Place(name, memory, space, start + tensor.offset, size, get_dtype(tensor.dtype), capacity)


@cache
def by_route(api: str, overload: str) -> dict[tuple[str, str], Api]:
    """The specs that share this API's name and overload in a kernel, and differ in the memories that they join."""
    spec = get_api(api)
    name = api if overload in get_api(spec.written_as or api).overloads else spec.written_as
    kin = (it for it in list_apis() if it.written_as == name and it.overloads.get(overload) == spec.overloads[overload])
    own = {spaces for target in get_api(api).targets for spaces in get_api(api).routes(target, overload)}
    return {spaces: it for it in kin for target in it.targets for spaces in it.routes(target, overload).keys() - own}


def bind(core: Core, call: Call, where: str, registers: Registers) -> BoundCall:
    origin, api = Origin(call, where), get_api(call.api)
    args = _arguments(origin, call)
    places = {name: place_of(core, origin, name, args[name]) for name in api.operands if name in args}
    if (kin := by_route(api.name, call.overload)) and (other := kin.get((places["src"].space, places["dst"].space))):
        call = replace(call, api=other.name)
    lent_from = core.framework.cursors["UB"] if core.framework else None
    # The cube core that serves a vector core's Matmul also does its copies from GM to L1.
    is_served = {it.space for it in places.values()} == {"GM", "L1"} and core.registers.matmul_server
    kind = "cube" if is_served and get_api(call.api).written_as else core.kind
    return BoundCall(
        call, core.device.target, places, registers, where=where, core_kind=kind, numbers=core.numbers,
        lent_from=lent_from,
    )  # fmt: skip
