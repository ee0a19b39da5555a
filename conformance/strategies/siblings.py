"""Calls that are nearly alike, of which the later must undo all that the earlier has left in a register."""

from collections.abc import Sequence

from msgspec.structs import replace

from conformance.strategies.choices import Chooser
from conformance.strategies.kernel import call
from conformance.strategies.variants import Variant, variants
from reference_model.record import Call, Scalar
from specs import get_api, get_dtype
from specs.schema import Parameter

_WORD = (1 << 64) - 1
# Each sets all the bits that it may.
_FULLEST = (
    call("SetVectorMask", "words", maskHigh=_WORD, maskLow=_WORD, T="half"),
    call("SetDeqScale", "word", floatScale=Scalar("float", 0xFF7FFFFF), offset=-1, signMode=True),
    call("SetLoadDataRepeat", repeatStride=0xFFFF, repeatTime=0xFF, repeatMode=1),
    call("SetLoadDataBoundary", boundaryValue=0xFFFFFFE0),
)


def _unlike(choose: Chooser, own: Call, sibling: str, target: str) -> Call:
    if "T" in (parameters := get_api(sibling).parameters) and get_api(sibling).slots:
        types = [it.slot() for it in variants(sibling, target)]
        dtype = choose.pick([it for it in types if it.name != own.args.get("T")] or types)
        ones = Scalar(dtype.name, (1 << dtype.bits) - 1)
        return call(sibling, T=dtype.name, **{name: ones for name, it in parameters.items() if it.type == "T"})
    return next((it for it in _FULLEST if it.api == sibling), call(sibling))


def after_sibling(choose: Chooser, calls: Sequence[Call], variant: Variant, sibling: str) -> list[Call]:
    """The calls, with the sibling before the first call of the API."""
    at = next(at for at, it in enumerate(calls) if it.api == variant.api.name)
    before = [_unlike(choose, own := calls[at], sibling, variant.target.name)]
    if sibling == own.api and (other := varied(own)) != own:  # a value that nothing has used must be replaced too
        before.append(other)
    return [*calls[:at], *before, *calls[at:]]


def can_vary(parameter: Parameter) -> bool:
    """An element, or a word that holds a float scale."""
    return parameter.type in ("T", "U", "half", "float") or parameter.holds_scale


def varied(record: Call) -> Call:
    """With a bit of each scalar flipped: the first of a float's fraction, or the last of an integer.

    A tiling stays as the host made it.
    """
    args, api = dict(record.args), get_api(record.api)
    for name, it in (it for it in record.args.items() if it[0] not in api.tiling_fields):
        if isinstance(it, Scalar):
            args[name] = replace(it, bits=it.bits ^ 1 << max(get_dtype(it.dtype).precision - 2, 0))
        elif isinstance(it, int) and it and can_vary(api.parameters[name]):
            args[name] = it ^ 1 << get_dtype("float").precision - 2
    return replace(record, args=args)
