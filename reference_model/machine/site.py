"""A call bound to its spec and to the memory that its tensors name."""

from dataclasses import dataclass
from functools import cache

from reference_model.errors import Finding, Origin, RuleError
from reference_model.expectations.notes import Notes
from reference_model.machine.core import Core
from reference_model.machine.framework import Binding
from reference_model.machine.hazards import AccessKind
from reference_model.machine.memory import Addresses, Memory, Region
from reference_model.machine.pipes import Step
from reference_model.numerics.literals import to_scalar
from reference_model.record import Call, Scalar, Tensor, Value
from specs import UsageError, get_api, get_dtype
from specs.catalog import get_rule
from specs.errors import unknown_name
from specs.schema import DType, Rule


@dataclass(frozen=True, slots=True)
class Place:
    """Where an operand lies."""

    name: str
    memory: Memory
    address: int
    size: int
    dtype: DType

    def region(self, offsets: slice | Addresses) -> Region:
        if isinstance(offsets, slice):
            return Region(self.memory, slice(self.address + offsets.start, self.address + offsets.stop))
        return Region(self.memory, offsets + self.address)


@cache
def rules_of(api: str, target: str) -> dict[str, Rule]:
    return {rule.name: rule for rule in get_api(api).rules_on(target)}


@cache
def _defaults(api: str, overload: str) -> dict[str, Value | None]:
    spec = get_api(api)
    if overload not in spec.overloads:
        raise unknown_name(f"overload of {api}", overload, spec.overloads)
    parameters = spec.parameters
    return {name: parameters[name].default if name in parameters else None for name in spec.arguments(overload)}


class Site:
    def __init__(self, core: Core, call: Call, where: str) -> None:
        self.core = core
        self.call = call
        self.origin = Origin(call, where)
        self.target = core.device.target
        self.api = get_api(call.api)
        self.rules = rules_of(self.api.name, self.target.name)
        self.args = self._bind()
        self.lanes_in_doubt = False  # whether the device may write other lanes than the model does
        self.ends_with_flags = True  # false where the vendor's sequence takes a path without its spec's last flags
        self.places = {name: self._place(name) for name in self.api.operands if name in self.args}
        given = {self.api.operands[name].type: place.dtype.name for name, place in self.places.items()}
        given |= {slot: get_dtype(self.text(slot)).name for slot in self.api.slots if self.args.get(slot)}
        self.types = {slot: given.get(slot) or given.get("T", "") for slot in self.api.slots}
        self.signature = self.api.signature(self.target.name, self.types)

    def _bind(self) -> dict[str, Value]:
        defaults = _defaults(self.api.name, self.call.overload)
        args = {name: value for name, value in (defaults | self.call.args).items() if value is not None}
        if args.keys() != defaults.keys():
            raise UsageError(f"{self.origin}: takes {', '.join(defaults)}; got {', '.join(self.call.args)}")
        return args

    def _place(self, name: str) -> Place:
        tensor, device = self.tensor(name), self.core.device
        start, end = 0, None
        if tensor.base in device.buffers:
            memory = device.buffers[tensor.base]
        elif tensor.base in self.target.positions:
            memory = self.core.memory(self.target.positions[tensor.base])
        else:
            binding = self.binding(tensor.base)
            if binding.lease.ended:
                queue = binding.lease.block.queue.name
                raise self.fatal("use-after-free", f"{name}, from {queue}, was given back by {binding.lease.ended}")
            memory, start, end = self.core.memory(binding.lease.block.queue.space), binding.address, binding.size
            if not 0 <= tensor.offset <= tensor.offset + (tensor.size or 0) <= end:
                raise self.fatal("tensor-extent", f"{name} is {tensor}, but its block has {end} bytes")
        size = (memory.size if end is None else end) - tensor.offset if tensor.size is None else tensor.size
        return Place(name, memory, start + tensor.offset, size, get_dtype(tensor.dtype))

    def binding(self, name: str) -> Binding:
        if name not in self.core.tensors:
            raise UsageError(f"{self.origin}: this kernel has no tensor, buffer or position '{name}'")
        return self.core.tensors[name]

    def _wrong_kind(self, name: str, wanted: str) -> UsageError:
        return UsageError(f"{self.origin}: {name} must be {wanted}, not {self.args[name]!r}")

    def number(self, name: str) -> int:
        value = self.args[name]
        if isinstance(value, str):
            value = self.core.numbers.get(value, value)
        if not isinstance(value, int):
            raise self._wrong_kind(name, "an integer")
        return value

    def tensor(self, name: str) -> Tensor:
        value = self.args[name]
        if not isinstance(value, Tensor):
            raise self._wrong_kind(name, "a tensor")
        return value

    def operand_type(self, slot: str) -> DType:
        return get_dtype(self.types[slot])

    def text(self, name: str) -> str:
        value = self.args[name]
        if not isinstance(value, str):
            raise self._wrong_kind(name, "a name")
        return value

    def words(self, name: str) -> tuple[int, ...]:
        value = self.args[name]
        if not isinstance(value, tuple) or not all(0 <= word < 1 << 64 for word in value):
            raise self._wrong_kind(name, "a tuple of unsigned 64-bit words")
        return value

    def scalar(self, name: str) -> Scalar:
        value, declared = self.args[name], self.api.parameters[name].type
        dtype = self.types.get(declared, declared)
        if name not in self.call.args:
            return to_scalar(value, get_dtype(dtype))
        if not isinstance(value, Scalar) or value.dtype != dtype:
            raise self._wrong_kind(name, f"a {dtype} scalar")
        return value

    def has_rule(self, name: str) -> bool:
        rule = self.rules.get(name)
        return rule is not None and (not rule.types or any(it in rule.types for it in self.types.values()))

    def report(self, rule: str, detail: str) -> None:
        """Reports a broken rule, if the spec gives it to this API on this target."""
        if self.has_rule(rule):
            self.core.device.diagnostics.report(self.rules[rule], detail, self.origin)

    def fatal(self, rule: str, detail: str) -> RuleError:
        """The error for a broken rule after which the call has no meaning at all."""
        return RuleError(Finding(get_rule(rule), detail, self.origin))

    def require_extent(self, place: Place, reach: int) -> None:
        if reach > place.size:
            detail = f"the call reaches {reach} bytes into {place.name}, of {place.size}"
            if place.address + place.size <= place.memory.size < place.address + reach:
                raise self.fatal("tensor-extent", detail)
            self.report("tensor-extent", detail)

    def issue(self, step: Step, *given: tuple[Region | None, AccessKind], pipe: str | None = None) -> None:
        self.core.issue(pipe or self.api.pipe or "S", self.origin, [(it, kind) for it, kind in given if it], step)

    def notes(self, *bases: str) -> Notes | None:
        """Notes that start with these bases on every lane, or None when no expectations are wanted."""
        return Notes([(it, None) for it in bases if not self.call.staging]) if self.core.device.ledger else None

    def basis_mark(self, basis: str) -> int:
        """The mark that a move adds. Staging adds none, so the bytes that it carries stay "left alone"."""
        ledger = self.core.device.ledger
        return 0 if ledger is None or self.call.staging else ledger.bit(basis)
