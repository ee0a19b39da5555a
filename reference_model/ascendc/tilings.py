"""The tiling functions of Gemm and Conv2D. A tiling holds only the sizes that it was made for."""

from typing import Any

from reference_model.ascendc.structs import Struct, struct
from reference_model.ascendc.templates import Template
from reference_model.instructions.cube.tiled import conv_windows
from specs import get_api


def _gemm_tiling(element: tuple[Any, ...], m: int, k: int, n: int) -> Struct:
    return struct(get_api("Gemm"), "GemmTiling")(m, k, n)


def _conv2d_tiling(element: tuple[Any, ...], params: Any) -> Struct:
    windows = conv_windows({name: getattr(params, name) for name in params.__slots__}, 1)
    rows = windows.rows if min(windows.stride) > 0 else 0  # Conv2D itself refuses such a stride
    return struct(get_api("Conv2D"), "Conv2dTilling")(rows, params.cin * windows.taps, params.cout)


GetGemmTiling, GetConv2dTiling = Template(_gemm_tiling), Template(_conv2d_tiling)
