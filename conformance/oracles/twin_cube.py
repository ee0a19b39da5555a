"""The twin's cube unit: the manual's address formulas, one element at a time.

It does not know what is undefined. Its memory starts with other garbage than the model's, and it sums in
another order, so a golden that claims too much rejects it.
"""

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from types import SimpleNamespace
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from conformance.oracles import cube_elements
from conformance.oracles.elements import Setting, element
from reference_model.cube import decompress
from reference_model.record import Call, Case, Scalar, Tensor
from specs import get_api, get_dtype, get_target
from specs.schema import DType

Array = NDArray[Any]
Summation = Callable[[Array, DType], Array]  # terms along axis 0, the start first, to sums of the result's type
_GARBAGE = 0x5B


def rounded(x: Array, dtype: DType) -> Array:
    return x.astype(dtype.numpy).astype(np.float64)


def rounded_once(terms: Array, dtype: DType) -> Array:
    return rounded(terms.sum(axis=0), dtype)


@dataclass(frozen=True)
class _View:
    cells: bytearray
    start: int
    dtype: DType

    @property
    def c0(self) -> int:
        return 256 // self.dtype.bits

    def get(self, index: int) -> int:
        at, bit = divmod(8 * self.start + index * self.dtype.bits, 8)
        return int.from_bytes(self.cells[at : at + self.dtype.size_of(1)], "little") >> bit & (1 << self.dtype.bits) - 1

    def put(self, index: int, bits: int) -> None:
        at, bit = divmod(8 * self.start + index * self.dtype.bits, 8)
        if self.dtype.bits == 4:
            self.cells[at] = self.cells[at] & ~(15 << bit) | bits << bit
        else:
            self.cells[at : at + self.dtype.bits // 8] = bits.to_bytes(self.dtype.bits // 8, "little")

    def numbers(self, indices: Array) -> Array:
        if self.dtype.bits == 4:
            nibbles = np.frombuffer(self.cells, np.uint8, offset=self.start)[indices // 2] >> indices % 2 * 4 & 15
            return np.asarray((nibbles ^ 8) - 8, np.float64)
        kind, count = getattr(ml_dtypes, self.dtype.numpy, self.dtype.numpy), int(indices.max()) + 1
        return np.frombuffer(self.cells, kind, count, self.start)[indices].astype(np.float64)

    def set_numbers(self, indices: Array, values: Array) -> None:
        np.frombuffer(self.cells, self.dtype.numpy, int(indices.max()) + 1, self.start)[indices] = values

    def copy(self, to: int, origin: "_View", start: int, size: int) -> None:
        self.cells[self.start + to : self.start + to + size] = origin.cells[origin.start + start :][:size]


def _up(size: int, step: int) -> int:
    return -(-size // step)


def _zz(m: Any, k: Any, k1: int, c0: int) -> Any:
    return (m // 16 * k1 + k // c0) * 16 * c0 + m % 16 * c0 + k % c0


def _zn(k: Any, n: Any, n1: int, c0: int) -> Any:
    return (k // c0 * n1 + n // 16) * 16 * c0 + n % 16 * c0 + k % c0


def _nz(m: Any, n: Any, m1: int, c0: int = 16) -> Any:
    return (n // c0 * m1 * 16 + m) * c0 + n % c0


def run(case: Case, summation: Summation = rounded_once) -> dict[str, NDArray[np.uint8]]:
    """The bytes of each output buffer of a cube case."""
    twin = _Twin(case, summation)
    with np.errstate(all="ignore"):
        for call in case.cores[0].calls:
            twin.execute(call)
    return {it.name: np.frombuffer(twin.gm[it.name], np.uint8) for it in case.buffers if it.role != "in"}


class _Twin:
    """A method is named after its API. A setter has none: its arguments are just remembered."""

    def __init__(self, case: Case, summation: Summation) -> None:
        self.target, self.summation = get_target(case.target), summation
        self.gm = {it.name: bytearray(it.data or bytes([_GARBAGE]) * it.size) for it in case.buffers}
        self.local = {name: bytearray([_GARBAGE]) * it.size for name, it in self.target.memories.items()}
        self.set: dict[str, Any] = defaultdict(lambda: None)
        self.entries: deque[bytes] = deque()
        self.sparse_indices: dict[int, int] = {}  # by the address of the weight

    def _argument(self, value: object) -> object:
        if isinstance(value, Tensor):
            cells = self.gm[value.base] if value.base in self.gm else self.local[self.target.positions[value.base]]
            return _View(cells, value.offset, get_dtype(value.dtype))
        return value.bits if isinstance(value, Scalar) else value

    def execute(self, call: Call) -> None:
        api = get_api(call.api)
        args = {name: it.default for name, it in api.parameters.items()}
        p = SimpleNamespace(**args | {name: self._argument(it) for name, it in call.args.items()}, form=call.overload)
        if api.name.startswith(("Set", "Check")) or api.name in ("TPipe", "PipeBarrier"):
            self.set[api.name] = p
            if api.name == "SetAtomicNone":
                del self.set["SetAtomicAdd"]
        else:
            getattr(self, api.name)(p)

    def _store(self, dst: _View, index: int, bits: int) -> None:
        if self.set["SetAtomicAdd"]:
            total = element("Add", Setting(dst.dtype, dst.dtype), (dst.get(index), dst.dtype), (bits, dst.dtype))
            bits = total if isinstance(total, int) else (1 << dst.dtype.bits) - 1
        dst.put(index, bits)

    def DataCopyL1(self, p: Any) -> None:
        c0 = p.src.c0
        length = p.blockLen if p.count is None else p.count // c0
        for burst in range(p.blockCount):
            to, origin = burst * (length + p.dstStride), burst * (length + p.srcStride)
            if self.set["SetAtomicAdd"]:
                for at in range(length * c0):
                    self._store(p.dst, to * c0 + at, p.src.get(origin * c0 + at))
            else:
                p.dst.copy(to * 32, p.src, origin * 32, length * 32)

    DataCopy = DataCopyL1

    def DataCopyToTable(self, p: Any) -> None:
        count = p.count or p.blockLen * (4 if p.dst.dtype.bits == 64 else 2) * p.src.c0
        if p.src.dtype == p.dst.dtype:
            p.dst.copy(0, p.src, 0, p.src.dtype.size_of(count))
        else:
            p.dst.set_numbers(np.arange(count), p.src.numbers(np.arange(count)))

    def DataCopyNd2Nz(self, p: Any) -> None:
        dst, src = (
            _View(it.cells, it.start, get_dtype("int8_t")) if it.dtype.bits == 4 else it for it in (p.dst, p.src)
        )
        c0 = src.c0
        for i, r, c in product(range(p.ndNum), range(p.nValue), range(_up(p.dValue, c0) * c0)):
            bits = src.get(i * p.srcNdMatrixStride + r * p.srcDValue + c) if c < p.dValue else 0
            dst.put(i * p.dstNzMatrixStride + (c // c0 * p.dstNzC0Stride + r * p.dstNzNStride) * c0 + c % c0, bits)

    def BroadCastVecToMM(self, p: Any) -> None:
        for burst, vector, at in product(range(p.blockCount), range(p.blockLen), range(256)):
            bits = p.src.get(burst * (16 * p.blockLen + p.srcGap * p.src.c0) + 16 * vector + at % 16)
            p.dst.put((burst * (p.blockLen + p.dstGap) + vector) * 256 + at, bits)

    def InitConstValue(self, p: Any) -> None:
        newer = self.target.has_split_cores
        unit = p.dst.c0 * (1 if newer and p.dst.cells is self.local["L1"] else 16)
        units, gap = (p.blockNum, p.dstGap) if newer else (1, 0)
        for repeat, at in product(range(p.repeatTimes), range(units * unit)):
            p.dst.put(repeat * (units + gap) * unit + at, p.initValue)

    def LoadData(self, p: Any) -> None:
        if p.form != "2d":
            return self._load_windows(p)
        for i in range(p.repeatTimes):
            to, origin = i * (1 + p.dstGap), p.startIndex + i * p.srcStride * (1 - 2 * p.addrMode)
            p.dst.copy(512 * to, p.src, 512 * origin, 512)
            for r, c in product(range(16 * p.ifTranspose), repeat=2):
                p.dst.put(256 * to + 16 * c + r, p.src.get(256 * origin + 16 * r + c))
        return None

    def LoadDataWithTranspose(self, p: Any) -> None:
        c0 = p.src.c0
        side = max(c0, 16)
        for i, r, c in product(range(p.repeatTimes), range(side), range(side)):
            bits = p.src.get((p.startIndex + i * p.srcStride) * side * side + _zz(r, c, side // c0, c0))
            piece, at = divmod(_zz(c, r, side // c0, c0), 16 * c0)
            p.dst.put((i * (1 + p.dstGap) + piece * (1 + p.dstFracGap)) * 16 * c0 + at, bits)

    def _load_windows(self, p: Any) -> None:
        if p.form == "pro":
            p.kExtension, p.mExtension, p.kStartPt, p.mStartPt = np.frombuffer(
                p.extConfig.to_bytes(8, "little"), "<u2"
            ).tolist()
            p.strideW, p.strideH, p.filterW, p.filterH, p.dilationFilterW, p.dilationFilterH = p.filterConfig.to_bytes(
                6, "little"
            )
        image = self.set["SetFmatrix"] if p.form == "pro" or not p.isSetFMatrix else p
        pad = (self.set["SetLoadDataPaddingValue"] if p.form == "pro" or not p.isSetPadding else p).padValue
        (left, right, top, bottom), c0 = image.padList, p.src.c0
        group, boundary = min(p.channelSize or c0, c0), getattr(self.set["SetLoadDataBoundary"], "boundaryValue", 0)
        corners = list(
            product(
                range(-top, image.l1H + bottom - p.dilationFilterH * (p.filterH - 1), p.strideH),
                range(-left, image.l1W + right - p.dilationFilterW * (p.filterW - 1), p.strideW),
            )
        )
        planes = range(p.c1Index + 256 if p.form == "v1" else p.channelSize // group)
        taps = list(product(planes, range(p.filterH), range(p.filterW)))

        def unrolled(row: int, column: int) -> int:
            if row >= len(corners):
                return 1
            (h, w), (plane, kh, kw) = corners[row], taps[column // group]
            h, w = h + kh * p.dilationFilterH, w + kw * p.dilationFilterW
            if h not in range(image.l1H) or w not in range(image.l1W):
                return int(pad)
            at = ((plane * image.l1H + h) * image.l1W + w) * group + column % group
            wraps = boundary and p.src.start + at * p.src.dtype.bits // 8 >= boundary
            return int(p.src.get(at - p.src.dtype.elements_in(boundary) * wraps))

        if p.form == "v1":
            row, tap = corners.index((p.leftTopH, p.leftTopW)), taps.index((p.c1Index, p.fetchFilterH, p.fetchFilterW))
            for i, r, c in product(range(p.repeatTime), range(16), range(c0)):
                bits = unrolled(row + 16 * i * p.repeatMode + r, (tap + i * (1 - p.repeatMode)) * c0 + c)
                p.dst.put((i * p.jumpStride * 16 + r) * c0 + c, bits)
            return
        rows, columns = ([*range(a, a + b)] for a, b in ((p.mStartPt, p.mExtension), (p.kStartPt, p.kExtension)))
        if repeat := self.set["SetLoadDataRepeat"]:
            longer, step = (columns, c0) if repeat.repeatMode else (rows, 16)
            longer[:] = [it + i * repeat.repeatStride * step for i in range(repeat.repeatTime) for it in longer]
        for (r, row), (c, column) in product(enumerate(rows), enumerate(columns)):
            if p.dst.cells is self.local["L0B"]:
                at = _zn(r, c, _up(len(columns), 16), c0)
            else:
                at = _zz(c, r, _up(len(rows), c0), c0) if p.enTranspose else _zz(r, c, _up(len(columns), c0), c0)
            p.dst.put(at, unrolled(row, column))

    def LoadUnzipIndex(self, p: Any) -> None:
        self.entries.extend(bytes(p.src.cells[8 * at : 8 * at + 8]) for at in range(p.numOfIndexTabEntry))

    def LoadDataUnzip(self, p: Any) -> None:
        block = decompress(self.entries.popleft(), bytes(p.src.cells))
        p.dst.cells[p.dst.start : p.dst.start + len(block)] = block

    def LoadImageToLocal(self, p: Any) -> None:
        config = self.set["SetAippFunctions"]
        planes = [it.cells[it.start :] for it in (config.src0, getattr(config, "src1", config.src0))]
        for at, bits in enumerate(cube_elements.image(p, config, *planes)):
            p.dst.put(at, bits)

    def LoadDataWithSparse(self, p: Any) -> None:
        p.dst.copy(0, p.src, 512 * p.startIndex, 512 * p.repeatTimes)
        for at in range(512 * p.repeatTimes):
            self.sparse_indices[p.dst.start + at] = p.idx.get(128 * p.startIndex + at // 4) >> at % 4 * 2 & 3

    def _multiply(self, dst: _View, a: Array, b: Array, start: Array | None) -> None:
        m, n = np.ogrid[: len(a), : b.shape[1]]
        at = _nz(m, n, _up(len(a), 16))
        start = dst.numbers(at) if start is None else np.broadcast_to(start, at.shape)
        if dst.dtype.is_float:
            terms = np.concatenate([start[None], a.T[:, :, None] * b[:, None, :]])
            dst.set_numbers(at, self.summation(terms, dst.dtype))
        else:
            limits = np.iinfo(dst.dtype.numpy)
            dst.set_numbers(at, np.clip(start + a @ b, limits.min, limits.max))

    def _start(self, p: Any) -> Array | None:
        if p.cmatrixInitVal and not p.isBias:
            return np.zeros(1)
        return p.bias.numbers(np.arange(p.n)) if p.form == "bias" else None

    def Mmad(self, p: Any) -> None:
        (m, k), c0 = np.ogrid[: p.m, : p.k], p.fm.c0
        k1 = 2 * _up(p.k, 16) if p.kDirectionAlign else _up(p.k, c0)
        a = p.fm.numbers(k if p.m == 1 else _zz(m, k, k1, c0))
        b = p.filter.numbers(_zn(k.T, np.arange(p.n), _up(p.n, 16), c0))
        mode, ties = self.set["SetHF32Mode"], self.set["SetHF32TransMode"]
        if mode and (mode.hf32Mode or mode.mode == "ENABLE"):
            toward_zero = bool(ties and (ties.hf32TransMode or ties.mode == "NEAREST_ZERO"))
            a, b = (np.vectorize(cube_elements.hf32)(it, toward_zero) for it in (a, b))
        self._multiply(p.dst, a, b, self._start(p))

    def MmadWithSparse(self, p: Any) -> None:
        (m, k), b = np.ogrid[: p.m, : p.k], np.zeros((p.k, p.n))
        for row, n in product(range(p.k // 2), range(p.n)):
            at = _zn(row, n, _up(p.n, 16), 32)
            b[row // 2 * 4 + row % 2 + self.sparse_indices[p.filter.start + at], n] += (p.filter.get(at) ^ 128) - 128
        self._multiply(p.dst, p.fm.numbers(_zz(m, k, _up(p.k, 32), 32)), b, self._start(p))

    def Gemm(self, p: Any) -> None:
        (m, k), c0 = np.ogrid[: p.m, : p.k], p.src0.c0
        a, b = p.src0.numbers(_nz(m, k, _up(p.m, 16), c0)), p.src1.numbers(_zn(k.T, np.arange(p.n), _up(p.n, 16), c0))
        self._multiply(p.dst, a, b, None if p.initValue else np.zeros(1))

    def Conv2D(self, p: Any) -> None:
        c0, (left, right, top, bottom) = p.featureMap.c0, p.padList
        image, weights = (
            view.numbers(np.arange(np.prod(shape)).reshape(shape))
            for view, shape in (
                (p.featureMap, (p.cin // c0, *p.imgShape, c0)),
                (p.weight, (p.cin // c0, *p.kernelShape, p.cout, c0)),
            )
        )
        reach = [dilation * (size - 1) + 1 for dilation, size in zip(p.dilation, p.kernelShape, strict=True)]
        padded = np.pad(image, ((0, 0), (top, bottom), (left, right), (0, 0)))
        windows = np.lib.stride_tricks.sliding_window_view(padded, reach, (1, 2))
        windows = windows[:, :: p.stride[0], :: p.stride[1], :, :: p.dilation[0], :: p.dilation[1]]
        a, b = np.einsum("chwxij->hwcijx", windows), np.einsum("cijnx->cijxn", weights)
        self._multiply(p.dst, a.reshape(-1, p.kNum), b.reshape(p.kNum, -1), None if p.initY else np.zeros(1))

    def DataCopyL0C(self, p: Any) -> None:
        p.config, p.reluEn, p.isChannelSplit = "CFG_ROW_MAJOR" if p.nz2ndEn else "CFG_NZ", p.reluPre, p.channelSplit
        p.deqScalar = getattr(self.set["SetFixpipePreQuantFlag"], "config", 0)
        p.cbufWorkspace = getattr(self.set["SetFixPipeConfig"], "preData", None)
        for name, default in (("ndNum", 1), ("srcNdStride", 0), ("dstNdStride", 0)):
            setattr(p, name, getattr(self.set["SetFixpipeNz2ndFlag"], name, default))
        self.Fixpipe(p)

    def Fixpipe(self, p: Any) -> None:
        strip = 8 if p.isChannelSplit else 32 if p.dst.dtype.bits == 8 else 16
        for i, j, c in product(range(p.ndNum), range(p.mSize), range(p.nSize)):
            bits = p.src.get(i * p.srcNdStride * 256 + (c // 16 * p.srcStride + j) * 16 + c % 16)
            word = p.cbufWorkspace.get(c) if p.quantPre.startswith("V") else p.deqScalar
            bits = cube_elements.fixpipe(bits, p.src.dtype, p.dst.dtype, word, relu=p.reluEn)
            if p.config == "CFG_ROW_MAJOR":
                self._store(p.dst, i * p.dstNdStride + j * p.dstStride + c, bits)
            else:
                width = 16 if strip == 32 and c >= p.nSize - p.nSize % 32 else strip
                self._store(p.dst, c // strip * p.dstStride * p.dst.c0 + j * width + c % strip, bits)

    def DataCopyEnhanced(self, p: Any) -> None:
        rows = 16 if p.blockMode == "BLOCK_MODE_MATRIX" else 1
        pitch = 32 if p.dst.dtype.bits == 8 and p.sidStoreMode < 2 else 16
        words = _View(self.local["UB"], p.deqTensorAddr, get_dtype("uint16_t" if p.deqScale == "VDEQ" else "uint64_t"))
        for burst, fractal, r, c in product(range(p.blockCount), range(p.blockLen), range(rows), range(16)):
            bits = p.src.get((burst * (p.blockLen + p.srcStride) + fractal) * 256 + 16 * r + c)
            word = words.get(16 * burst + c) if p.deqScale.startswith("V") else p.deqValue
            bits = cube_elements.to_ub(
                bits, p.src.dtype, p.dst.dtype, p.deqScale.removeprefix("V"), word, relu=p.isRelu
            )
            first = burst * (p.blockLen * rows * pitch + p.dstStride * p.dst.c0) + 16 * (p.sidStoreMode == 1)
            p.dst.put(first + (fractal * rows + r) * pitch + c, bits)
