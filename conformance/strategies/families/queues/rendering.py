"""Writes a job out in a style. The result needs none of the compiler's own synchronisation."""

from dataclasses import dataclass
from itertools import pairwise

from conformance.strategies.families.queues.channels import (
    BindChannel,
    Channel,
    FetchChannel,
    FlagChannel,
    QueueChannel,
    flag,
)
from conformance.strategies.families.queues.description import QUEUE_SYNCS, Job, Style
from conformance.strategies.kernel import GUARD_BYTES, call
from conformance.strategies.recipes import Operands
from conformance.strategies.template import Fill, Template
from reference_model.machine.memory import BLOCK_BYTES, whole_blocks
from reference_model.record import Buffer, Call, Case, CoreProgram, Tensor, Value
from specs import get_api

_POOL_SLOTS = 16


@dataclass(frozen=True)
class _Tile:
    """In bytes."""

    source: int
    destination: int
    size: int


def input_count(job: Job) -> int:
    return 1 + any("src1" in get_api(it.api).operands for it in job.operations)


def render(job: Job, style: Style, api: str = "", form: str = "") -> Template:
    size, dtype = job.blocks * BLOCK_BYTES, job.dtype
    inputs = [Buffer(f"x{at}", "in", dtype.name, size * job.layers) for at in range(input_count(job))]
    fills = {buffer.name: Fill(Operands(dtype, dtype), column) for column, buffer in enumerate(inputs)}
    if job.atomic:
        fills["y"] = Fill(Operands(dtype, dtype), len(inputs), dtype.elements_in(GUARD_BYTES))
    tiles = _tiles(job, style)
    cuts = [len(tiles) * core // style.cores for core in range(style.cores + 1)]
    cores = tuple(CoreProgram("vector", _Writer(job, style).kernel(tiles[a:b])) for a, b in pairwise(cuts))
    buffers = (*inputs, Buffer("y", "inout", dtype.name, size + 2 * GUARD_BYTES))
    return Template(Case(job.target.name, api, form, buffers, cores), fills)


def _tiles(job: Job, style: Style) -> list[_Tile]:
    size, step = job.blocks * BLOCK_BYTES, style.tile_blocks * BLOCK_BYTES
    return [
        _Tile(layer * size + start, GUARD_BYTES + start, min(step, size - start))
        for layer in range(job.layers)
        for start in range(0, size, step)
    ]


class _Writer:
    def __init__(self, job: Job, style: Style) -> None:
        self.job, self.style = job, style
        self.calls: list[Call] = []
        self.buffer_size = style.tile_blocks * BLOCK_BYTES + style.slack
        self.computes = bool(job.operations) or job.patch is not None
        self.inputs: list[Channel] = []
        self.output: Channel

    def kernel(self, tiles: list[_Tile]) -> tuple[Call, ...]:
        self.calls += [call("TPipe"), call("GetBlockIdx"), call("GetBlockNum")]
        if self.style.clears_atomic:
            self.calls += [call("SetAtomicAdd", T="float"), call("SetAtomicNone")]
        owners = self._open_pools()
        cuts = [len(tiles) * phase // len(owners) for phase in range(len(owners) + 1)]
        for phase, (owner, (first, stop)) in enumerate(zip(owners, pairwise(cuts), strict=True)):
            self._phase(phase, owner, tiles[first:stop])
            if self.style.memory != "pipe":
                self.calls.append(call("Reset", owner=owner))
        if self.style.destroys:
            self.calls.append(call("Destroy"))
        return tuple(self.calls)

    def _open_pools(self) -> list[str]:
        """The owner of each phase's memory."""
        memory, style = self.style.memory, self.style
        if memory.startswith("pipe"):
            return [""] * (1 + (memory == "pipe-reset"))
        channels = input_count(self.job) + (style.sync != "bind")
        length = channels * style.buffers * whole_blocks(self.buffer_size) + self._scratch_size() - BLOCK_BYTES // 2
        parent = "outer" if memory.startswith("nested") else ""
        pools = ["first", "second"][: 1 + memory.endswith("shared")]
        self.calls += [
            call("TBufPool", name=it, position="VECCALC", bufIDSize=_POOL_SLOTS) for it in (parent, *pools) if it
        ]
        if parent:
            self.calls.append(call("InitBufPool", "own", owner="", bufPool=parent, len=length))
        self.calls.append(call("InitBufPool", "own", owner=parent, bufPool="first", len=length))
        if "second" in pools:
            # It gets the other's whole length, however little it asks for.
            self.calls.append(call("InitBufPool", "shared", owner=parent, bufPool="second", len=1, shareBuf="first"))
        return pools

    def _scratch_size(self) -> int:
        offset = self.style.scratch_offset
        return 0 if offset is None else offset + self.style.tile_blocks * BLOCK_BYTES

    def _channel(self, name: str, forward: str, number: int) -> Channel:
        sync, buffers = self.style.sync, self.style.buffers
        if sync == "bind" and number == 0:
            return BindChannel(name, "MTE2_MTE3", buffers)
        if sync in QUEUE_SYNCS:
            return QueueChannel(name, forward, buffers, 0 if sync == "in-place" else 1 + self.style.prefetch)
        if sync.endswith("-id"):
            return FlagChannel(name, forward, buffers, number * buffers if sync == "fixed-id" else None)
        return (FetchChannel if sync == "fetch" else Channel)(name, forward, buffers)

    def _phase(self, phase: int, owner: str, tiles: list[_Tile]) -> None:
        style = self.style
        self.inputs = [self._channel(f"in{at}p{phase}", "MTE2_V", at) for at in range(input_count(self.job))]
        self.output = self.inputs[0] if style.sync == "bind" else self._channel(f"outp{phase}", "V_MTE3", 0)
        channels = [*self.inputs, self.output][: len(self.inputs) + (style.sync != "bind")]
        for channel in reversed(channels) if style.swapped and phase else channels:
            self.calls += channel.open(owner, self.buffer_size)
        if style.scratch_offset is not None:
            name, size = f"scratchp{phase}", style.tile_blocks * BLOCK_BYTES
            self.calls += [
                call("TBuf", name=name, position="VECCALC"),
                call("InitBuffer", "buffer", owner=owner, que=name, len=self._scratch_size()),
                call("Get", "part", que=name, result="scratch", len=size, offset=style.scratch_offset),
            ]
        ahead = int(style.prefetch)
        for at in range(-ahead, len(tiles)):
            if at + ahead < len(tiles):
                self._copy_in(at + ahead, tiles[at + ahead])
            if at >= 0:
                self._compute(at, tiles[at])
                self._copy_out(at, tiles[at])
        for channel in channels:
            self.calls += channel.close(frees_events=style.frees_events)

    def _tensor(self, base: str, offset: int = 0) -> Tensor:
        return Tensor(base, self.job.dtype.name, offset, trait=self.style.trait)

    def _copy(self, dst: Tensor, src: Tensor, tile: _Tile) -> Call:
        return call("DataCopy", "count", dst=dst, src=src, count=self.job.dtype.elements_in(tile.size))

    def _copy_in(self, at: int, tile: _Tile) -> None:
        for number, channel in enumerate(self.inputs):
            copy = self._copy(self._tensor(channel.tensor(at)), self._tensor(f"x{number}", tile.source), tile)
            self.calls += [*channel.acquire(at), copy]
            if isinstance(channel, BindChannel) and self.computes:
                self.calls += channel.hand_over(at, "GM", "VECIN")
            else:
                self.calls += channel.publish(at)

    def _compute(self, at: int, tile: _Tile) -> None:
        own = [channel for channel in self.inputs if channel is not self.output]
        self.calls += [it for channel in own for it in channel.receive(at)]
        if self.output not in self.inputs:
            self.calls += self.output.acquire(at)
        sources, result = [self._tensor(it.tensor(at)) for it in self.inputs], self._tensor(self.output.tensor(at))
        starts = range(0, self.job.dtype.elements_in(tile.size), self.job.dtype.elements_in(BLOCK_BYTES))
        if (patch := self.job.patch) is not None:
            self._on_scalar_pipe([call("GetValue", src=sources[0], index=it + patch, result=f"v{it}") for it in starts])
        self._operations(sources, result, tile)
        if patch is not None:
            lane = (3 * patch + 1) % starts.step
            self._on_scalar_pipe([call("SetValue", dst=result, index=it + lane, value=f"v{it}") for it in starts])
        if isinstance(self.output, BindChannel):
            self.calls += self.output.hand_over(at, "VECOUT", "GM") if self.computes else self.output.receive(at)
        else:
            self.calls += self.output.publish(at)
        self.calls += [it for channel in own for it in channel.release(at)]

    def _on_scalar_pipe(self, calls: list[Call]) -> None:
        there, back = ([flag(api, event, 0) for api in ("SetFlag", "WaitFlag")] for event in ("V_S", "S_V"))
        self.calls += [*there, *calls, *back]

    def _operations(self, sources: list[Tensor], result: Tensor, tile: _Tile) -> None:
        running, operations = sources[0], self.job.operations
        barrier = call("PipeBarrier", pipe="PIPE_V")
        if not operations and running != result:
            self.calls += [self._copy(result, running, tile), barrier]
        for number, operation in enumerate(operations, 1):
            to = (
                self._tensor("scratch")
                if number < len(operations) and self.style.scratch_offset is not None
                else result
            )
            names = [name for name in get_api(operation.api).operands if name != "dst"]
            args: dict[str, Value] = {"dst": to, **dict(zip(names, [running, *sources[1:]], strict=False))}
            if operation.scalar:
                args["scalarValue"] = operation.scalar
            self.calls += [call(operation.api, "count", **args, count=self.job.dtype.elements_in(tile.size)), barrier]
            running = to

    def _copy_out(self, at: int, tile: _Tile) -> None:
        if self.output not in self.inputs:
            self.calls += self.output.receive(at)
        copy = [self._copy(self._tensor("y", tile.destination), self._tensor(self.output.tensor(at)), tile)]
        if self.job.atomic:
            copy = [call(self.job.atomic, T=self.job.dtype.name), *copy, call("SetAtomicNone")]
        self.calls += [*copy, *self.output.release(at)]
