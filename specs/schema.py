"""The shape of a spec file. An unknown key or a value of the wrong type fails at load."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct

from specs.formulas import CONTEXT, names_in

Evidence = Literal["documented", "vendor-source", "observed", "assumed"]
Pipe = Literal["S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX"]
# Which of the manual's two lists of APIs for TensorTrait has it: the CANN 8 page's, today's, or both.
Traits = Literal["both", "older", "newer", "neither"]
RuleKind = Literal[
    "target", "core", "type", "fields", "position", "alignment", "memory", "extent",
    "range", "multiple", "nonzero", "choice", "capacity", "register", "overlap", "state", "lifetime", "sync",
]  # fmt: skip
# With no parameters of its own, a rule of these kinds takes its numbers from the API's spec.
GENERAL_KINDS = ("target", "core", "type", "fields", "position", "alignment", "memory", "extent")
# How two footprints of a call may lie to each other. The first four are about lanes.
Relation = Literal[
    "blocks-coincide", "in-repeat", "across-repeats", "over-narrower",
    "shared-bytes", "in-place", "written-twice", "past-scratch", "in-scratch",
]  # fmt: skip
Formula = str  # see specs/formulas.py

MODE_PARAMETERS = ("roundMode", "cmpMode")

_INTEGER_LIMITS = {"bool": (0, 1)}
for _bits in (8, 16, 32, 64):
    _INTEGER_LIMITS[f"uint{_bits}_t"] = (0, (1 << _bits) - 1)
    _INTEGER_LIMITS[f"int{_bits}_t"] = (-(1 << _bits - 1), (1 << _bits - 1) - 1)


class Record(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True, omit_defaults=True):
    """Base of every spec record."""


class DType(Record, frozen=True, kw_only=True, cache_hash=True):
    """An element type, under its Ascend C name."""

    name: str = ""
    kind: Literal["float", "signed", "unsigned"]
    bits: int
    numpy: str
    aliases: tuple[str, ...] = ()
    precision: int = 0  # significant bits of a float, the hidden one included

    @property
    def is_float(self) -> bool:
        return self.kind == "float"

    def size_of(self, elements: int) -> int:
        """Bytes that hold this many packed elements."""
        return -(-elements * self.bits // 8)

    def elements_in(self, size: int) -> int:
        return size * 8 // self.bits


class MemorySpec(Record, frozen=True, kw_only=True):
    size: int
    alignment: int


class CoreKind(Record, frozen=True, kw_only=True):
    """What differs between the vector cores and the cube cores of a target."""

    flag_pipes: tuple[Pipe, ...]  # a flag has a path between any two of these
    dead_events: tuple[str, ...] = ()  # but for these
    initialised: tuple[Literal["atomic", "mask", "counter_mode", "boundary", "padding"], ...]  # by InitSocState
    primed_flags: dict[str, int] = {}  # by event, how many IDs a TPipe takes and sets
    destroy_flushes_cache: bool = False  # the end of a TPipe does


class Target(Record, frozen=True, kw_only=True):
    """A core generation."""

    name: str = ""
    description: str
    npu_arch: int
    socs: tuple[str, ...]
    aliases: tuple[str, ...] = ()  # name the target, but no chip that the vendor's build knows
    nearest_to: tuple[str, ...] = ()  # how the names start of chips that are not modelled, and most like it
    has_long_jumps: bool = True
    memories: dict[str, MemorySpec]
    positions: dict[str, str]
    cores: dict[str, int]  # the most of each kind that any of its chips has
    kinds: dict[str, CoreKind]
    event_ids: int
    host_ub_size: int  # what GetCoreMemSize reports
    stack_end: int  # where the UB that the framework lends as temporary space ends
    scratch_start: int
    saturates_half: bool
    has_counter_mode: bool
    has_boundary_tables: bool
    has_split_cores: bool  # cube and vector cores are apart, and results leave L0C through Fixpipe


class Basis(Record, frozen=True, kw_only=True):
    """A numeric rule that a golden element can rest on, and how it is known."""

    name: str = ""
    evidence: Evidence
    statement: str
    source: str
    alternatives: dict[str, str] = {}  # those that the model can be switched to, by key
    narrower: tuple[str, ...] = ()  # the alternatives that agree with the statement, and say more
    targets: tuple[str, ...] = ()  # of an assumption; empty: every target
    moot: dict[str, tuple[str, ...]] = {}  # by target, the alternatives about types that it lacks
    otherwise: str = ""  # what else may be true, where no source gives enough to model it
    probed_by: tuple[str, ...] = ()  # the APIs whose cases can tell them apart
    of_kernels: bool = False  # it is about a user's own code, so no probe can settle it
    observed_on: tuple[str, ...] = ()  # the targets of the published runs that an assumption cites
    refuted: tuple[str, ...] = ()  # the alternatives that those runs rule out, on those targets
    undefined: bool = False
    ulps: int = 0

    @property
    def is_assumption(self) -> bool:
        """A published run covers some inputs on one chip, so what it supports is still named and probed."""
        return self.evidence == "assumed" or bool(self.observed_on)

    def evidence_on(self, target: str) -> Evidence:
        return "assumed" if self.observed_on and target not in self.observed_on else self.evidence

    def alternatives_on(self, target: str) -> list[str]:
        return [key for key in self.alternatives if key not in self.moot.get(target, ())]


class Clause(Record, frozen=True, kw_only=True):
    """What some values of a call must be. With no limit at all, they must be set."""

    parameters: tuple[Formula, ...]  # or an operand's `.size` or `.address`, a derived number, or `registers.name`
    min: int | Formula | None = None
    max: int | Formula | None = None
    multiple: int | Formula = 1
    choices: tuple[bool | int | str, ...] | Formula | None = None
    when: Formula = ""
    overloads: tuple[str, ...] = ()  # empty: every overload
    targets: tuple[str, ...] = ()
    hint: str = ""  # for the message

    @property
    def formulas(self) -> list[Formula]:
        return [it for it in (self.min, self.max, self.multiple, self.choices, self.when) if it and isinstance(it, str)]

    def covers(self, overload: str, target: str) -> bool:
        return (not self.overloads or overload in self.overloads) and (not self.targets or target in self.targets)


class Rule(Record, frozen=True, kw_only=True, dict=True):
    """A constraint on calls. The checks, the legal and illegal cases and the reference pages all read it."""

    name: str = ""
    kind: RuleKind
    statement: str
    evidence: Evidence
    source: str
    severity: Literal["error", "warning"] = "error"
    targets: tuple[str, ...] = ()  # empty: every target
    types: tuple[str, ...] = ()  # applies only to calls with one of these types; empty: to all
    # A rule of one clause has its parts here.
    parameters: tuple[Formula, ...] = ()
    min: int | Formula = 0
    max: int | Formula = 0
    multiple: int | Formula = 0
    choices: tuple[bool | int | str, ...] | Formula | None = None
    when: Formula = ""
    hint: str = ""
    clauses: tuple[Clause, ...] = ()
    keeps_general: bool = False  # its clauses add to what its kind takes from the API's spec
    forbids: Relation | None = None
    left_on: str = ""  # the register that must be off when the kernel ends
    checked_by: str = ""  # the module of reference_model that checks what data cannot say
    for_every_api: bool = False  # so no spec lists it
    npu_check: str = ""

    @property
    def is_general(self) -> bool:
        return self.kind in GENERAL_KINDS and (self.keeps_general or not (self.all_clauses or self.checked_by))

    def is_for(self, types: Iterable[str]) -> bool:
        """Whether it applies to a call that has these types."""
        return not self.types or not {*self.types}.isdisjoint(types)

    @cached_property
    def all_clauses(self) -> tuple[Clause, ...]:
        if not self.parameters:
            return self.clauses
        least = 1 if self.kind == "nonzero" else self.min if self.min or self.kind == "range" else None
        own = Clause(
            parameters=self.parameters, min=least, max=self.max or None, multiple=self.multiple or 1,
            choices=self.choices, when=self.when, hint=self.hint,
        )  # fmt: skip
        return (own, *self.clauses)

    @property
    def runs_from_data(self) -> bool:
        return not self.checked_by


class CpuCheck(Clause, frozen=True, kw_only=True):
    """What the vendor's CPU mode asks of a call beyond its page. A case that fails it is for a card alone.

    Its formulas name the call's arguments, and `widest`, the widest type of its tensors.
    """

    source: str


class Calls(Record, frozen=True, kw_only=True):
    """Some of an API's calls. A part that is left out holds for all."""

    overloads: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    types: tuple[str, ...] = ()  # of any tensor
    args: dict[str, bool | int | str] = {}


class Operand(Record, frozen=True, kw_only=True):
    access: Literal["read", "write", "update", "scratch"]
    type: str = "T"  # a slot, or one fixed type
    memory: tuple[str, ...] = ("UB",)
    block_stride: str = ""
    repeat_stride: str = ""
    aligned_elements: int = 1  # beyond what its memory asks
    own_alignment: int = 0  # bytes, where the API asks less than its memory does
    least_bytes: int = 0  # where the page asks for more than the call fills
    # For a function of the library, in elements: such as "count", or "rows, n" with the pitch "inner".
    shape: Formula = ""
    pitches: Formula = ""  # of all but the last axis; empty: packed
    used_if: Formula = ""  # of the call's own numbers. A call that does not use it may give an empty tensor
    becomes: str = ""  # the operand that the call makes it another name of
    spelled: str = ""  # its element type in C++, where that is none of ours, such as bool
    lost_if: Formula = ""  # the call then uses it as temporary space
    points_into: str = ""  # of a table of offsets: the operand that they count from
    may_be: Formula = ""  # of a result: the sources that may start where it does, such as "[src]"


class Parameter(Record, frozen=True, kw_only=True, dict=True):
    type: str  # a C++ type, or a slot such as T
    unit: str = ""
    default: bool | int | float | str | tuple[int, ...] | None = None
    range: tuple[int, int] | None = None  # for `field-range`; None: all that the type holds
    choices: tuple[str, ...] = ()
    compile_time: bool = False
    tags_in: str = ""  # of a choice that C++ gives as a type: the namespace that has a struct for each
    member: str = ""  # its name in its struct, where two structs of a call have a field of that name
    left_as: str = ""  # of a field of a tiling: the one that the call copies over it, unless that is 0
    ignored_on: tuple[str, ...] = ()  # targets whose source acts as if it had its default
    filled_if: str = ""  # of an array that gets the call's answer, in 16 bits for each: the flag that asks for it
    counts: str = ""  # the tensor whose size it is, in the form of a call that has no count
    points_into: str = ""  # of an address, or of an array of them: its memory
    holds_scale: bool = False  # a word whose low half is a float
    kept_bits: dict[str, int] = {}  # by target, where the source drops the higher ones

    @property
    def is_result(self) -> bool:
        """Whether it is a reference through which the call answers."""
        return self.type.endswith("&")

    @property
    def extent(self) -> str:
        """Of an array: a number, or the template argument that gives one."""
        return self.type.partition("[")[2].rstrip("]")

    @cached_property
    def length(self) -> int:
        """Of an array of fixed length; else 0."""
        return int(self.extent) if self.extent.isdecimal() else 0

    @cached_property
    def limits(self) -> tuple[int, int] | None:
        """Of an integer, or of each in an array."""
        return self.range or _INTEGER_LIMITS.get(self.type.partition("[")[0])


class Config(Record, frozen=True, kw_only=True):
    """The constant that a struct is by default, where it is a template argument."""

    name: str
    values: dict[str, bool | int | str] = {}  # where they are not the fields' own defaults


class Route(Record, frozen=True, kw_only=True):
    src: str = ""  # empty for a fill
    dst: str
    pipe: Pipe


class Form(Record, frozen=True, kw_only=True):
    """One way to make a call: an overload, and the state that it runs in."""

    overload: str
    lanes: Literal["", "count", "continuous", "bits"] = ""
    register: bool = False  # isSetMask is false, and SetVectorMask supplies the lanes
    counter: bool = False
    per_repeat: bool = False  # the count is for each repeat, and repeatTime applies
    route: Route | None = None
    types: tuple[str, ...] = ()  # empty: every type of the API
    targets: tuple[str, ...] = ()
    args: dict[str, bool | int | str] = {}  # those that make it this form


class Effect(Record, frozen=True, kw_only=True):
    """What the vendor's source does to the core, beside the call's result. Of an API's rows, the first that fits holds.

    With no row, and with isSetMask false, a call has the defaults.
    """

    overloads: tuple[str, ...] = ()  # empty: every overload
    targets: tuple[str, ...] = ()  # empty: every target
    within: Literal["", "block", "repeat"] = ""  # only calls whose count, or repeatTime, asks for no more than one
    unless: dict[str, str] = {}  # not calls that have one of these arguments
    # The mask that it leaves. "given": its mask argument, the lanes of a count's last repeat, or else the mask before.
    # "last-step": that of the last call in its sequence, which its executor works out.
    mask: Literal["given", "unchanged", "full", "last-step", "unknown"] = "given"
    counter_mode: Literal["kept", "ended", "unsupported"] = "kept"
    spoils: tuple[Literal["comparison", "last_sum", "deq_scale", "deq_word", "feature_map", "padding"], ...] = ()
    # The flags that its sequence sets and waits for, such as "V_S", before its work and after. "V_V" is a barrier.
    starts_with: tuple[str, ...] = ()
    ends_with: tuple[str, ...] = ()

    def covers(self, overload: str, target: str) -> bool:
        return (not self.overloads or overload in self.overloads) and (not self.targets or target in self.targets)


class Row(Record, frozen=True, kw_only=True):
    """A line of a type table that needs more than its types."""

    types: str
    modes: tuple[str, ...] = ()
    deq_scale: bool = False
    forms: tuple[str, ...] = ()
    runs_as: str = ""


class Entry(Record, frozen=True, kw_only=True):
    """An API or a family, as written. What it leaves out comes from its family."""

    family: str = ""
    aliases: tuple[str, ...] = ()
    member_of: str = ""  # the class that it belongs to, or is; empty for a free function
    written_as: str = ""  # the API whose name it has in a kernel, when it is a group of that one's overloads
    shares_name: str = ""  # the API whose name a later release gives it, beside its own
    summary: str = ""
    page: str = ""
    notes: tuple[str, ...] = ()
    executor: str = ""  # by default the name of its spec's file or folder
    pipe: Pipe | None = None
    accuracy: str = ""
    slots: tuple[str, ...] = ()
    template: tuple[str, ...] = ()  # the C++ order of the template parameters, where it is not the usual one
    returns: str = ""  # a slot, or one fixed type
    targets: tuple[str, ...] = ()
    types: dict[str, tuple[str | Row, ...]] = {}
    operands: dict[str, Operand] = {}
    parameters: dict[str, Parameter] = {}
    structs: dict[str, tuple[str, ...]] = {}
    members: dict[str, str] = {}  # the struct of each field that is one itself
    constructors: dict[str, tuple[tuple[str, ...], ...]] = {}  # if not the fields in order; none: an aggregate
    struct_aliases: dict[str, str] = {}
    configs: dict[str, Config] = {}  # the structs that are template arguments
    optional_structs: tuple[str, ...] = ()  # a call may leave them out
    tilings: tuple[str, ...] = ()  # the structs that the host fills. A field that is no parameter is a uint32_t
    overloads: dict[str, tuple[str, ...]] = {}
    forms: dict[str, Form] = {}
    effects: tuple[Effect, ...] = ()
    unmodelled: dict[str, tuple[str, ...]] = {}  # by target, routes such as "UB -> L1" that only the device has
    unmodelled_calls: dict[str, Formula] = {}  # other calls that only the device has, by their description
    unmodelled_on: tuple[str, ...] = ()  # targets that have the API, by other code than is modelled
    facts: dict[str, bool | int | str] = {}  # for its instruction and its formulas; an argument of that name wins
    derived: dict[str, Formula] = {}  # numbers that follow from a call; here too an argument of that name wins
    rules: tuple[str, ...] = ()
    # The rules of its family that none of its calls can break alone, each with the targets (empty: every target).
    exempt_from: dict[str, tuple[str, ...]] = {}
    cpu_checks: tuple[CpuCheck, ...] = ()
    after_cann_8: tuple[Calls, ...] = ()  # these do not compile against CANN 8.1, so an export builds them apart
    in_cann_8: str = ""  # the alias that an export calls it by, where 8.1 lacks its own name
    accumulates: tuple[str, ...] = ()
    governs: tuple[str, ...] = ()
    traits: Traits | None = None
    tmp_factors: dict[str, int] = {}
    header: str = ""  # of a function of the library, such as "math/asin" for lib/math/asin.h
    host: dict[str, str] = {}  # its host functions, under any keys; see specs/host.py. An empty one drops the family's
    size_notes: dict[str, Formula] = {}  # the warnings of `tmp-size`, and when each holds
    # The goals of `coverage` that no case can meet, by the reason. A formula names a goal's values, and what
    # the types, the form and the target fix. What a rule or `unmodelled_calls` refuses needs no entry.
    out_of_reach: dict[str, tuple[Formula, ...]] = {}
    no_goals: dict[str, tuple[str, ...]] = {}  # the arguments that are no choice of their own, by the reason
    # The sizes that a kernel's author chooses, by the axis that they measure. Each has goals, also if it is a field of
    # a tiling or a derived number. The host works out the other fields of a tiling, so they have none.
    axes: dict[str, tuple[str, ...]] = {}


class Group(Record, frozen=True, kw_only=True):
    name: str = ""
    apis: tuple[str, ...]


class Signature(Record, frozen=True, kw_only=True):
    """One supported combination of types."""

    types: dict[str, str]  # by slot
    modes: tuple[str, ...] = ()
    deq_scale: bool = False
    forms: tuple[str, ...] = ()
    runs_as: str = ""

    def __str__(self) -> str:
        *sources, result = self.types.values()
        return result if {*sources} <= {result} else f"{', '.join(dict.fromkeys(sources))} -> {result}"


class Api(Record, frozen=True, kw_only=True, dict=True):
    """An API with everything that its family gives it."""

    name: str
    family: str  # its name in every layer, which is that of its spec's file or folder
    group: str
    aliases: tuple[str, ...]
    member_of: str
    written_as: str
    shares_name: str
    summary: str
    page: str
    notes: tuple[str, ...]
    executor: str
    pipe: Pipe | None
    accuracy: str
    slots: tuple[str, ...]
    template: tuple[str, ...]
    returns: str
    targets: tuple[str, ...]
    signatures: dict[str, tuple[Signature, ...]]  # by target
    operands: dict[str, Operand]
    parameters: dict[str, Parameter]
    structs: dict[str, tuple[str, ...]]
    members: dict[str, str]
    constructors: dict[str, tuple[tuple[str, ...], ...]]
    struct_aliases: dict[str, str]
    configs: dict[str, Config]
    optional_structs: tuple[str, ...]
    tilings: tuple[str, ...]
    overloads: dict[str, tuple[str, ...]]
    forms: dict[str, Form]
    effects: tuple[Effect, ...]
    unmodelled: dict[str, tuple[str, ...]]
    unmodelled_calls: dict[str, Formula]
    unmodelled_on: tuple[str, ...]
    facts: dict[str, bool | int | str]
    derived: dict[str, Formula]
    rules: tuple[Rule, ...]
    cpu_checks: tuple[CpuCheck, ...]
    after_cann_8: tuple[Calls, ...]
    in_cann_8: str
    accumulates: tuple[str, ...]
    governs: tuple[str, ...]
    traits: Traits | None
    tmp_factors: dict[str, int]  # maxLiveNodeCount, by type
    header: str
    host: dict[str, str]
    size_notes: dict[str, Formula]
    out_of_reach: dict[str, tuple[Formula, ...]]
    no_goals: dict[str, tuple[str, ...]]
    axes: dict[str, tuple[str, ...]]

    @property
    def spellings(self) -> tuple[str, ...]:
        """Every name that a kernel may call it by."""
        return (self.written_as or self.name, *self.aliases, *filter(None, [self.shares_name]))

    @cached_property
    def mode_parameter(self) -> str:
        """The parameter whose choices depend on the row of types, if there is one."""
        return next((it for it in MODE_PARAMETERS if it in self.parameters), "")

    @cached_property
    def axis_of(self) -> dict[str, str]:
        return {name: axis for axis, names in self.axes.items() for name in names}

    @cached_property
    def tiling_fields(self) -> tuple[str, ...]:
        return tuple(field for it in self.tilings for field in self.structs[it])

    def arguments(self, overload: str) -> tuple[str, ...]:
        """An overload's arguments, with each struct spread into its fields."""
        return self._arguments[overload]

    @cached_property
    def _arguments(self) -> dict[str, tuple[str, ...]]:
        return {key: tuple(it for name in own for it in self._spread(name)) for key, own in self.overloads.items()}

    def _spread(self, name: str) -> tuple[str, ...]:
        fields = self.structs.get(self.members.get(name, name))
        return (name,) if fields is None else tuple(inner for field in fields for inner in self._spread(field))

    def member_name(self, field: str) -> str:
        """What a kernel calls a field of a struct."""
        return (field in self.parameters and self.parameters[field].member) or field

    def changed_fields(self, overload: str) -> list[tuple[str, str, str]]:
        """The tiling, the field that a call changes in it, and the field whose value that gets."""
        fields = ((name, it) for name in self.overloads[overload] if name in self.tilings for it in self.structs[name])
        return [(name, it, origin) for name, it in fields if (origin := self.parameters[it].left_as)]

    def deduced_slots(self, overload: str) -> tuple[str, ...]:
        """Those that are no template parameter of the vendor's, who has an overload for each of their types."""
        typed = {self.operands[it].type for it in self.overloads[overload] if it in self.operands}
        return tuple(it for it in self.slots if it in typed and it not in self.template_parameters(overload))

    def element_slot(self, struct: str) -> str:
        """The slot that a struct is a template of, if any."""
        types = ((self.operands.get(it) or self.parameters[it]).type for it in self._spread(struct))
        return next((it for it in types if it in self.slots), "")

    def filled_array(self, overload: str) -> str:
        """The argument through which a call may answer with several numbers."""
        return next(
            (it for it in self.overloads[overload] if it in self.parameters and self.parameters[it].filled_if), ""
        )

    def names(self, overload: str) -> frozenset[str]:
        """What a formula can name in a call of this overload."""
        if overload not in self._names:
            known = {*self.arguments(overload), *self.slots, *self.facts, *CONTEXT}
            while more := {name for name, it in self.derived.items() if name not in known and names_in(it) <= known}:
                known |= more
            self._names[overload] = frozenset(known)
        return self._names[overload]

    @cached_property
    def _names(self) -> dict[str, frozenset[str]]:
        return {}

    @cached_property
    def integers(self) -> frozenset[str]:
        """The parameters that are one integer each."""
        return frozenset(name for name, it in self.parameters.items() if it.limits and not (it.extent or it.choices))

    def routes(self, target: str, overload: str, signature: Signature | None = None) -> dict[tuple[str, str], Route]:
        """By the memories of src and dst."""
        forms = self.forms_on(target, signature).values()
        return {(it.src, it.dst): it for form in forms if form.overload == overload and (it := form.route)}

    def template_parameters(self, overload: str) -> tuple[str, ...]:
        """In the C++ order: the result's type, the other types, then the compile-time arguments."""
        known = {*self.configs, *(name for name, it in self.parameters.items() if it.compile_time)}
        fixed = [it for it in self.overloads[overload] if it in known]
        if self.template:
            return tuple(it for it in self.template if it in (*self.slots, *fixed))
        return (*(slot for slot in self.slots[-1:] + self.slots[:-1] if slot not in fixed), *fixed)

    def ordinary_parameters(self, overload: str) -> tuple[str, ...]:
        """Those in the round brackets. A function's `result` is the name that a case gives its answer."""
        hidden = (*self.template_parameters(overload), *["result"] * (not self.member_of))
        return tuple(it for it in self.overloads[overload] if it not in hidden)

    def results(self, overload: str) -> tuple[str, ...]:
        """The references through which it answers. Their bits lie end to end in one word."""
        return tuple(it for it in self.overloads[overload] if it in self.parameters and self.parameters[it].is_result)

    def is_optional(self, name: str) -> bool:
        return name in self.optional_structs or (name in self.parameters and self.parameters[name].default is not None)

    def counts(self, overload: str) -> dict[str, str]:
        """The arguments that the short form of a library function leaves out, each with the tensor that it counts."""
        names = self.overloads[overload]
        if "counted_by" not in self.facts or "count" not in names:
            return {}
        sources = (it for it in names if it in self.operands and self.operands[it].access == "read")
        whole = self.facts["counted_by"] if self.facts["counted_by"] in names else next(sources)
        others = {name: it.counts for name, it in self.parameters.items() if it.counts and name in names}
        return {"count": str(whole), **others}

    def default_config(self, struct: str) -> dict[str, Any]:
        return {it: self.parameters[it].default for it in self.structs[struct]} | self.configs[struct].values

    def forms_on(self, target: str, signature: Signature | None = None) -> dict[str, Form]:
        only = signature.forms if signature else ()
        return {
            name: form
            for name, form in self.forms.items()
            if (not form.targets or target in form.targets)
            and (not only or name in only)
            and not (signature and form.types and signature.types["T"] not in form.types)
        }

    def rules_on(self, target: str) -> tuple[Rule, ...]:
        return tuple(rule for rule in self.rules if not rule.targets or target in rule.targets)

    def signature(self, target: str, types: dict[str, str]) -> Signature | None:
        return self._rows.get((target, len(types), *map(types.get, self.slots)))

    @cached_property
    def _rows(self) -> dict[tuple[object, ...], Signature]:
        rows = ((target, it) for target, own in self.signatures.items() for it in reversed(own))
        return {(target, len(it.types), *map(it.types.get, self.slots)): it for target, it in rows}
