"""For each rule about state, the changes to a legal kernel that may break it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from dataclasses import replace as with_fields
from typing import Any

from msgspec.structs import replace

from conformance.strategies.choices import Chooser, Script
from conformance.strategies.kernel import GUARD_BYTES, call, flag_pair
from conformance.strategies.template import Template
from conformance.strategies.variants import Variant
from reference_model.record import Call, CoreProgram, Scalar, Tensor
from specs import get_api
from specs.schema import Rule


@dataclass(frozen=True)
class Legal:
    """A case whose last core is open to changes. `script` has the choices that made it."""

    template: Template
    variant: Variant
    rule: Rule
    dice: Chooser
    script: Script

    @property
    def calls(self) -> tuple[Call, ...]:
        return self.template.case.cores[-1].calls

    @property
    def kind(self) -> str:
        return self.template.case.cores[-1].kind

    def find(self, *apis: str) -> list[int]:
        """With no name, the calls of the API under test. Those that stage count only where there is no other."""
        found = [at for at, it in enumerate(self.calls) if it.api in (apis or [self.variant.api.name])]
        return self.dice.in_turn([at for at in found if not self.calls[at].staging] or found)

    def with_calls(self, calls: Sequence[Call]) -> Template:
        *others, last = self.template.case.cores
        return self.template.with_case(cores=(*others, replace(last, calls=tuple(calls))))

    def replaced(self, at: int, *calls: Call) -> Template:
        return self.with_calls([*self.calls[:at], *calls, *self.calls[at + 1 :]])

    def changed(self, at: int, **args: Any) -> Template:
        return self.replaced(at, replace(self.calls[at], args=self.calls[at].args | args))


Changes = Callable[[Legal], Iterator[Template]]


class Mistake:
    """`aims` say what the case must have, for the changes to break the rule."""

    def __init__(self, changes: Changes, **aims: Any) -> None:
        self.changes, self.aims = changes, aims


def _as_drawn(legal: Legal) -> Iterator[Template]:
    yield legal.template


def _drop(*apis: str) -> Changes:
    return lambda legal: (legal.replaced(at) for at in legal.find(*apis))


def _on_every_core(*apis: str, times: int) -> Changes:
    """Each call of these APIs is made so many times."""

    def changes(legal: Legal) -> Iterator[Template]:
        def repeated(core: CoreProgram) -> CoreProgram:
            return replace(core, calls=tuple(it for it in core.calls for _ in range(times if it.api in apis else 1)))

        yield legal.template.with_case(cores=tuple(map(repeated, legal.template.case.cores)))

    return changes


def _both(first: Changes, second: Changes) -> Changes:
    return lambda legal: (it for half in first(legal) for it in second(with_fields(legal, template=half)))


def _drop_pair(first: str, second: str, key: str) -> Changes:
    def changes(legal: Legal) -> Iterator[Template]:
        for at in legal.find(first):
            later = [
                to for to in legal.find(second) if to > at and legal.calls[to].args[key] == legal.calls[at].args[key]
            ]
            yield legal.with_calls([it for to, it in enumerate(legal.calls) if to not in (at, min(later, default=at))])

    return changes


def _repeat(*apis: str, times: int = 2) -> Changes:
    return lambda legal: (legal.replaced(at, *[legal.calls[at]] * times) for at in legal.find(*apis))


def _set(*apis: str, **args: Any) -> Changes:
    """For a tensor, the value is a dict of its fields. An argument that a call lacks is left out."""

    def changes(legal: Legal) -> Iterator[Template]:
        for at in legal.find(*apis):
            old: Any = legal.calls[at]
            known = {name: it for name, it in args.items() if name in get_api(old.api).arguments(old.overload)}
            tensors = {name: replace(old.args[name], **it) for name, it in known.items() if isinstance(it, dict)}
            yield from [legal.changed(at, **known | tensors)] if known else ()

    return changes


def _after(api: str, *calls: Call) -> Changes:
    return lambda legal: (legal.replaced(at, legal.calls[at], *calls) for at in legal.find(api))


def _again_after(api: str, earlier: str, *between: Call) -> Changes:
    """The last call of one API before a call of another is made again after it."""

    def changes(legal: Legal) -> Iterator[Template]:
        for at in legal.find(api):
            for it in [it for it in legal.calls[:at] if it.api == earlier][-1:]:
                yield legal.replaced(at, legal.calls[at], *between, it)

    return changes


def _load_product_at_once(legal: Legal) -> Iterator[Template]:
    for at in legal.find("IterateAll", "GetTensorC"):
        if isinstance(c := legal.calls[at].args["c"], Tensor):
            to, origin = Tensor("A1", "int8_t", 0, GUARD_BYTES), replace(c, dtype="int8_t", size=None)
            yield legal.replaced(
                at, legal.calls[at], call("DataCopyL1", "count", dst=to, src=origin, count=GUARD_BYTES)
            )


def _spoil(buffer: str, at: int, change: Callable[[int], int]) -> Changes:
    """Changes the 32-bit word at a byte of an input."""

    def changes(legal: Legal) -> Iterator[Template]:
        def spoiled(recipe: str, seed: int, size: int) -> bytes:
            old = sources[buffer](recipe, seed, size)
            return old[:at] + change(int.from_bytes(old[at : at + 4], "little")).to_bytes(4, "little") + old[at + 4 :]

        if buffer in (sources := legal.template.sources):
            yield with_fields(legal.template, sources=sources | {buffer: spoiled})

    return changes


def _other_form(legal: Legal) -> Iterator[Template]:
    for at in legal.find("AllocTensor"):
        old = legal.calls[at]
        yield legal.replaced(at, replace(old, overload="returning" if old.overload == "in-place" else "in-place"))


def _more_cores(legal: Legal) -> Iterator[Template]:
    idle = [CoreProgram("vector", ())] * legal.variant.target.cores["vector"]
    yield legal.template.with_case(cores=(*legal.template.case.cores, *idle))


def _stale_store(legal: Legal) -> Iterator[Template]:
    """Scalar code reads a line, a copy writes in it, and scalar code then stores into what it holds."""
    barrier, held = call("PipeBarrier", pipe="PIPE_ALL"), Tensor("VECIN", "int32_t", 0, 32)
    for at in legal.find("SetValue"):
        store, line = legal.calls[at], legal.calls[at].args["dst"]
        load = call("DataCopy", "count", dst=held, src=Tensor("x", "int32_t"), count=8)
        write = call("DataCopy", "count", dst=line, src=held, count=8)
        yield legal.replaced(
            at, call("GetValue", src=line, index=0, result="old"), load, barrier, write, barrier, store
        )


_EARLY_READ = call("DataCopy", "count", dst=Tensor("VECIN", "half", 1 << 14), src=Tensor("passed", "half"), count=16)
_WAITS = ("SyncAll", "CrossCoreWaitFlag", "IBWait", "WaitPreBlock")
_INFINITY, _HUGE = 0x7F800000, 1 << 18
_QUEUE = {"syncs": ("queue",)}
_POOLED = {"syncs": ("queue",), "memories": ("own", "nested")}
_SHARED = {"syncs": ("queue",), "memories": ("shared", "nested-shared"), "prefetch": False}
_CORES = {"several_cores": True, "atomic": False}
_BEYOND = {"base": "VECIN", "offset": _HUGE, "size": 32}
_WIDE_IMAGE = dict(imgShape=(40, 40), kernelShape=(1, 1), stride=(1, 1), padList=(0,) * 4, cin=32, k=32, kNum=32)  # noqa: C408
_SPARE_QUEUE = call("TQue", name="spare", position="VECIN", depth=1)
_EMPTY_FILL = call(
    "Duplicate", "count", dst=Tensor("VECIN", "half", trait=True), scalarValue=Scalar("half", 0), count=0
)

MISTAKES: dict[str, list[Mistake]] = {
    # Pipes and flags
    "pipe-race": [
        Mistake(_drop_pair("EnQue", "DeQue", "que")),
        Mistake(_drop_pair("SetFlag", "WaitFlag", "event")),
        Mistake(_drop("PipeBarrier")),
        Mistake(_as_drawn, **_SHARED, swapped=True),
        Mistake(_load_product_at_once),
    ],
    "deadlock": [
        Mistake(_drop("SetFlag", "EnQue")),
        Mistake(_repeat(*_WAITS, "WaitFlag")),
        Mistake(_set("Mmad", unitFlag=2)),
        Mistake(_set(unitFlag=3)),
        Mistake(_both(_set(unitFlag=3), _repeat())),
    ],
    "unit-flag-left-set": [Mistake(_set("Fixpipe", unitFlag=2)), Mistake(_set(unitFlag=3))],
    "unpaired-flag": [Mistake(_after("TPipe", call("SetFlag", eventID=0, event="MTE2_S")))],
    "flag-set-twice": [Mistake(_repeat("SetFlag"), syncs=("allocated-id", "fixed-id", "fetch"))],
    "event-id-range": [Mistake(_after("TPipe", *flag_pair("MTE3_MTE2", 8)))],
    "barrier-pipe": [Mistake(_set(pipe="PIPE_S"))],
    "event-ids-exhausted": [Mistake(_after("TPipe", *[call("AllocEventID", result="", event="V_S")] * 9))],
    "event-id-taken": [Mistake(_repeat("ReleaseEventID"))],
    # Queues and pools
    "one-pipe": [Mistake(_repeat("TPipe")), Mistake(_drop("TPipe"))],
    "queue-position": [Mistake(_set(position="GM", srcPosition="A2"))],
    "queue-initialised": [Mistake(_drop("InitBuffer"))],
    "queue-form": [Mistake(_other_form)],
    "queue-full": [Mistake(_set("TQue", depth=1), **_QUEUE, prefetch=True)],
    "queue-empty": [Mistake(_drop("EnQue"))],
    "no-free-block": [Mistake(_repeat("AllocTensor", times=3))],
    "block-state": [Mistake(_repeat("EnQue"))],
    "wrong-queue": [Mistake(_set(que="outp0"))],
    "use-after-free": [Mistake(_again_after("FreeTensor", "DataCopy")), Mistake(_again_after("Destroy", "DataCopy"))],
    "double-free": [Mistake(_repeat("FreeTensor"))],
    "leak": [Mistake(_drop("FreeTensor"), **_QUEUE)],
    "block-limit": [Mistake(_after("TPipe", _SPARE_QUEUE, call("InitBuffer", "queue", que="spare", num=65, len=32)))],
    "memory-capacity": [Mistake(_set(len=_HUGE + 32, dstList=(_HUGE,) * 16)), Mistake(_set(src=_BEYOND, dst=_BEYOND))],
    "tensor-extent": [Mistake(_set("DataCopy", dst={"size": 16})), Mistake(_set(offset=96, index=1 << 12))],
    "pool-initialised": [
        Mistake(_drop("InitBufPool"), **_POOLED),
        Mistake(_again_after("Reset", "InitBuffer"), **_POOLED),
    ],
    "pool-capacity": [Mistake(_set(len=1 << 15), **_POOLED)],
    "pool-memory": [Mistake(_set("TBufPool", position="A1"), **_POOLED)],
    "pool-share-length": [Mistake(_set("InitBufPool", len=1 << 15), **_SHARED)],
    "pool-slots": [Mistake(_set("TBufPool", bufIDSize=1), **_POOLED)],
    "pool-in-place": [Mistake(_set("TQue", depth=0), **_POOLED)],
    "trait-mixed": [Mistake(_set("DataCopy", src={"trait": False}))],
    "trait-type": [Mistake(_set("DataCopy", dst={"dtype": "double"}, src={"dtype": "double"}, count=4))],
    "trait-api": [Mistake(_after("TPipe", _EMPTY_FILL))],
    # Several cores
    "cores-overlap": [
        Mistake(_set("DataCopy", dst={"offset": 32}), **_CORES),
        Mistake(_drop("SetAtomicAdd", "SetAtomicMax", "SetAtomicMin"), several_cores=True),
    ],
    "cores-race": [
        Mistake(_after("TPipe", _EARLY_READ)),
        Mistake(_set("DataCopy", src={"base": "y", "offset": 32}), **_CORES),
    ],
    "blocks-at-once": [Mistake(_more_cores)],
    "sync-space": [Mistake(_set(gmWorkspace={"size": 0})), Mistake(_set(ubWorkspace={"size": 0}))],
    "cross-flag-count": [Mistake(_on_every_core("CrossCoreSetFlag", "CrossCoreWaitFlag", times=16))],
    "cache-line-shared": [Mistake(_set("SetValue", dst={"offset": 0}))],
    "cache-not-flushed": [Mistake(_drop())],
    "cache-stale-store": [Mistake(_stale_store)],
    # Registers, data, and numbers that must change together
    "register-set": [Mistake(_set(isSetFMatrix=False))],
    "atomic-whole-elements": [Mistake(_set(blockCount=2, dstStride=1), atomic="Add", blockCount=2)],
    "slice-shape-known": [Mistake(_set("DataCopy", src={"shape": ()}), by_shape=True)],
    "slice-gm-gap": [Mistake(_as_drawn, bursts=3, gm_gap=1)],
    "conv-shape": [Mistake(_set(cout=48, nNum=48))],
    "tiled-capacity": [Mistake(_set(m=1600, mNum=1600, n=128, cout=128, nNum=128, **_WIDE_IMAGE))],
    "watched-access": [Mistake(_set(startAddr=0, endAddr=65535, isVectorRead=True))],
    "boundary-range": [Mistake(_after("PipeBarrier", call("SetLoadDataBoundary", boundaryValue=1024)))],
    "merge-sorted": [Mistake(_as_drawn, unsorted=True)],
    "gather-offset": [Mistake(_set(srcBaseAddr=1)), Mistake(_spoil("srcOffset", GUARD_BYTES, lambda it: it | 1))],
    "operand-alignment": [Mistake(_set(dstList=(8,) * 16))],
    # A bypass block has no checksum, so the entry is made to call it compressed, and its header is spoiled.
    "unzip-stream": [Mistake(_both(_spoil("index", 1, lambda it: it | 0x80), _spoil("stream", 4, lambda it: it ^ 1)))],
    "quant-scale": [
        Mistake(_set(deqScalar=_INFINITY, deqValue=_INFINITY, quantScalar=_INFINITY)),
        Mistake(_set("SetFixpipePreQuantFlag", config=_INFINITY)),
        Mistake(_spoil("words", 0, lambda it: _INFINITY)),
    ],
}
