"""Wraps cube calls in a whole kernel.

Nothing copies out of L0A or L0B, so their bytes are read as int8 and multiplied by an identity matrix. That
is exact, and gives an int32 for each byte. The older targets read L1 in the same way.
"""

from collections import defaultdict
from typing import Literal

from msgspec.structs import replace

from conformance.strategies.choices import Chooser
from conformance.strategies.cube import data
from conformance.strategies.recipes import Operands
from conformance.strategies.template import Source, Template
from conformance.strategies.variants import Variant
from reference_model.cube.layouts import FRACTAL_BYTES, SIDE, round_up
from reference_model.machine.memory import BLOCK_BYTES, whole_blocks
from reference_model.record import Buffer, Call, Case, CoreProgram, Tensor, Value
from specs import get_api, get_dtype
from specs.schema import DType

BYTE, INT32, HALF, FLOAT = map(get_dtype, ("int8_t", "int32_t", "half", "float"))
POSITIONS = {"L1": "A1", "L0A": "A2", "L0B": "B2", "UB": "VECIN"}
# The vendor's checks of Mmad want these of L0C and BT, whatever the type.
_STEPS = {"L0A": FRACTAL_BYTES, "L0B": FRACTAL_BYTES, "L0C": 2 * FRACTAL_BYTES, "BT": 128, "FB": 128}
_FIRST_ADDRESSES = {"L1": 2000, "UB": 2000, "L0A": 8, "L0B": 8, "L0C": 8, "BT": 4, "FB": 4}


class CubeStage:
    def __init__(self, choose: Chooser, variant: Variant) -> None:
        self.choose, self.variant, self.target = choose, variant, variant.target
        self.recipes: tuple[str, ...] = ("bits",)
        self.core_kind: Literal["vector", "cube"] = "cube"
        # The older targets' own code takes its event IDs from a TPipe.
        self.calls = [] if self.target.has_split_cores else [Call("TPipe", "plain", {}, staging=True)]
        self._buffers: list[Buffer] = []
        self._sources: dict[str, Source] = {}
        self._judged: list[Tensor] = []
        self._cursors: dict[str, int] = {}
        self._names: dict[str, int] = defaultdict(int)

    def dtype(self, slot: str = "T") -> DType:
        assert self.variant.signature is not None
        return get_dtype(self.variant.signature.types[slot])

    def call(self, api: str, overload: str = "plain", /, **args: Value) -> None:
        self._add(Call(api, overload, args))

    def helper(self, api: str, overload: str = "plain", /, **args: Value) -> None:
        self._add(Call(api, overload, args, staging=True))

    def _add(self, call: Call) -> None:
        self.calls.append(call)
        if "dst" in call.args:
            self.calls.append(Call("PipeBarrier", "plain", {"pipe": "PIPE_ALL"}, staging=True))

    def test(self, **args: Value) -> None:
        self.call(self.variant.api.name, self.variant.form.overload, **args)

    def start_at(self, space: str, address: int) -> None:
        self._cursors[space] = address

    def room(self, position: str, dtype: DType, size: int) -> Tensor:
        """Space that nothing has written."""
        space = self.target.positions[position]
        step = _STEPS.get(space, BLOCK_BYTES)
        if space not in self._cursors:
            self._cursors[space] = self.choose.below(_FIRST_ADDRESSES[space]) * step
        start = self._cursors[space]
        self._cursors[space] += round_up(size, step)
        return Tensor(position, dtype.name, start, size)

    def in_gm(
        self, name: str, dtype: DType, size: int, source: Source | None = None, *,
        role: Literal["in", "out", "inout"] = "in", lead: int = 0,
    ) -> Tensor:  # fmt: skip
        """A tensor `lead` bytes into a new buffer. One that the host fills ends in a guard block."""
        self._names[name] += 1
        name += str(self._names[name]) * (self._names[name] > 1)
        self._buffers.append(Buffer(name, role, dtype.name, lead + size + BLOCK_BYTES * (role != "out")))
        if source:
            self._sources[name] = source
        return Tensor(name, dtype.name, lead, size)

    def filled(self, name: str, position: str, dtype: DType, size: int, source: Source | None = None) -> Tensor:
        """An operand in UB, L1, L0A or L0B."""
        space = self.target.positions[position]
        if space in ("L0A", "L0B"):
            whole = round_up(size, FRACTAL_BYTES)
            loaded = self._to_l0(self.filled(name, "A1", dtype, whole, source), position)
            return replace(loaded, dtype=dtype.name, size=size)
        whole = whole_blocks(size)
        origin, to = replace(self.in_gm(name, dtype, whole, source), dtype=BYTE.name), self.room(position, BYTE, whole)
        self.helper("DataCopy" if space == "UB" else "DataCopyL1", "count", dst=to, src=origin, count=whole)
        return replace(to, dtype=dtype.name, size=size)

    def _to_l0(self, origin: Tensor, position: str) -> Tensor:
        size = origin.size or 0
        to, fractals = self.room(position, BYTE, size), size // FRACTAL_BYTES
        origin = replace(origin, dtype=BYTE.name)
        self.helper("LoadData", "2d", dst=to, src=origin, repeatTimes=fractals, srcStride=1)
        return to

    def in_l0c(self, name: str, dtype: DType, fractals: int, result: DType | None = None, scale: float = 1) -> Tensor:
        """Varied values, made by a product. With `result`, they are chosen for a conversion to that type."""
        to, split = self.room("CO1", dtype, dtype.size_of(fractals * SIDE * SIDE)), self.target.has_split_cores
        extra: dict[str, Value] = {}
        if dtype.is_float:
            source, k = FLOAT if split else HALF, SIDE
            # A half times this has more bits than a half holds, and 3 times it is a tie that rounds down to even.
            right = data.identity(source, k, "Zn", 1 + 3 * 2**-10 if result and source != dtype else 1)
            made = to
        else:
            unsigned = get_api("Mmad").signature(self.target.name, {"U": "uint8_t", "S": "uint8_t", "T": dtype.name})
            source, k = get_dtype("uint8_t") if dtype.kind == "unsigned" and unsigned else BYTE, 2 * SIDE
            right, made = (
                data.numbers(source, FRACTAL_BYTES),
                replace(to, dtype=(INT32 if source == BYTE else dtype).name),
            )
            if split and result and self.choose.one_in(3):
                extra = {"bias": self.bias(f"{name}_bias", INT32, SIDE), "cmatrixInitVal": False}
        size = source.size_of(fractals * SIDE * k)
        a = self.filled(name, "A2", source, size, data.numbers(source, size, result, scale))
        b = self.filled(f"{name}_factor", "B2", source, source.size_of(k * SIDE), right)
        overload = "bias" if extra else "plain"
        self.helper("Mmad", overload, dst=made, fm=a, filter=b, m=fractals * SIDE, n=SIDE, k=k, **extra)
        return to

    def bias(self, name: str, dtype: DType, count: int) -> Tensor:
        size = round_up(dtype.size_of(count), 64)
        origin, to = self.filled(name, "C1", dtype, size, data.numbers(dtype, size)), self.room("C2", dtype, size)
        self.helper("DataCopyToTable", "count", dst=to, src=origin, count=dtype.elements_in(size))
        return to

    def judged(self, space: str, dtype: DType, size: int, *, lead: int = 0) -> Tensor:
        """A destination between two guards. All three hold old data, and all three go to GM at the end."""
        if space == "GM":
            return self.in_gm("dst", dtype, size, role="inout", lead=BLOCK_BYTES + lead)
        if space == "L0C":
            guard = _STEPS[space]
            whole = self.in_l0c("dst_before", dtype, dtype.elements_in(size + 2 * guard) // SIDE**2)
        else:
            guard = FRACTAL_BYTES if space in ("L0A", "L0B") else BLOCK_BYTES
            step = BLOCK_BYTES if space == "UB" else FRACTAL_BYTES
            whole = self.filled("dst_before", POSITIONS[space], dtype, round_up(size + 2 * guard, step))
        self._judged.append(whole)
        return replace(whole, offset=whole.offset + guard, size=size)

    def _deliver(self, tensor: Tensor) -> None:
        space, size = self.target.positions[tensor.base], tensor.size or 0
        if space == "L0C":
            return self._from_l0c(tensor)
        if space == "UB" or (space == "L1" and self.target.has_split_cores):
            to = replace(self.in_gm("dst", get_dtype(tensor.dtype), size, role="out"), dtype=BYTE.name)
            api, origin = "DataCopy" if space == "UB" else "DataCopyL1", replace(tensor, dtype=BYTE.name)
            return self.helper(api, "count", dst=to, src=origin, count=size)
        if space == "L1":
            return self._deliver(self._to_l0(tensor, "A2"))
        side, rows, origin = BLOCK_BYTES, size // BLOCK_BYTES, replace(tensor, dtype=BYTE.name)
        other, layout = ("B2", "Zn") if space == "L0A" else ("A2", "Zz")
        eye = self.filled("identity", other, BYTE, side * side, data.identity(BYTE, side, layout))
        a, b, m, n = (origin, eye, rows, side) if space == "L0A" else (eye, origin, side, rows)
        product = self.room("CO1", INT32, INT32.size_of(size))
        self.helper("Mmad", dst=product, fm=a, filter=b, m=m, n=n, k=side)
        return self._from_l0c(product)

    def _from_l0c(self, tensor: Tensor) -> None:
        dtype, size = get_dtype(tensor.dtype), tensor.size or 0
        rows = dtype.elements_in(size) // SIDE
        if self.target.has_split_cores:
            to = self.in_gm("dst", dtype, size, role="out")
            self.helper("Fixpipe", dst=to, src=tensor, nSize=SIDE, mSize=rows, srcStride=rows, dstStride=SIDE)
        else:
            to, mode = self.room("CO2", dtype, size), "BLOCK_MODE_MATRIX"
            self.helper("DataCopyEnhanced", dst=to, src=tensor, blockLen=rows // SIDE, blockMode=mode)
            self._deliver(to)

    def finish(self) -> Template:
        for tensor in self._judged:
            self._deliver(tensor)
        variant, cores = self.variant, (CoreProgram(self.core_kind, tuple(self.calls)),)
        case = Case(self.target.name, variant.api.name, variant.form_name, tuple(self._buffers), cores)
        return Template(case, Operands(HALF, HALF), {}, self.recipes, self._sources)
