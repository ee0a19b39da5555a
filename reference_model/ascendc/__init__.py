"""Ascend C in Python, for kernels that run on the model. Template arguments go in square brackets.

Every free function, struct and enum of the specs is here under its own name, such as `Add` or `RoundMode`.
"""

from enum import StrEnum
from types import SimpleNamespace
from typing import Any

from reference_model.ascendc.framework import PopStackBuffer, TBuf, TBufPool, TPipe, TQue, TQueBind
from reference_model.ascendc.functions import SliceInfo, function
from reference_model.ascendc.groups import GroupBarrier
from reference_model.ascendc.launching import KernelWarning, launch
from reference_model.ascendc.matmul import REGIST_MATMUL_OBJ, Matmul, MatmulConfig, MatmulImpl, MatmulType, TCubeTiling
from reference_model.ascendc.structs import struct
from reference_model.ascendc.templates import TensorTrait
from reference_model.ascendc.tensors import GlobalTensor, LocalTensor, ShapeInfo
from reference_model.ascendc.tilings import GetConv2dTiling, GetGemmTiling
from reference_model.outputs import Output
from specs.catalog import enums, shipped
from specs.errors import unknown_name

_FROM_SPECS: dict[str, Any] = {name: StrEnum(name, {it: it for it in members}) for name, members in enums().items()}
_FROM_SPECS |= {it.value: it for name in ("pipe_t", "FixpipeConfig") for it in _FROM_SPECS.pop(name)}
_FROM_SPECS |= {name: name for name in shipped().dtypes if name not in ("float", "double")}
for _api in (it for it in shipped().apis.values() if not it.member_of):
    if not _api.written_as:
        _FROM_SPECS |= dict.fromkeys((_api.name, *_api.aliases), function(_api.name))
    _FROM_SPECS |= {name: struct(_api, name) for name in _api.structs if name not in _FROM_SPECS}
    _FROM_SPECS |= {it.name: _FROM_SPECS[name](**it.values) for name, it in _api.configs.items()}
    _FROM_SPECS |= {alias: _FROM_SPECS[name] for alias, name in _api.struct_aliases.items()}

QuePosition = _FROM_SPECS["TPosition"]
Pattern = SimpleNamespace(Reduce=_FROM_SPECS["ReducePattern"])
MASK_PLACEHOLDER = 0

__all__ = [
    "MASK_PLACEHOLDER",
    "REGIST_MATMUL_OBJ",
    "GetConv2dTiling",
    "GetGemmTiling",
    "GlobalTensor",
    "GroupBarrier",
    "KernelWarning",
    "LocalTensor",
    "Matmul",
    "MatmulConfig",
    "MatmulImpl",
    "MatmulType",
    "Output",
    "Pattern",
    "PopStackBuffer",
    "QuePosition",
    "ShapeInfo",
    "SliceInfo",
    "TBuf",
    "TBufPool",
    "TCubeTiling",
    "TPipe",
    "TQue",
    "TQueBind",
    "TensorTrait",
    "launch",
]
__all__.extend(_FROM_SPECS)
globals().update(_FROM_SPECS)


def __getattr__(name: str) -> Any:
    raise AttributeError(str(unknown_name("or unmodelled name", name, __all__)))
