"""Keeps what each call of a run read, and follows one element back through the calls that made it."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
from msgspec.structs import replace

from reference_model.arithmetic.unit import Unit
from reference_model.arithmetic.values import Values
from reference_model.errors import Origin
from reference_model.execution.overlap import Operand
from reference_model.execution.works import PlacedWork
from reference_model.machine.hazards import Accesses, Instruction
from reference_model.machine.memory import Memory, Region
from reference_model.outputs import Stores
from reference_model.record import Tensor
from specs import get_dtype
from specs.schema import DType

_MOST_OF_AN_OPERAND = 2
_MOST_FOLLOWED = 40


@dataclass(frozen=True)
class Step:
    """A write. Scalar code's has no `work`. `before` is what an atomic write found there."""

    number: int
    core: int
    origin: Origin
    region: Region
    work: PlacedWork | None = None
    unit: Unit | None = None
    read: Sequence[Values] = ()
    result: int | None = None  # which of the work's results it is; None for bytes that it spoils
    before: Values | None = None


@dataclass
class Element:
    """A value at one moment. A call's scalar argument has no memory, and what no call wrote has no `step`."""

    role: str
    value: Values
    memory: Memory | None = None
    address: int = 0
    step: Step | None = None
    sources: list["Element"] | None = None  # None: they were not followed
    more_of: list[str] = field(default_factory=list)  # the operands that have further sources


class Trace(Stores):
    def __init__(self) -> None:
        super().__init__()
        self._steps: dict[Memory, list[Step]] = defaultdict(list)
        self._count = 0

    def record(self, instruction: Instruction, accesses: Accesses) -> None:
        super().record(instruction, accesses)
        for region in (it for it, kind in accesses if kind != "read"):
            self._count += 1
            self._steps[region.memory].append(Step(self._count, instruction.core, instruction.origin, region))

    def performed(self, core: int, origin: Origin, atomic: bool, work: PlacedWork, unit: Unit) -> None:
        self._count += 1
        for it in (*work.sources, *work.writes, *work.spoils):
            steps = self._steps[it.region.memory]
            while steps and steps[-1].work is None and steps[-1].origin is origin:  # the work tells more than `record`
                steps.pop()
        dtypes = [
            it.footprint.dtype if work.work.meaning and isinstance(it, Operand) else get_dtype("uint8_t")
            for it in work.reads
        ]
        read = [
            it.region.load(dtype) if isinstance(it, Operand) else unit.scalar(it)
            for it, dtype in zip(work.reads, dtypes, strict=True)
        ]
        for result, to in (*((None, it) for it in work.spoils), *enumerate(work.writes)):
            region = to.region
            before = region.load(get_dtype("uint8_t")) if atomic and region.memory.space == "GM" else None
            self._steps[region.memory].append(Step(self._count, core, origin, region, work, unit, read, result, before))

    def buffer(self, name: str) -> Memory | None:
        """One that some call stored to."""
        return next((it for it in self.stored if it.name == name), None)

    def type_of(self, memory: Memory) -> DType | None:
        """As the calls that stored to it saw it."""
        for step in reversed(self._steps[memory]):
            tensors = step.origin.call.args if step.origin.call else {}
            if isinstance(it := tensors.get("dst") or tensors.get("address"), Tensor):
                return get_dtype(it.dtype)
        return None

    def last_write(self, memory: Memory, address: int, before: float = np.inf) -> Step | None:
        for step in reversed(self._steps[memory]):
            region = step.region
            if step.number < before and region.start <= address < region.stop and _position(region, address) >= 0:
                return step
        return None

    def follow(self, memory: Memory, index: int, dtype: DType) -> Element:
        """An element as the run left it, with the nearest of those that it was made from."""
        address = dtype.size_of(1) * index
        value = Region(memory, slice(address, address + dtype.size_of(1))).load(dtype)
        root = Element("", value, memory, address, self.last_write(memory, address))
        waiting = deque([root])
        for _ in range(_MOST_FOLLOWED):
            if waiting and (step := (element := waiting.popleft()).step):
                element.sources = list(_sources(element, step))
                for it in element.sources:
                    it.step = self.last_write(it.memory, it.address, step.number) if it.memory else None
                waiting += (it for it in element.sources if it.step)
        return root


def _position(region: Region, address: int) -> int:
    """Of the last of the region's bytes that has this address, or -1."""
    if isinstance(region.index, slice):
        return address - int(region.start)
    return int(np.flatnonzero(region.addresses() == address).max(initial=-1))


def _sources(element: Element, step: Step) -> Iterator[Element]:
    if step.work is None or step.result is None:
        return
    dtype, position = element.value.dtype, _position(step.region, element.address)

    def held(data: Values) -> Values:
        own = data[position : position + dtype.size_of(1)]
        return own.as_elements(dtype) if own.data.size == dtype.size_of(1) else own[:1]

    if step.before:
        yield Element("before", held(step.before), element.memory, element.address)
    for number, (operand, values) in enumerate(zip(step.work.reads, step.read, strict=True)):
        if not isinstance(operand, Operand):
            yield Element("scalar", values.reshape(-1))
        elif step.work.work.meaning is None:
            yield Element(operand.name, held(values), operand.region.memory, int(operand.region.addresses()[position]))
        else:
            found = list(islice(_bearing(step, number, position, 0, values.data.size), _MOST_OF_AN_OPERAND + 1))
            element.more_of += [operand.name] * (len(found) > _MOST_OF_AN_OPERAND)
            for at in found[:_MOST_OF_AN_OPERAND]:
                address = int(operand.region.addresses()[at * values.dtype.bits // 8])
                yield Element(operand.name, values[at : at + 1], operand.region.memory, address)


def _bearing(step: Step, operand: int, position: int, start: int, stop: int) -> Iterator[int]:
    """The operand's elements that one byte of the result follows from, by halving.

    Every meaning passes on which of its values were never written, so calling some so shows where they go.
    """
    assert step.work is not None
    assert step.work.work.meaning is not None
    assert step.result is not None
    written = np.ones(step.read[operand].data.shape, np.bool_)
    written[start:stop] = False
    given = [replace(it, written=written if at == operand else None) for at, it in enumerate(step.read)]
    with np.errstate(all="ignore"):
        made = step.work.work.meaning(step.unit, *given)
    result = (made if isinstance(made, Values) else made[step.result]).filling(step.region.size)
    if result.as_bytes(get_dtype("uint8_t")).is_written[position] or start == stop:
        return
    if stop - start == 1:
        yield start
        return
    middle = (start + stop) // 2
    yield from _bearing(step, operand, position, start, middle)
    yield from _bearing(step, operand, position, middle, stop)
