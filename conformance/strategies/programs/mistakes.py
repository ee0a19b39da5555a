"""For each rule of the programming model, a way to plant the mistake in an otherwise legal program."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from msgspec.structs import replace as replace_field

from conformance.strategies.choices import Chooser
from conformance.strategies.programs.channels import call, flag
from conformance.strategies.programs.description import Job, Style
from conformance.strategies.programs.drawing import Needs, draw_job, draw_style
from conformance.strategies.programs.rendering import render
from conformance.strategies.template import Template
from conformance.strategies.variants import Variant
from reference_model.record import Call, Scalar, Tensor, Value
from specs import get_api
from specs.catalog import shipped
from specs.schema import Rule


class Program:
    """The last core's calls, open to edits. A call is found by its API and the start of its arguments."""

    def __init__(self, choose: Chooser, job: Job, style: Style) -> None:
        self.choose, self.job, self.style = choose, job, style
        self.template = render(job, style)
        self.calls = list(self.template.case.cores[-1].calls)

    def every(self, api: str, **starts: str) -> list[int]:
        return [
            at
            for at, it in enumerate(self.calls)
            if it.api == api and all(str(it.args.get(name)).startswith(start) for name, start in starts.items())
        ]

    def first(self, api: str, **starts: str) -> int:
        return self.every(api, **starts)[0]

    def last(self, api: str, **starts: str) -> int:
        return self.every(api, **starts)[-1]

    def any(self, api: str, **starts: str) -> int:
        return self.choose.pick(self.every(api, **starts))

    def change(self, at: int, **args: Value) -> None:
        self.calls[at] = replace_field(self.calls[at], args=self.calls[at].args | args)

    def change_tensor(self, at: int, name: str, **fields: Value) -> None:
        tensor = self.calls[at].args[name]
        assert isinstance(tensor, Tensor)
        self.change(at, **{name: replace_field(tensor, **fields)})

    def drop(self, *places: int) -> None:
        self.calls = [it for at, it in enumerate(self.calls) if at not in places]

    def repeat(self, at: int) -> None:
        self.calls.insert(at, self.calls[at])

    def after_pipe(self, *calls: Call) -> None:
        self.calls[1:1] = calls

    def finished(self) -> Template:
        *others, last = self.template.case.cores
        cores = (*others, replace_field(last, calls=tuple(self.calls)))
        return replace(self.template, case=replace_field(self.template.case, cores=cores))


@dataclass(frozen=True)
class Mistake:
    needs: Needs
    edit: Callable[[Program], object]
    restyle: Callable[[Style], Style] = lambda style: style


def _one_phase(needs: Needs) -> Needs:
    """One core and one phase, so that there are at least two tiles in a row."""
    memories = tuple(it for it in needs.memories if it in ("pipe", "own", "nested"))
    return replace(needs, memories=memories, several_cores=False, patch=False)


_ANY = _one_phase(Needs())
_QUEUES = _one_phase(Needs(("queue", "in-place")))
_ORDINARY = _one_phase(Needs(("queue",), prefetch=False))
_IN_PLACE = _one_phase(Needs(("in-place",), prefetch=False))
_FLAGS = _one_phase(Needs(("allocated-id", "fixed-id"), prefetch=False))
_POOLED = _one_phase(Needs(("queue",), ("own", "nested")))
_UNPOOLED = _one_phase(Needs(("queue",), ("pipe",)))
_SHARED = Needs(("queue",), ("shared", "nested-shared"), several_cores=False, prefetch=False)
_TRAITS = replace(_ANY, trait=True)
_CORES = Needs(memories=("pipe",), several_cores=True, atomic=False)


def _single_buffer(style: Style) -> Style:
    return replace(style, buffers=1)


def _skip_hand_over(it: Program) -> None:
    """Copies a tile out straight after computing it."""
    it.drop(it.last("EnQue", que="out"), it.last("DeQue", que="out"))


def _skip_flag(it: Program) -> None:
    it.drop(it.last("SetFlag", event="V_MTE3"), it.last("WaitFlag", event="V_MTE3"))


def _wait_on_other_id(it: Program) -> None:
    it.change(it.last("WaitFlag", event="V_MTE3"), eventID=3)


def _free_too_early(it: Program) -> None:
    it.calls.insert(it.first("DeQue", que="in0") + 1, it.calls.pop(it.first("FreeTensor", que="in0")))


def _use_after_destroy(it: Program) -> None:
    it.calls += [call("Destroy"), it.calls[it.last("DataCopy")]]


def _other_form(it: Program) -> None:
    at = it.any("AllocTensor")
    other = "returning" if it.calls[at].overload == "in-place" else "in-place"
    it.calls[at] = replace_field(it.calls[at], overload=other)


def _set_depth(depth: int) -> Callable[[Program], None]:
    return lambda it: it.change(it.first("TQue"), depth=depth)


def _many_blocks(it: Program) -> None:
    queue = call("TQue", name="spare", position="VECIN", depth=1)
    it.after_pipe(queue, call("InitBuffer", "queue", owner="", que="spare", num=it.choose.between(63, 70), len=32))


def _too_large(api: str, beyond: int) -> Callable[[Program], None]:
    return lambda it: it.change(it.last(api), len=beyond + 32 * it.choose.between(1, 4))


def _copy_past_tensor(it: Program) -> None:
    it.change_tensor(it.any("DataCopy", src="x"), "dst", size=16)


def _init_after_reset(it: Program) -> None:
    it.calls.insert(it.first("Reset") + 1, it.calls[it.first("InitBuffer")])


def _bad_event_id(it: Program) -> None:
    event_id = it.job.target.event_ids + it.choose.below(4)
    it.after_pipe(*(flag(api, "MTE3_MTE2", event_id) for api in ("SetFlag", "WaitFlag")))


def _as_double(it: Program) -> None:
    at = it.first("DataCopy")
    for name in ("dst", "src"):
        it.change_tensor(at, name, dtype="double")
    it.change(at, count=4)


def _fill_trait(it: Program) -> None:
    at = it.first("DataCopy")
    # A count of 0 touches nothing, and so races with nothing.
    it.calls.insert(
        at, call("Duplicate", "count", dst=it.calls[at].args["dst"], scalarValue=Scalar(it.job.dtype.name, 0), count=0)
    )


def _unsupported_atomic(it: Program) -> None:
    api, target = get_api("SetAtomicAdd"), it.job.target.name
    lacking = [name for name in shipped().dtypes if not api.signature(target, {"T": name})]
    it.after_pipe(call(api.name, T=it.choose.pick(lacking)), call("SetAtomicNone"))


MISTAKES: dict[str, tuple[Mistake, ...]] = {
    "pipe-race": (
        Mistake(_ORDINARY, _skip_hand_over),
        Mistake(_FLAGS, _skip_flag),
        Mistake(_SHARED, lambda it: None, lambda style: replace(style, buffers=1, swapped=True)),
        Mistake(_one_phase(Needs(("barrier",))), lambda it: it.drop(*it.every("PipeBarrier", pipe="PIPE_ALL"))),
    ),
    "deadlock": (
        Mistake(_IN_PLACE, lambda it: it.drop(it.last("EnQue", que="out"))),
        Mistake(_FLAGS, lambda it: it.drop(it.last("SetFlag", event="V_MTE3"))),
        Mistake(_FLAGS, _wait_on_other_id),
    ),
    "unpaired-flag": (Mistake(_ANY, lambda it: it.after_pipe(flag("SetFlag", "MTE2_S", it.choose.below(4)))),),
    "flag-set-twice": (
        Mistake(_one_phase(Needs(("allocated-id", "fixed-id", "fetch"))), lambda it: it.repeat(it.any("SetFlag"))),
    ),
    "event-id-range": (Mistake(_ANY, _bad_event_id),),
    "barrier-pipe": (Mistake(_ANY, lambda it: it.after_pipe(call("PipeBarrier", pipe="PIPE_S"))),),
    "event-ids-exhausted": (
        Mistake(
            _ANY,
            lambda it: it.after_pipe(*[call("AllocEventID", result="", event="V_S")] * (it.job.target.event_ids + 1)),
        ),
        Mistake(_IN_PLACE, lambda it: it.change(it.first("InitBuffer"), num=it.job.target.event_ids + 1)),
    ),
    "event-id-taken": (Mistake(_one_phase(Needs(("allocated-id",))), lambda it: it.repeat(it.any("ReleaseEventID"))),),
    "cores-overlap": (Mistake(_CORES, lambda it: it.change_tensor(it.last("DataCopy", dst="y"), "dst", offset=32)),),
    "cores-race": (
        Mistake(_CORES, lambda it: it.change_tensor(it.first("DataCopy", src="x0"), "src", base="y", offset=32)),
    ),
    "one-pipe": (Mistake(_ANY, lambda it: it.repeat(0)), Mistake(_ANY, lambda it: it.drop(0))),
    "queue-position": (Mistake(_QUEUES, lambda it: it.change(it.any("TQue"), position="GM")),),
    "queue-initialised": (Mistake(_QUEUES, lambda it: it.drop(it.any("InitBuffer"))),),
    "queue-form": (Mistake(_QUEUES, _other_form),),
    "queue-full": (Mistake(replace(_ORDINARY, prefetch=True), _set_depth(1)),),
    "queue-empty": (Mistake(_ORDINARY, lambda it: it.drop(it.any("EnQue"))),),
    "no-free-block": (Mistake(_ORDINARY, lambda it: it.drop(*it.every("FreeTensor", que="in0")), _single_buffer),),
    "block-state": (Mistake(_QUEUES, lambda it: it.repeat(it.any("EnQue"))),),
    "wrong-queue": (
        Mistake(_QUEUES, lambda it: it.change(it.any(it.choose.pick(("FreeTensor", "EnQue")), que="in"), que="outp0")),
    ),
    "use-after-free": (
        Mistake(_QUEUES, _free_too_early),
        Mistake(_one_phase(Needs(("fetch", "barrier"), destroys=False)), _use_after_destroy),
    ),
    "double-free": (Mistake(_QUEUES, lambda it: it.repeat(it.any("FreeTensor"))),),
    "leak": (Mistake(_QUEUES, lambda it: it.drop(it.last("FreeTensor", que=it.choose.pick(("in0", "out"))))),),
    "buffer-size-range": (
        Mistake(_QUEUES, lambda it: it.change(it.first("InitBuffer"), **{it.choose.pick(("len", "num")): 0})),
    ),
    "block-limit": (Mistake(_UNPOOLED, _many_blocks),),
    "memory-capacity": (
        Mistake(_UNPOOLED, _too_large("InitBuffer", 1 << 18)),
        Mistake(replace(_POOLED, memories=("own",)), _too_large("InitBufPool", 1 << 18)),
    ),
    "tensor-extent": (
        Mistake(_QUEUES, _copy_past_tensor),
        Mistake(replace(_ANY, scratch=True), lambda it: it.change(it.last("Get", result="scratch"), offset=96)),
    ),
    "pool-initialised": (
        Mistake(_POOLED, lambda it: it.drop(it.any("InitBufPool"))),
        Mistake(_POOLED, _init_after_reset),
    ),
    "pool-capacity": (Mistake(_POOLED, _too_large("InitBuffer", 1 << 14)),),
    "pool-memory": (
        Mistake(_POOLED, lambda it: it.change(it.last("TBufPool"), position=it.choose.pick(("A1", "A2")))),
    ),
    "pool-share-length": (Mistake(_SHARED, _too_large("InitBufPool", 1 << 14)),),
    "pool-slot-range": (
        Mistake(_POOLED, lambda it: it.change(it.any("TBufPool"), bufIDSize=it.choose.between(17, 32))),
    ),
    "pool-slots": (Mistake(_POOLED, lambda it: it.change(it.last("TBufPool"), bufIDSize=1)),),
    "pool-in-place": (Mistake(_POOLED, _set_depth(0)),),
    "trait-mixed": (Mistake(_TRAITS, lambda it: it.change_tensor(it.any("DataCopy"), "src", trait=False)),),
    "trait-type": (Mistake(_TRAITS, _as_double),),
    "trait-api": (Mistake(_TRAITS, _fill_trait),),
    "type-supported": (Mistake(_ANY, _unsupported_atomic),),
}


def fits(variant: Variant, rule: Rule) -> bool:
    return rule.name in MISTAKES


def plant(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    mistake = choose.pick(MISTAKES[rule.name])
    job = draw_job(choose, variant.target, mistake.needs)
    style = mistake.restyle(draw_style(choose, job, mistake.needs))
    # Each core gets a tile, so that there is something on the last one to get wrong.
    tiles = -(-job.blocks // style.tile_blocks) * job.layers
    program = Program(choose, job, replace(style, cores=min(style.cores, tiles)))
    mistake.edit(program)
    template = program.finished()
    return replace(template, case=replace_field(template.case, form=program.style.sync))
