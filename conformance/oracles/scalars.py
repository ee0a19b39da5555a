"""Single elements, read and written by scalar code."""

from collections.abc import Callable
from functools import partial

import numpy as np

from conformance.oracles.core import Core, Step, Steps, Typed, nothing
from conformance.oracles.elements import UNDEFINED, Setting, decode, lifted
from conformance.oracles.elementwise import FUNCTIONS
from specs import get_dtype


def _get(core: Core, call: Step) -> None:
    core.names[call.get("result")] = Typed(call.src.get(call.index).item(), call.src.dtype)


def _count(core: Core, call: Step, count: Callable[[list[int], int], int]) -> None:
    """`count` gets the bits, the lowest first."""
    bits = [call.valueIn >> at & 1 for at in range(64)]
    core.names[call.result] = Typed(count(bits, call.get("countValue")) % (1 << 64), get_dtype("int64_t"))


def _first(bits: list[int], bit: int, otherwise: int = -1) -> int:
    return next((at for at, it in enumerate(bits) if it == bit), otherwise)


def _cast(core: Core, call: Step) -> None:
    (bits, src), dst = call.valueIn, get_dtype(call.get("T") or call.api.returns)
    cast = lifted(partial(FUNCTIONS["Cast"], Setting(src, dst, call.get("roundMode", "CAST_RINT"))), dst, src)
    fits = "T" not in call or abs(decode(bits, src)) <= (65504 if dst.is_float else 2**31 - 1)
    core.names[call.result] = Typed(cast(np.array([bits], object)).item() if fits else UNDEFINED, dst)


STEPS: Steps = {
    "CountLeadingZero": partial(_count, count=lambda bits, _: _first(bits[::-1], 1, 64)),
    "CountBitsCntSameAsSignBit": partial(_count, count=lambda bits, _: _first(bits[-2::-1], 1 - bits[-1])),
    "GetBitCount": partial(_count, count=list.count),
    "GetSFFValue": partial(_count, count=_first),
    **dict.fromkeys(("ScalarCast", "ToBfloat16", "ToFloat"), _cast),
    "GetValue": _get,
    "SetValue": lambda core, call: call.dst.put(call.index, call.bits("value")),
    "WriteGmByPassDCache": lambda core, call: call.address.put(0, call.bits("value")),
    **dict.fromkeys(("GetBlockIdx", "GetBlockNum", "GetSize", "GetPhyAddr", "DumpTensor"), nothing),
    **dict.fromkeys(("ReadGmByPassDCache", "GetReduceRepeatSumSpr", "DataCachePreload"), nothing),
}
