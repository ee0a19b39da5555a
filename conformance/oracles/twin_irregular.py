"""The twin's irregular APIs, each as a plain loop over elements."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from typing import Any

from conformance.oracles.elements import WIDE, Number, Open, Setting, decode, encode, fit, round_to
from conformance.oracles.twin_vector import VectorTwin, View, result_of
from reference_model.record import Call, Scalar
from specs import get_api, get_dtype

Args = dict[str, Any]
_BYTE, _FLOAT = get_dtype("uint8_t"), get_dtype("float")


def _bytes(view: View) -> View:
    return replace(view, dtype=_BYTE)


def _number(view: View, index: int) -> Number:
    bits = view.get(index)
    assert isinstance(bits, int), "the twin reduces and compares known values only"
    return decode(bits, view.dtype)


def _bit(view: View, index: int) -> bool:
    return bool(_number(_bytes(view), index // 8) >> index % 8 & 1)


def _place(args: Args, strides: tuple[str, str], view: View, repeat: int, lane: int, bits: int = 0) -> int:
    """The manual's address formula. Where a call has no strides, its operands are packed."""
    per_block = 256 // (bits or view.dtype.bits)
    block, step = (args.get(name, packed) for name, packed in zip(strides, (1, 8), strict=True))
    return int((repeat * step + lane // per_block * block) * per_block + lane % per_block)


class IrregularTwin:
    def __init__(self, vector: VectorTwin, ub: View) -> None:
        self._vector, self._ub = vector, ub
        self._pad: int | None = None
        self._register: list[int] = []

    def execute(self, call: Call, args: Args) -> None:
        self._api = api = get_api(call.api)
        args = {name: it for name, it in args.items() if name in api.arguments(call.overload)}
        self._args = args | {"isSetMask": args.get("isSetMask", True)}
        self._call = call
        next(method for prefix, method in _METHODS.items() if prefix in api.name)(self, self._args)

    def _at(self, name: str, repeat: int, lane: int, bits: int = 0) -> int:
        operand = self._api.operands[name]
        return _place(self._args, (operand.block_stride, operand.repeat_stride), self._args[name], repeat, lane, bits)

    def _lanes(self, view: View) -> list[list[int]]:
        return self._vector.lanes(self._call, {"repeatTime": 1} | self._args, 2048 // view.dtype.bits)

    def _each_lane(self, view: View) -> Iterator[tuple[int, int]]:
        return ((repeat, lane) for repeat, lanes in enumerate(self._lanes(view)) for lane in lanes)

    def _setting(self, view: View) -> Setting:
        return Setting(view.dtype, view.dtype, saturate_floats=self._vector.switches["FLOAT"])

    def compare(self, args: Args) -> None:
        names = [it for it in ("src", "src0", "src1") if it in args]
        first, mode = args[names[0]], args["cmpMode"]
        width = 2048 // first.dtype.bits
        repeats = 1 if "dst" not in args else args["count"] // width if "count" in args else args["repeatTime"]
        enabled, bits = range(width) if "dst" in args else self._lanes(first)[0], []
        for repeat, lane in product(range(repeats), range(width if "dst" in args else 128)):
            if lane in enabled:
                a, *others = (_number(args[it], self._at(it, repeat, lane)) for it in names)
                b = others[0] if others else decode(args["scalarValue"].bits, first.dtype)
                bits.append(
                    a == a
                    and b == b
                    and {"LT": a < b, "GT": a > b, "EQ": a == b, "LE": a <= b, "GE": a >= b, "NE": a != b}[mode]
                )
            else:
                bits.append(False)
        packed = [sum(bit << at for at, bit in enumerate(bits[start : start + 8])) for start in range(0, len(bits), 8)]
        if "dst" in args:
            for at, byte in enumerate(packed):
                _bytes(args["dst"]).put(at, byte)
        else:
            self._register = packed

    def get_register(self, args: Args) -> None:
        for at, byte in enumerate(self._register):
            _bytes(args["dst"]).put(at, byte)

    def select(self, args: Args) -> None:
        advance = 2048 // args["dst"].dtype.bits * (args["selMode"] != "VSEL_CMPMASK_SPR")
        for repeat, lane in self._each_lane(args["dst"]):
            name = "src0" if _bit(args["selMask"], repeat * advance + lane) else "src1"
            value = args[name].get(self._at(name, repeat, lane)) if name in args else args["scalarValue"].bits
            args["dst"].put(self._at("dst", repeat, lane), value)

    def _tree(self, terms: list[Number | None]) -> Number | None:
        if len(terms) == 1:
            return terms[0]
        half = 1 << (len(terms) - 1).bit_length() - 1
        found = [it for it in (self._tree(terms[:half]), self._tree(terms[half:])) if it is not None]
        view = self._args["dst"]
        return (
            fit(WIDE.add(*found) if len(found) == 2 else found[0], view.dtype, self._setting(view)) if found else None
        )

    def _reduce(self, terms: list[Number | None]) -> tuple[Number, int]:
        """The result, and for an extreme the first place that has it."""
        operation, view = self._args.get("reduceType") or self._api.name[-3:].upper(), self._args["dst"]
        if operation == "SUM":
            return self._tree(terms), 0
        given = [(it, at) for at, it in enumerate(terms) if it is not None]
        choose = max if operation == "MAX" else min
        nans = [it for it in given if it[0] != it[0]]
        best, at = nans[0] if nans else choose(given, key=lambda it: (it[0], math.copysign(1, it[0])))
        return fit(best, view.dtype, self._setting(view)), at if nans else next(at for it, at in given if it == best)

    def _rows(self) -> list[list[Number | None]]:
        src = self._args["src"]
        return [
            [
                _number(src, self._at("src", repeat, it)) if it in enabled else None
                for it in range(2048 // src.dtype.bits)
            ]
            for repeat, enabled in enumerate(map(set, self._lanes(src)))
        ]

    def reduce_groups(self, args: Args) -> None:
        dst, name = args["dst"], self._api.name
        width = 2048 // dst.dtype.bits
        size = 2 if "Pair" in name else width // 8 if "Block" in name else width
        order = "ORDER_ONLY_VALUE" if args.get("reduceType") == "SUM" else args.get("order", "ORDER_ONLY_VALUE")
        for repeat, row in enumerate(self._rows()):
            for group in (it for it in range(width // size) if any(x is not None for x in row[it * size :][:size])):
                value, index = self._reduce(row[group * size :][:size])
                at, bits = repeat * args["dstRepStride"] * (width // size) + group, encode(value, dst.dtype)
                if order == "ORDER_ONLY_VALUE":
                    dst.put(at, bits)
                elif order == "ORDER_ONLY_INDEX":
                    replace(dst, dtype=get_dtype("uint32_t")).put(at, index)
                else:
                    dst.put(2 * at + (order == "ORDER_INDEX_VALUE"), bits)
                    dst.put(2 * at + (order == "ORDER_VALUE_INDEX"), index)

    def reduce_all(self, args: Args) -> None:
        dst, parts = args["dst"], [self._reduce(row) for row in self._rows()]
        value, repeat = self._reduce([it for it, _ in parts])
        if self._api.name == "ReduceSum" and "count" in args and self._vector.target.name == "a2":
            value = parts[0][0]
            for part, _ in parts[1:]:
                value = self._tree([value, part])
        dst.put(0, encode(value, dst.dtype))
        if args.get("calIndex"):
            dst.put(1, self._at("src", repeat, parts[repeat][1]) % (1 << dst.dtype.bits))

    def progression(self, args: Args) -> None:
        dst = args["dst"]
        first, step = (
            decode(args["firstValue"].bits, dst.dtype),
            decode(args["diffValue"].bits, dst.dtype) if "diffValue" in args else 1,
        )
        per_block = 256 // dst.dtype.bits
        if "diffValue" in args and args["count"] > per_block:
            self._args["count"] += -args["count"] % per_block
            dst = replace(dst, size=dst.size + 32)

        def value(number: int) -> Number:
            if number < (8 * per_block if "maskWords" in args else per_block):
                return fit(first + step * number, dst.dtype, self._setting(dst))
            back = 8 * per_block if number >= 8 * per_block else per_block
            return fit(
                value(number - back) + fit(step * back + first * 0, dst.dtype, self._setting(dst)),
                dst.dtype,
                self._setting(dst),
            )

        for repeat, lane in self._each_lane(dst):
            dst.put(self._at("dst", repeat, lane), encode(value(repeat * 8 * per_block + lane), dst.dtype))

    def dequantise(self, args: Args) -> None:
        dst, src, word = args["dst"], args["src"], self._vector.word
        setting = replace(self._setting(dst), src=src.dtype)
        for repeat, lane in self._each_lane(src):
            bits = src.get(self._at("src", repeat, lane))
            if dst.dtype.is_float:
                at = repeat * 64 + lane if "count" in args else self._at("dst", repeat, lane)
                dst.put(at, result_of("Cast", setting, [(bits, src.dtype), (self._vector.scale.bits, dst.dtype)]))
                continue
            scale = decode(word["floatScale"].bits >> 13 << 13, _FLOAT)
            whole = round(float(round_to(WIDE.mul(decode(bits, src.dtype), scale), _FLOAT)))
            lowest = -128 if word["signMode"] else 0
            block, within = divmod(self._at("dst", repeat, lane, 16), 16)
            total = min(max(whole, -256), 255) + word["offset"]
            dst.put(32 * block + 16 * args["halfBlock"] + within, min(max(total, lowest), lowest + 255) % 256)

    def set_pad(self, args: Args) -> None:
        self._pad = args["padValue"].bits

    def copy_padded(self, args: Args) -> None:
        dst, src, length, size = args["dst"], args["src"], args["blockLen"], args["dst"].dtype.bits // 8
        there, here = dst.start, src.start
        for _ in range(args["blockCount"]):
            data = src.cells[here : here + length]
            if "isPad" in args:
                given = args["paddingValue"]
                bits = (given.bits if isinstance(given, Scalar) else given) if args["isPad"] else self._pad
                filler = [Open.UNDEFINED] * size if bits is None else list(bits.to_bytes(size, "little"))
                if not args["leftPadding"] + args["rightPadding"]:
                    filler = data[:size] if size < 8 else [Open.UNDEFINED] * size
                data = filler * args["leftPadding"] + data + filler * args["rightPadding"]
                data += filler * (-len(data) % 32 // size)
                here, after = here + length + args["srcStride"], 32 * args["dstStride"]
            else:
                here, after = here + length + -length % 32 + 32 * args["srcStride"], args["dstStride"]
            dst.cells[there : there + len(data)] = data
            there += len(data) + after

    def fill(self, args: Args) -> None:
        for at in range(args["size"]):
            args["dst"].put(at, args["value"].bits)

    def gather(self, args: Args) -> None:
        dst, src = args["dst"], args["src"]
        for repeat, lane in self._each_lane(dst):
            offset = args["srcBaseAddr"] + _number(args["srcOffset"], repeat * 2048 // dst.dtype.bits + lane)
            dst.put(self._at("dst", repeat, lane), src.get(offset * 8 // dst.dtype.bits))

    def to_blocks(self, args: Args) -> None:
        dst, src, per_block = args["dst"], args["src"], 256 // args["dst"].dtype.bits
        for repeat, block, lane in product(range(args["repeatTime"]), range(8), range(per_block)):
            at = 8 * repeat + block
            if "srcOffset" in args:
                at = _number(args["srcOffset"], at) // 32 * per_block + lane
            dst.put(self._at("dst", repeat, block * per_block + lane), src.get(at))

    def gather_by_mask(self, args: Args) -> None:
        pattern, width = args["src1Pattern"], 2048 // args["dst"].dtype.bits
        lanes = list(product(range(args["repeatTimes"]), range(args["mask"] if args["reduceMode"] else width)))
        if args["reduceMode"] and self._vector.target.name == "310p":
            lanes = [divmod(at, width) for at in range(args["mask"])]
        fixed = ["", "1010", "0101", "1000", "0100", "0010", "0001", "1111"]
        kept = [
            args["src0"].get(self._at("src0", repeat, lane))
            for repeat, lane in lanes
            if (
                fixed[pattern][lane % 4] == "1"
                if isinstance(pattern, int)
                else _bit(pattern, 256 * repeat * args["src1RepeatStride"] + lane)
            )
        ]
        for at, value in enumerate(kept):
            args["dst"].put(at, value)

    def transpose(self, args: Args) -> None:
        kind, batch, rows, columns = args.get("transposeType", "TRANSPOSE_ND2ND_B16"), 1, 16, 16
        if kind != "TRANSPOSE_ND2ND_B16":
            batch, rows, columns = args["nSize"], args["cSize"], args["hSize"] * args["wSize"]
            rows, columns = (columns, rows) if kind == "TRANSPOSE_NHWC2NCHW" else (rows, columns)
        places = product(range(batch), range(columns), range(rows))
        for at, value in enumerate([args["src"].get((n * rows + row) * columns + column) for n, column, row in places]):
            args["dst"].put(at, value)

    def to_5hd(self, args: Args) -> None:
        ub = replace(self._ub, dtype=get_dtype(args["T"]))
        size = ub.dtype.bits // 8
        for repeat in range(args["repeatTimes"]) if args["repeatTimes"] > 1 else [1]:
            to, origin = (
                [
                    (it + 32 * repeat * args[f"{side}RepStride"] + 16 * (size == 1 and args[f"{side}HighHalf"])) // size
                    for it in args[f"{side}List"]
                ]
                for side in ("dst", "src")
            )
            for element, block in product(range(8 if size == 4 else 16), range(16)):
                there = to[2 * element + block // 8] + block % 8 if size == 4 else to[element] + block
                ub.put(there, ub.get(origin[block] + element))


# By a part of the API's name. The first that fits is taken.
_METHODS: dict[str, Callable[[IrregularTwin, Args], None]] = {
    "Compare": IrregularTwin.compare,
    "GetCmpMask": IrregularTwin.get_register,
    "Select": IrregularTwin.select,
    **dict.fromkeys(("Whole", "Block", "Pair", "ReduceRepeat"), IrregularTwin.reduce_groups),
    "Reduce": IrregularTwin.reduce_all,
    **dict.fromkeys(("CreateVecIndex", "ArithProgression"), IrregularTwin.progression),
    "CastDequant": IrregularTwin.dequantise,
    "SetPadValue": IrregularTwin.set_pad,
    "DataCopyPad": IrregularTwin.copy_padded,
    "Init": IrregularTwin.fill,
    "GatherMask": IrregularTwin.gather_by_mask,
    **dict.fromkeys(("Gatherb", "Brcb"), IrregularTwin.to_blocks),
    "Gather": IrregularTwin.gather,
    "Transpose": IrregularTwin.transpose,
    "TransDataTo5HD": IrregularTwin.to_5hd,
}
