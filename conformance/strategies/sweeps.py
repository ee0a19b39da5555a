"""Long cases of an elementwise API in its count form, where the values are all that matters."""

from collections.abc import Sequence

from msgspec.structs import replace

from conformance.strategies.choices import Simplest
from conformance.strategies.staging import GUARD_BYTES
from conformance.strategies.template import Template
from conformance.strategies.variants import Variant
from conformance.strategies.vector_plan import VectorPlan, assemble
from reference_model import Case
from reference_model.numerics import formats
from reference_model.numerics.formats import Array
from reference_model.numerics.literals import to_scalar
from reference_model.record import Call
from specs import get_dtype

_DEQ_SCALE = 2.0**-14  # brings the integers that float must round into the range of half


def long_call(variant: Variant, count: int, setup: Sequence[Call] = ()) -> Template:
    """A scalar operand is the width of the type, which is the longest shift."""
    plan, dtype = VectorPlan(variant, extent=count, setup=list(setup)), variant.dtype("dst")
    if "scalarValue" in variant.api.parameters:
        plan.scalar = to_scalar(dtype.bits, dtype)
    if variant.signature and variant.signature.deq_scale:
        plan.setup.append(Call("SetDeqScale", "half", {"scale": to_scalar(_DEQ_SCALE, get_dtype("half"))}))
    return assemble(Simplest(), plan)


def sweep(variant: Variant, columns: Sequence[Array], recipe: str) -> Case:
    """`columns` has the bit patterns of each operand that the API reads."""
    template = long_call(variant, columns[0].size)
    case, buffers = template.with_data("everyday", 0), []
    for buffer in case.buffers:
        if fill := template.fills.get(buffer.name):
            dtype = template.operands.dtype
            given = formats.pack(formats.from_bits(columns[fill.column], dtype), dtype).tobytes()
            buffer = replace(buffer, data=buffer.data[:GUARD_BYTES] + given + buffer.data[GUARD_BYTES + len(given) :])
        buffers.append(buffer)
    return replace(case, buffers=tuple(buffers), recipe=recipe)
