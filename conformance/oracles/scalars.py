"""Single elements, read and written by scalar code."""

from conformance.oracles.core import Core, Step, Steps, Typed, nothing


def _get(core: Core, call: Step) -> None:
    core.names[call.get("result")] = Typed(call.src.get(call.index).item(), call.src.dtype)


STEPS: Steps = {
    "GetValue": _get,
    "SetValue": lambda core, call: call.dst.put(call.index, call.bits("value")),
    "WriteGmByPassDCache": lambda core, call: call.address.put(0, call.bits("value")),
    **dict.fromkeys(("GetBlockIdx", "GetBlockNum", "GetSize", "GetPhyAddr", "DumpTensor"), nothing),
    **dict.fromkeys(("ReadGmByPassDCache", "GetReduceRepeatSumSpr"), nothing),
}
