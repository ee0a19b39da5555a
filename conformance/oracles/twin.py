"""A slow second model for legal cases.

It runs the calls in program order and ignores every flag, but all cores reach a wait for other cores before any
passes it. It has no allocator: each tensor of a queue or a
TBuf gets memory of its own. So it gives the result that a kernel means, whatever its layout.
"""

from collections import defaultdict, deque
from itertools import product
from typing import Any

from conformance.oracles import composites
from conformance.oracles.elements import Open, Setting
from conformance.oracles.twin_irregular import IrregularTwin
from conformance.oracles.twin_vector import Cell, VectorTwin, View, result_of
from reference_model.record import Call, Case, Scalar, Tensor
from specs import get_api, get_dtype, get_target
from specs.schema import DType, Target


def run(case: Case) -> dict[str, list[int | Open]]:
    """The elements of each output buffer, as bit patterns."""
    memories: dict[str, list[Cell]] = {
        it.name: [Open.UNDEFINED] * it.size if it.role == "out" else list(it.data) for it in case.buffers
    }
    cores = [(_Core(get_target(case.target), memories), deque(it.calls)) for it in case.cores]
    while any(calls for _, calls in cores):
        for core, calls in cores:
            while calls and (call := calls.popleft()).api not in ("SyncAll", "CrossCoreWaitFlag", "IBWait"):
                core.execute(call)
    views = {
        it.name: View(memories[it.name], 0, it.size, get_dtype(it.dtype)) for it in case.buffers if it.role != "in"
    }
    return {name: [it.get(at) for at in range(it.dtype.elements_in(it.size))] for name, it in views.items()}


def _fresh(size: int) -> list[Cell]:
    return [Open.UNDEFINED] * size


class _Core:
    def __init__(self, target: Target, buffers: dict[str, list[Cell]]) -> None:
        self.vector, self.gm = VectorTwin(target), buffers
        self.tensors = buffers | dict.fromkeys(target.positions, _fresh(target.memories["UB"].size))
        ub = self.tensors["VECIN"]
        self.irregular = IrregularTwin(self.vector, View(ub, 0, len(ub), get_dtype("uint8_t")))
        self.sizes: dict[str, int] = {}
        self.queues: dict[str, deque[list[Cell]]] = defaultdict(deque)
        self.scalars: dict[str, int | Open] = {}
        self.atomic: tuple[str, DType] | None = None

    def _view(self, tensor: Tensor) -> View:
        cells = self.tensors[tensor.base]
        size = len(cells) - tensor.offset if tensor.size is None else tensor.size
        return View(cells, tensor.offset, size, get_dtype(tensor.dtype))

    def _setting(self, dtype: DType) -> Setting:
        return Setting(
            dtype, dtype, saturate_floats=self.vector.switches["FLOAT"], through_int32=self.vector.target.name == "310p"
        )

    def execute(self, call: Call) -> None:
        api = get_api(call.api)
        args: dict[str, Any] = {name: it.default for name, it in api.parameters.items() if it.default is not None}
        args |= {name: self._view(it) if isinstance(it, Tensor) else it for name, it in call.args.items()}
        if api.executor == "vector":
            self.vector.execute(call, args)
        elif api.executor == "setter":
            self.vector.set_register(api.name, args)
        elif api.executor == "move":
            self._copy(call, args)
        elif api.executor == "function":
            dst, src = args["dst"], args["src"]
            for at in range(args["count"]):
                dst.put(at, result_of(api.name, self._setting(dst.dtype), [(src.get(at), src.dtype)]))
        elif api.executor == "mean":
            dst, src = args["dst"], args["src"]
            for row in range(args["outter"]):
                terms = [src.get(row * args["inner"] + at) for at in range(args["n"])]
                dst.put(
                    row, composites.mean(self._setting(dst.dtype), terms, get_dtype(args["accType"] or dst.dtype.name))
                )
        elif api.executor == "irregular":
            self.irregular.execute(call, args)
        elif api.executor in ("program", "cores"):
            self._framework(api.name, call.overload, args)
        else:
            raise NotImplementedError(f"the twin has no {api.name}")

    def _framework(self, name: str, overload: str, args: dict[str, Any]) -> None:
        if name == "InitBuffer":
            self.sizes[args["que"]] = args["len"] + -args["len"] % 32
        elif name in ("AllocTensor", "Get"):
            self.tensors[args["result"]] = _fresh(args.get("len", self.sizes[args["que"]]))
        elif name == "EnQue":
            self.queues[args["que"]].append(self.tensors[args["tensor"]])
        elif name == "DeQue" and overload != "in-place":
            self.tensors[args["result"]] = self.queues[args["que"]].popleft()
        elif name == "GetValue":
            self.scalars[args["result"]] = args["src"].get(args["index"])
        elif name == "SetValue":
            value = args["value"]
            args["dst"].put(args["index"], value.bits if isinstance(value, Scalar) else self.scalars[value])
        elif name == "WriteGmByPassDCache":
            args["address"].put(0, args["value"].bits)
        elif name.startswith("SetAtomic"):
            self.atomic = (name.removeprefix("SetAtomic"), get_dtype(args["T"])) if "T" in args else None

    def _copy(self, call: Call, args: dict[str, Any]) -> None:
        dst, src, per_block = args["dst"], args["src"], args["src"].dtype.elements_in(32)
        if call.overload == "slice":
            to, origin = (_slice_elements(call, args, name, per_block) for name in ("dst", "src"))
            length = 1
        else:
            length = (args["count"] // per_block if "count" in args else args["blockLen"]) * per_block
            to, origin = (
                [burst * (length + args[gap] * per_block) for burst in range(args["blockCount"])]
                for gap in ("dstStride", "srcStride")
            )
        for there, here in zip(to, origin, strict=True):
            self.move(dst, there, src, here, length)

    def move(self, dst: View, there: int, src: View, here: int, count: int) -> None:
        if self.atomic and any(dst.cells is it for it in self.gm.values()):
            operation, dtype = self.atomic
            assert dtype == dst.dtype, "the twin has atomics of the tensor's own type only"
            for at in range(count):
                operands = [(dst.get(there + at), dtype), (src.get(here + at), dtype)]
                dst.put(there + at, result_of(operation, self._setting(dtype), operands))
        elif count:
            dst.cells[dst.at(there, count)] = src.cells[src.at(here, count)]


def _slice_elements(call: Call, args: dict[str, Any], name: str, per_block: int) -> list[int]:
    """Every index in each dimension that lies in a burst and not in a gap."""
    numbers, tensor, chosen, pitch = args[f"{name}SliceInfo"], call.args[name], [], 1
    assert isinstance(tensor, Tensor)
    for at in range(args["dimValue"]):
        start, end, gap, burst, length = numbers[5 * at : 5 * at + 5]
        unit = 1 if at else burst * per_block
        chosen.append([index * pitch for index in range(start, end + 1) if (index - start) % (unit + gap) < unit])
        pitch *= length or tensor.shape[at]
    return [sum(parts) for parts in product(*reversed(chosen))]
