"""The twin's vector unit: one element at a time, with the manual's address formula."""

from dataclasses import dataclass, replace
from typing import Any

from conformance.oracles import composites, elements
from conformance.oracles.elements import Open, Setting
from reference_model.record import Call, Scalar
from specs import get_api, get_dtype
from specs.schema import DType, Target

Cell = int | Open  # one byte

_ALL_LANES = (1 << 128) - 1
_QUIET_NAN = {16: 0x7FC0, 32: 0x7FC00000}


@dataclass(frozen=True)
class View:
    cells: list[Cell]
    start: int
    size: int
    dtype: DType

    def at(self, index: int, count: int = 1) -> slice:
        bits = self.dtype.bits
        first, stop = index * bits >> 3, (index + count) * bits + 7 >> 3
        if first < 0 or stop > self.size:
            raise IndexError(f"element {index + count - 1} lies outside a tensor of {self.size} bytes")
        return slice(self.start + first, self.start + stop)

    def get(self, index: int) -> int | Open:
        cells: list[Any] = self.cells[self.at(index)]
        try:
            bits = int.from_bytes(cells, "little")
        except TypeError:  # some byte is open
            return Open.NAN if self.dtype.is_float and cells.count(Open.NAN) == len(cells) else Open.UNDEFINED
        return bits >> 4 * (index % 2) & 15 if self.dtype.bits == 4 else bits

    def put(self, index: int, value: int | Open) -> None:
        at = self.at(index)
        if isinstance(value, Open):
            self.cells[at] = [value] * self.dtype.size_of(1)
        elif self.dtype.bits != 4:
            self.cells[at] = value.to_bytes(self.dtype.bits // 8, "little")
        elif index % 2 == 0:
            self.cells[at] = [value]  # lanes come in pairs, so the odd one follows
        elif isinstance(low := self.cells[at.start], int):
            self.cells[at] = [low | value << 4]


class VectorTwin:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.mask, self.counter, self.scale = _ALL_LANES, False, Scalar("half", 0)
        self.word: dict[str, Any] = {}
        self.switches = {"FLOAT": target.saturates_half, "INT": False, "CAST": True}

    def set_register(self, name: str, args: dict[str, Any]) -> None:
        if name == "SetDeqScale":
            self.scale, self.word = args.get("scale", self.scale), args
        elif name == "SetSaturationFlag":
            self.switches[args["mode"]] = args["enableSat"]
        elif name in ("SetMaskCount", "SetMaskNorm"):
            self.counter = name == "SetMaskCount"
        elif name == "ResetMask":
            self.mask = _ALL_LANES
        elif "len" in args:
            self.mask = args["len"] if args["maskMode"] == "COUNTER" else (1 << min(args["len"], 128)) - 1
        else:
            self.mask = args["maskHigh"] << 64 | args["maskLow"]

    def lanes(self, call: Call, args: dict[str, Any], width: int) -> list[list[int]]:
        """The enabled lanes of each repeat."""
        if "count" in args and args.get("isSetMask", True):
            count, self.mask, self.counter = args["count"], _ALL_LANES, False
        else:
            if args["isSetMask"]:
                words = args.get("maskWords")
                self.mask = words[0] | words[1] << 64 if words else (1 << min(args["mask"], 128)) - 1
            if not self.counter:
                return [[lane for lane in range(width) if self.mask >> lane & 1]] * int(args["repeatTime"])
            count = self.mask
            if call.api == "Copy":
                return [list(range(count))] * int(args["repeatTime"])
        return [list(range(min(width, count - done))) for done in range(0, count, width)]

    def execute(self, call: Call, args: dict[str, Any]) -> None:
        api = get_api(call.api)
        views: dict[str, View] = {name: args[name] for name in api.operands}
        if api.name in ("And", "Or"):
            views = {name: replace(it, dtype=get_dtype("uint16_t")) for name, it in views.items()}
        width = 2048 // max(it.dtype.bits for it in views.values())

        def index(name: str, repeat: int, lane: int) -> int:
            if "count" in args:
                return repeat * width + lane
            operand, per_block = api.operands[name], 256 // views[name].dtype.bits
            block: int = repeat * args[operand.repeat_stride] + lane // per_block * args[operand.block_stride]
            return block * per_block + lane % per_block

        read = [name for name in views if name != "dst"] + ["dst"] * (api.operands["dst"].access == "update")
        src, dst = views[read[0] if read else "dst"].dtype, views["dst"].dtype
        mode = "roundEn" if args.get("roundEn") else args.get("roundMode", "CAST_RINT")
        setting = Setting(src, dst, mode, *self.switches.values())
        scalar = self.scale if (src.name, dst.name) == ("int32_t", "half") else args.get("scalarValue")
        scalars = [(scalar.bits, get_dtype(scalar.dtype))] if scalar else []
        repeats = self.lanes(call, args, width)
        spills = api.name == "AddDeqRelu" and self.target.name == "a2"
        together = 32 if spills else 1
        for first in range(0, len(repeats), together):
            lanes = [
                (at, lane) for at, enabled in enumerate(repeats[first : first + together], first) for lane in enabled
            ]
            inputs = [[(views[it].get(index(it, *lane)), views[it].dtype) for it in read] + scalars for lane in lanes]
            if spills:
                starts = index("src0", first, 0), 2 * index("src1", first, 0)
                _spill(views, starts, [(at - first) * width + lane for at, lane in lanes], inputs, setting)
            for lane, operands in zip(lanes, inputs, strict=True):
                views["dst"].put(index("dst", *lane), result_of(api.name, setting, operands))


def result_of(api: str, setting: Setting, operands: list[tuple[int | Open, DType]]) -> int | Open:
    if api == "Copy":
        return operands[0][0]
    if any(bits is Open.UNDEFINED for bits, _ in operands):
        return Open.UNDEFINED
    function = composites.FUNCTIONS.get(api, elements.element)
    numbers = ((bits if isinstance(bits, int) else _QUIET_NAN[dtype.bits], dtype) for bits, dtype in operands)
    return function(api, setting, *numbers)


def _spill(
    views: dict[str, View], starts: tuple[int, int], places: list[int], inputs: list[Any], setting: Setting
) -> None:
    """What a2's AddDeqRelu leaves in its sources."""
    scratch = (
        replace(views["src0"], dtype=get_dtype("float")),
        replace(views["src1"], dtype=get_dtype("half")),
    )
    for place, operands in zip(places, inputs, strict=True):
        steps = elements.deq_relu_steps(setting, *(elements.decode(*operand) for operand in operands))
        for view, start, value in zip(scratch, starts, steps, strict=False):
            view.put(start + place, elements.encode(value, view.dtype))
