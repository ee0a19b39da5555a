"""What an instruction makes of a call: footprints and meanings, as plain data for the executor."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from reference_model.arithmetic.values import Values
from reference_model.errors import Origin
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import Footprint
from reference_model.machine.core import Core
from reference_model.numerics.formats import Array
from reference_model.record import Scalar

# It gets the unit, then flat values for each read. It gives values for each write; a single element fills one.
Meaning = Callable[..., Values | Sequence[Values]]
Action = Callable[[Core, Origin], None]  # on the machine itself, such as a flag


class Report(NamedTuple):
    rule: str
    detail: str


class Work(Struct, frozen=True, eq=False):
    """Data work. Works that follow each other on one pipe are one instruction of that pipe."""

    meaning: Meaning | None  # None: a move of the bytes of the one read, or a fill with the one scalar
    reads: Sequence[Footprint | Scalar]
    writes: Sequence[Footprint]
    spoils: Sequence[Footprint] = ()  # left holding nothing that a kernel may use
    unclaimed: Sequence[Footprint] = ()  # a device may write there too, so the bytes stay but nothing is claimed
    bases: tuple[str, ...] = ()  # what all that it writes rests on
    pipe: str = ""  # by default that of the call's route, or else of its API
    in_place: bool = False  # a write may be the very bytes of a read
    may_share: tuple[str, ...] = ()  # the operands whose reads no rule keeps apart from the writes
    by_lane: bool = False  # each lane follows from the same lane of the reads, so the repeats can run one by one
    loaded_by: Mapping[str, str] = {}  # by memory, an earlier pipe that does the reads there
    parts: Sequence["Work"] = ()  # a software sequence that is performed in its place; their overlaps are the vendor's


class Steered(NamedTuple):
    """Work whose footprints follow from data, such as a table of offsets."""

    by: Footprint
    decide: Callable[[Array, "Plan"], None]  # adds works and reports to a plan of their own, from the data
    at_most: Work  # stands for them in the race check, where the data is not yet known


class Plan(Struct, eq=False):
    steps: list[Work | Steered | Report | Action] = []
    sets: dict[str, Any] = {}  # the registers that the call leaves, by name
    forgets: list[str] = []  # those that it leaves unknown
    answer: int | Footprint | None = None  # what the call returns, or the register that holds it
    bases: tuple[str, ...] = ()  # what all its works rest on
    lanes_in_doubt: bool = False  # a device may write other lanes than the model does
    holds_anywhere: bool = False  # its works are the same wherever its tensors start, as long as they fit
    ends_with_flags: bool = True  # false on a path of the vendor's source that skips the flags of the spec's effect

    def add(self, step: Work | Steered | Action) -> None:
        self.steps.append(step)

    def move(self, to: Footprint, origin: Footprint | Scalar, basis: str = "bit-copy", **more: Any) -> None:
        self.steps.append(Work(None, [origin], [to], bases=(basis,), **more))

    def spoil(self, *footprints: Footprint, pipe: str = "") -> None:
        self.steps.append(Work(None, [], [], footprints, pipe=pipe))

    def report(self, rule: str, detail: str) -> None:
        """For a rule after which the call still has a meaning. It counts only if the spec gives it to the call."""
        self.steps.append(Report(rule, detail))

    def order(self, first: str, second: str) -> None:
        """A flag of the vendor's own between two pipes, or a barrier within one."""
        self.steps.append(lambda core, origin: core.pipes.order(first, second, origin))

    def is_empty(self, call: BoundCall, *sizes: str) -> bool:
        """Whether a size of 0 makes the call do nothing, which some targets do not promise."""
        zeros = [name for name in sizes if not call.number(name)]
        if zeros:
            self.report("empty-call", f"{zeros[0]} is 0")
        return bool(zeros)


Instruction = Callable[[BoundCall, Plan], None]
# Queues, pools, flags and scalar code act on the machine, and have no plan. A result is a size, an ID or an answer.
MachineCall = Callable[[Core, BoundCall], int | None]
