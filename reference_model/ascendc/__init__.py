"""Ascend C in Python, for kernels that run on the model. Template arguments go in square brackets.

Every free function of the specs is here under its own name, such as `Add` or `SetFlag`.
"""

from typing import Any

from reference_model.ascendc import functions as _made
from reference_model.ascendc.framework import TBuf, TBufPool, TPipe, TQue, TQueBind
from reference_model.ascendc.functions import SliceInfo
from reference_model.ascendc.launching import KernelWarning, launch
from reference_model.ascendc.structs import struct as _struct
from reference_model.ascendc.templates import TensorTrait
from reference_model.ascendc.tensors import GlobalTensor, LocalTensor, ShapeInfo
from reference_model.ascendc.tilings import GetConv2dTiling, GetGemmTiling
from reference_model.outputs import Output
from specs.catalog import shipped as _shipped

TPosition = QuePosition = _made.positions()
HardEvent = _made.enum("SetFlag", "event")
MaskMode = _made.enum("SetVectorMask", "maskMode")
RoundMode = _made.enum("Cast", "roundMode")
SaturationMode = _made.enum("SetSaturationFlag", "mode")
MASK_PLACEHOLDER = 0

_FROM_SPECS: dict[str, Any] = {name: name for name in _shipped().dtypes if name not in ("float", "double")}
_FROM_SPECS |= {name: name for name in _shipped().apis["PipeBarrier"].parameters["pipe"].choices}
for _api in _shipped().apis.values():
    if _api.member_of:
        continue
    if not _api.written_as:
        _FROM_SPECS |= dict.fromkeys((_api.name, *_api.aliases), _made.function(_api.name))
    _FROM_SPECS |= {name: _struct(_api, name) for name in _api.structs if name not in _FROM_SPECS}
    _FROM_SPECS |= {alias: _FROM_SPECS[name] for alias, name in _api.struct_aliases.items()}
    if _api.executor in ("cube", "irregular", "cores"):
        _FROM_SPECS |= {
            it.type: _made.enum(_api.name, name)
            for name, it in _api.parameters.items()
            if it.choices and it.type != "pipe_t"
        }
_FROM_SPECS |= {it.value: it for it in _FROM_SPECS.pop("FixpipeConfig")}

__all__ = [
    "MASK_PLACEHOLDER",
    "GetConv2dTiling",
    "GetGemmTiling",
    "GlobalTensor",
    "HardEvent",
    "KernelWarning",
    "LocalTensor",
    "MaskMode",
    "Output",
    "QuePosition",
    "RoundMode",
    "SaturationMode",
    "ShapeInfo",
    "SliceInfo",
    "TBuf",
    "TBufPool",
    "TPipe",
    "TPosition",
    "TQue",
    "TQueBind",
    "TensorTrait",
    "launch",
]
__all__.extend(_FROM_SPECS)
globals().update(_FROM_SPECS)


def __getattr__(name: str) -> Any:
    from specs.errors import unknown_name

    raise AttributeError(str(unknown_name("or unmodelled name", name, __all__)))
