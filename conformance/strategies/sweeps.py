"""Long cases of an elementwise API in its count form, where the values are all that matters."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from conformance.strategies.choices import Chooser, Script, Simplest
from conformance.strategies.draft import Aims, Draft
from conformance.strategies.families import build
from conformance.strategies.kernel import GUARD_BYTES, HALF, Kernel
from conformance.strategies.template import Template
from conformance.strategies.variants import Variant, variants
from reference_model import Case
from reference_model.cube.layouts import round_up
from reference_model.numerics import formats
from reference_model.numerics.formats import Array
from reference_model.numerics.literals import to_scalar
from specs import get_api

LONGEST = 8192  # lanes that fit in UB with any types
_DEQ_SCALE = 2.0**-14  # brings the integers that float must round into the range of half


def is_plain(variant: Variant) -> bool:
    return (
        variant.api.executor == "vector"
        and variant.form_name == "count"
        and variant.lane_type("dst") == variant.dtype("dst")
    )


def count_step(variant: Variant) -> int:
    """What the API's rules want every count to be a multiple of."""
    call = Draft(Kernel(Simplest(), variant.target, "vector"), variant, Aims({"count": 0}))
    return call.allowed("count").multiple


def counting(count: int) -> Script:
    """What makes `drawn_call` choose this count."""
    return {(LONGEST, 0): count - 1}


def drawn_call(choose: Chooser, variant: Variant) -> Template:
    count = round_up(choose.between(1, LONGEST), count_step(variant))
    return build(choose, variant, Aims({"count": count, "sharing": "apart"}))


def exhaustive_parts(api: str, target: str) -> list[tuple[int, int]]:
    """For an API with one operand of at most 16 bits: the numbers of variants, each with the first input of a case."""
    spec = get_api(api)
    alone = set(spec.operands) - {"sharedTmpBuffer"} == {"dst", "src"} and "scalarValue" not in spec.parameters
    if not alone or spec.accuracy == "bit-copy":
        return []
    return [
        (number, first)
        for number, it in enumerate(variants(api, target))
        if (is_plain(it) or (spec.executor, it.form_name) == ("function", "own-space")) and it.source.bits <= 16
        for first in range(0, 1 << it.source.bits, LONGEST)
    ]


def exhaustive_case(variant: Variant, first: int) -> Case:
    return sweep(variant, [np.arange(first, min(first + LONGEST, 1 << variant.source.bits))], "exhaustive")


def long_call(variant: Variant, count: int, **values: object) -> Template:
    """A scalar operand is the width of the type, which is the longest shift."""
    if "scalarValue" in variant.api.parameters:
        values["scalarValue"] = to_scalar(variant.dtype("dst").bits, variant.source)
    return build(Simplest(), variant, Aims({"count": count, "scale": to_scalar(_DEQ_SCALE, HALF), **values}))


def sweep(variant: Variant, columns: Sequence[Array], recipe: str) -> Case:
    """`columns` has the bit patterns of each operand that the API reads."""
    template = long_call(variant, columns[0].size)
    case, buffers = template.with_data("everyday", 0), []
    for buffer in case.buffers:
        if fill := template.fills.get(buffer.name):
            dtype = fill.operands.dtype
            given = formats.pack(formats.from_bits(columns[fill.column], dtype), dtype).tobytes()
            buffer = replace(buffer, data=buffer.data[:GUARD_BYTES] + given + buffer.data[GUARD_BYTES + len(given) :])
        buffers.append(buffer)
    return replace(case, buffers=tuple(buffers), recipe=recipe)
