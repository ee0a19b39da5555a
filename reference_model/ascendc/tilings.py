"""The tiling functions of Gemm and Conv2D. A tiling holds only the sizes that it was made for."""

from typing import Any

from reference_model.ascendc.structs import Struct, struct
from reference_model.ascendc.templates import Template
from specs import get_api
from specs.formulas import value_of


def _gemm_tiling(element: tuple[Any, ...], m: int, k: int, n: int) -> Struct:
    return struct(get_api("Gemm"), "GemmTiling")(m, k, n)


def _conv2d_tiling(element: tuple[Any, ...], params: Any) -> Struct:
    api = get_api("Conv2D")
    known = {name: getattr(params, name) for name in params.__slots__}
    if min(params.stride) < 1:  # Conv2D itself refuses such a stride
        return struct(api, "Conv2dTilling")()
    for name in ("out_height", "out_width", "m", "k", "n"):
        known[name] = value_of(api.derived[name], known)
    return struct(api, "Conv2dTilling")(known["m"], known["k"], known["n"])


GetGemmTiling, GetConv2dTiling = Template(_gemm_tiling), Template(_conv2d_tiling)
