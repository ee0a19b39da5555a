"""A call bound to its spec, and to the places that its tensors name."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from msgspec import Struct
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
from specs.schema import Api, DType, Route, Rule, Signature, Target


class Place(Struct, frozen=True, gc=False):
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


def with_defaults(origin: Origin, call: Call) -> dict[str, Value]:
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


class BoundCall(Struct, frozen=True, eq=False):
    """All that a rule or an instruction may know of a call. It reaches no memory."""

    record: Call
    origin: Origin
    api: Api
    overload: str
    args: dict[str, Value]  # with the defaults
    places: Mapping[str, Place]
    types: dict[str, str]  # by slot
    signature: Signature | None
    target: Target
    core_kind: str
    registers: Registers
    numbers: Mapping[str, int]  # the event IDs that earlier calls gave a name
    lent_from: int | None  # as the core has it
    _named: dict[str, Any] = {}

    @staticmethod
    def of(
        origin: Origin, args: dict[str, Value], places: Mapping[str, Place], target: Target, core_kind: str,
        registers: Registers, numbers: Mapping[str, int], lent_from: int | None,
    ) -> "BoundCall":  # fmt: skip
        """The origin has the call, and `args` is what `with_defaults` gives for it."""
        assert origin.call is not None
        api, given, types = get_api(origin.call.api), {}, {}
        for name, it in places.items():
            given[api.operands[name].type] = it.dtype.name
        for slot in api.slots:
            if named := args.get(slot):
                if not isinstance(named, str):
                    raise UsageError(f"{origin}: {slot} must be a name, not {named!r}")
                given[slot] = get_dtype(named).name
        for slot in api.slots:
            types[slot] = given.get(slot) or given.get("T", "")
        return BoundCall(
            origin.call, origin, api, origin.call.overload, args, places, types, api.signature(target.name, types),
            target, core_kind, registers, numbers, lent_from,
        )  # fmt: skip

    def origin_of(self, record: Call, where: str) -> Origin:
        """Of a later call that differs in no more than the names of its tensors, or of a copy that lies elsewhere."""
        return Origin(record if record.api == self.record.api else replace(record, api=self.record.api), where)

    def again(self, core: Core, origin: Origin) -> "BoundCall":
        """With the names that such a call has."""
        record = origin.call
        assert record is not None
        return BoundCall(
            record, origin, self.api, self.overload, self.args | record.args, self.places, self.types,
            self.signature, self.target, self.core_kind, core.registers, core.numbers, core.lent_from,
        )  # fmt: skip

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
        return rule if rule and rule.is_for(self.types.values()) else None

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
        if type(found := self.args.get(name)) is int and name in self.api.integers:
            return found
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
    origin, api, places, kind = Origin(call, where), get_api(call.api), {}, core.kind
    args = with_defaults(origin, call)
    for name in api.operands:
        if name in args:
            places[name] = place_of(core, origin, name, args[name])
    if (kin := by_route(api.name, call.overload)) and (other := kin.get((places["src"].space, places["dst"].space))):
        api, origin = other, Origin(call := replace(call, api=other.name), where)
        args = with_defaults(origin, call)
    # The cube core that serves a vector core's Matmul also does its copies from GM to L1.
    if core.registers.matmul_server and api.written_as and {it.space for it in places.values()} == {"GM", "L1"}:
        kind = "cube"
    return BoundCall.of(origin, args, places, core.device.target, kind, registers, core.numbers, core.lent_from)
