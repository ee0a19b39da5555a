"""Draws the lanes of a vector call as its form gives them, its strides, and the overlaps that the rules allow."""

from functools import cache, partial

from conformance.strategies.choices import Chooser
from conformance.strategies.draft import Draft
from conformance.strategies.kernel import call
from conformance.strategies.recipes import random_words
from conformance.strategies.variants import Variant
from reference_model.cube.layouts import round_up
from reference_model.execution.binding import Place
from reference_model.execution.footprints import BLOCKS_PER_REPEAT, REPEAT_BYTES, Strides, packed_strides
from reference_model.instructions.lanes import counted_lanes
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.record import Call
from specs.schema import DType

# Counts at which code changes its path, or which people choose.
LANDMARKS = (*sorted({(1 << power) + step for power in range(4, 13) for step in (-1, 0, 1)}), 1, 100, 1000, 2000, 8192)
_FAR_STRIDES = (15, 16, 31, 32, 64, 127, 128, 255, 256, 257, 4095, 65535)
_LONG_REPEAT = 4095  # lanes, where each repeat has the count
_WORD = (1 << 64) - 1


@cache
def widest(variant: Variant) -> DType:
    """The type that says how many lanes a repeat has."""
    operands = variant.api.operands
    names = [name for name, it in operands.items() if it.repeat_stride] or operands
    return max(map(variant.lane_type, names), key=lambda it: it.bits)


@cache
def lane_step(variant: Variant) -> int:
    """Lanes that must be enabled together, as they share a byte."""
    return 2 if any(variant.lane_type(it).bits == 4 for it in variant.api.operands) else 1


def set_vector_mask(dtype: DType, mode: str, number: int, *, by_words: bool = False) -> Call:
    if by_words:
        return call(
            "SetVectorMask", "words", maskHigh=number >> 64, maskLow=number & _WORD, T=dtype.name, maskMode=mode
        )
    return call("SetVectorMask", "len", len=number, T=dtype.name, maskMode=mode)


def draw_lanes(draft: Draft, most_repeats: int = 255, least_mask: int = 1) -> None:
    """Where no argument has the lanes, as with a mask in the register, the value "lanes" has them."""
    if not (form := draft.form).lanes and not any(it.repeat_stride for it in draft.api.operands.values()):
        return
    choose, dtype, step = draft.choose, widest(draft.variant), lane_step(draft.variant)
    width, counts_all = dtype.elements_in(REPEAT_BYTES), form.lanes == "count" and not form.per_repeat
    if form.lanes == "bits":
        lanes = _draw_bits(choose, width // step, step)
    elif form.lanes == "count":
        lanes = round_up(_draw_count(choose, width, 3 if form.per_repeat else most_repeats), step)
    else:
        beyond = draft.loose["mask"] = draft.api.executor == "vector"  # the device ignores the excess
        edge = _near_multiple(choose, width // BLOCKS_PER_REPEAT, BLOCKS_PER_REPEAT - 1)
        ranges = {(least_mask, width): 6, (width, width): 3, (edge, edge): 3, (width + 1, 255): int(beyond)}
        lanes = round_up(max(choose.between(*choose.weighted(ranges)), least_mask), step)
    if form.per_repeat and draft.aims.values.get("lanes", 0) > _LONG_REPEAT:
        draft.insist(repeatTime=1)
    elif counts_all:
        draft.set(repeatTime=choose.pick((1, 1, 1, 2, 255)) if form.counter else 1)  # counter mode ignores all but 0
    elif "repeatTime" in draft.names:
        draft.draw(
            "repeatTime", {(1, 4): 40, (5, 12): 18, (13, min(70, most_repeats)): 4, (most_repeats - 5, most_repeats): 1}
        )
    key = "lanes" if form.register or form.counter or form.lanes == "bits" else "count" if counts_all else "mask"
    draft.set(**{key: lanes})
    if form.lanes == "count":
        draft.elastic.append(key)
        draft.ties.append(lambda: draft.set(**{key: round_up(draft.values[key], step)}))
    if key == "lanes":
        _give_lanes(draft, dtype)
    _draw_strides(draft, dtype)


def _give_lanes(draft: Draft, dtype: DType) -> None:
    form, values = draft.form, draft.values
    if form.counter:
        # On the device it shares a register with the other modes, so either may come first.
        draft.before.insert(len(draft.before) * draft.choose.below(2), call("SetMaskCount"))
        draft.after.append(call("SetMaskNorm"))
    if not form.register:
        draft.ties.append(lambda: draft.set(maskWords=(draft.values["lanes"] & _WORD, draft.values["lanes"] >> 64)))
        return
    draft.set(isSetMask=False, count=1, mask=0)  # the manual's placeholders
    by_words = values.get("by_words", form.lanes == "bits" or (form.counter and draft.choose.one_in(2)))
    mode = "COUNTER" if form.counter else "NORMAL"
    draft.before.append(lambda: set_vector_mask(dtype, mode, draft.values["lanes"], by_words=by_words))
    draft.after.append(call("ResetMask"))


def _near_multiple(choose: Chooser, unit: int, most: int) -> int:
    return unit * choose.between(1, most) + choose.pick((0, 1, -1))


def _draw_count(choose: Chooser, width: int, most_repeats: int) -> int:
    style = choose.weighted({"repeat": 12, "few": 22, "block": 10, "edge": 12, "many": 7, "most": 1, "landmark": 8})
    if style == "landmark":
        return min(choose.pick(LANDMARKS), width * most_repeats)
    if style == "block":
        return _near_multiple(choose, width // BLOCKS_PER_REPEAT, 3 * BLOCKS_PER_REPEAT)
    if style == "edge":
        return _near_multiple(choose, width, min(most_repeats, 16))
    if style == "most" and most_repeats >= 255:
        return choose.between(254 * width, 258 * width)  # past the 8-bit repeat counter
    return choose.between(1, width * min(most_repeats, {"repeat": 1, "few": 8}.get(style, 40)))


def _draw_bits(choose: Chooser, width: int, step: int) -> int:
    everything = (1 << width) - 1
    style = choose.weighted({"one": 2, "random": 6, "run": 3, "all but one": 2, "alternate": 1, "all": 1})
    if style == "random":
        bits = int.from_bytes(random_words(choose.below(1 << 32), 1, 2).tobytes(), "little") & everything or 1
    elif style == "run":
        first = choose.below(width)
        bits = (1 << choose.between(first + 1, width)) - (1 << first)
    elif style == "alternate":
        bits = everything // 3 << choose.below(2)
    else:
        one = 0 if style == "all" else 1 << choose.below(width)
        bits = one if style == "one" else everything ^ one
    return bits if step == 1 else sum(3 << 2 * lane for lane in range(width) if bits >> lane & 1)


def _span(draft: Draft, name: str, block_stride: int) -> int:
    """Blocks from the first of a repeat to its last."""
    lanes = draft.values["lanes"] if draft.form.per_repeat else widest(draft.variant).elements_in(REPEAT_BYTES)
    return (-(-draft.variant.lane_type(name).size_of(max(lanes, 1)) // BLOCK_BYTES) - 1) * block_stride + 1


def _draw_strides(draft: Draft, dtype: DType) -> None:
    choose, declared = draft.choose, draft.api.operands
    strided = [name for name in draft.operands if declared[name].repeat_stride in draft.names]
    style = choose.weighted({"packed": 6 * (not draft.form.per_repeat), "near": 9, "far": 1}) if strided else ""
    # Strides that shrank to make room for a long count would go over the same lanes again and again.
    is_long = draft.form.counter and draft.aims.values.get("lanes", 0) > _LONG_REPEAT * draft.form.per_repeat
    style = "packed" if is_long else style
    far = choose.pick(strided) if style == "far" else ""
    for name in strided:
        operand, is_read = declared[name], declared[name].access == "read"
        block, repeat = 1, packed_strides(draft.variant.lane_type(name), dtype).repeat
        if style != "packed":
            block = choose.pick((1, 1, 2, 3, 0) if is_read else (1, 1, 2, 3)) if operand.block_stride else 1
            repeat = _span(draft, name, block) + choose.pick((0, 0, 1, 5))
        if name == far and operand.block_stride and choose.one_in(2):
            block = choose.pick(_FAR_STRIDES)
        elif name == far:
            kept_bits = draft.api.parameters[operand.repeat_stride].kept_bits.get(draft.target.name, 16)
            repeat = min(max(choose.pick(_FAR_STRIDES), repeat), (1 << kept_bits) - 1)
        elif style != "packed" and choose.one_in(3 if is_read else 5):
            repeat = choose.below(repeat)  # repeats that interleave, reread or rewrite
        draft.set(**{operand.block_stride: block, operand.repeat_stride: repeat})
        draft.elastic += [
            it for it in (operand.block_stride, operand.repeat_stride) if it in draft.names and not is_long
        ]
        # Only where each lane is worked out alone is it known which of two writes stays.
        if operand.access == "update" or (operand.access == "write" and draft.api.executor != "vector"):
            draft.ties.append(partial(_keep_repeats_apart, draft, name))
    if draft.form.counter and not draft.form.per_repeat:
        draft.ties.append(partial(_size_by_own_repeats, draft, strided))


def _keep_repeats_apart(draft: Draft, name: str) -> None:
    operand, values = draft.api.operands[name], draft.values
    if draft.aims.values.get("repeatTime") == 1:
        return
    if draft.aims_at(operand.repeat_stride) and 0 < (step := values[operand.repeat_stride]) < BLOCKS_PER_REPEAT:
        draft.set(**{operand.block_stride: step * max(values.get("repeatTime", 0), 2)})  # the repeats interleave
    elif values[operand.repeat_stride] < _span(draft, name, block := values[operand.block_stride]):
        draft.set(**{operand.block_stride: min(block, 3), operand.repeat_stride: _span(draft, name, min(block, 3))})


def _size_by_own_repeats(draft: Draft, names: list[str]) -> None:
    """The vendor's checks take a counter as each tensor's own elements, in its own repeats."""
    for name in names if draft.values["lanes"] else ():
        operand, dtype = draft.api.operands[name], draft.variant.dtype(name)
        if dtype != widest(draft.variant):
            strides = Strides(draft.values[operand.block_stride], draft.values[operand.repeat_stride])
            place = Place(name, "UB", "UB", 0, 0, dtype, 0)
            draft.operands[name].least = counted_lanes(draft.values["lanes"], dtype).of(place, strides).reach


def draw_sharing(draft: Draft) -> None:
    """Every kind of overlap of dst and its sources that the rules allow. The setting "sharing" names one."""
    choose, declared, variant = draft.choose, draft.api.operands, draft.variant
    sources = [name for name in draft.operands if declared[name].access == "read" and declared[name].repeat_stride]
    if (
        not sources
        or draft.has_rule("reserved-scratch")
        or any("src.address" in it.parameters for it in draft.api.cpu_checks)
    ):
        return
    strides = {name: (declared[name].block_stride, declared[name].repeat_stride) for name in ("dst", *sources)}
    src_bits, dst_bits, strided = (
        variant.lane_type(sources[0]).bits,
        variant.lane_type("dst").bits,
        strides["dst"][1] in draft.names,
    )
    weights = {
        "apart": 20,
        "in place": 6 * (src_bits == dst_bits),
        "trailing": int(src_bits == dst_bits and not draft.form.per_repeat),
        "narrowing": 2 * (src_bits > dst_bits),
        "accumulate": 3 * (strided and variant.dtype("dst").name in draft.api.accumulates),
        "one source": 2 * (len(sources) == 2),
    }
    is_aimed = any(it in draft.aims.values for pair in strides.values() for it in pair)
    style = draft.aims.values.get("sharing", "apart" if is_aimed else choose.weighted(weights))
    if style == "tightest":
        style = next((it for it in ("in place", "narrowing") if weights[it]), "apart")
        draft.operands[sources[-1]].home = sources[0] * (len(sources) == 2 and not is_aimed)
        sources = sources[:1]
    source = choose.pick(sources) if style in ("in place", "trailing", "narrowing") else sources[-1]

    def fix(name: str, block: int, repeat: int) -> None:
        draft.ties.append(lambda: draft.set(**dict(zip(strides[name], (block, repeat), strict=True))))

    if style == "one source":
        draft.operands[sources[1]].home = sources[0]
    elif style != "apart":
        draft.operands["dst"].home = source
    if style == "in place" and strided:
        draft.ties.append(partial(_keep_repeats_apart, draft, "dst"))
        pairs = list(zip(strides[source], strides["dst"], strict=True))
        draft.ties.append(lambda: draft.set(**{own: draft.values[other] for own, other in pairs}))
    elif style in ("trailing", "narrowing"):
        for name in ("dst", source):
            fix(name, 1, packed_strides(variant.lane_type(name), widest(variant)).repeat)
        draft.operands[source].lead = (REPEAT_BYTES + choose.below(3) * BLOCK_BYTES) * (style == "trailing")
    elif style == "accumulate":
        fix(source, block := choose.pick((1, 1, 2)), 0)
        fix("dst", block, choose.pick((0, 0, BLOCKS_PER_REPEAT * block)))
