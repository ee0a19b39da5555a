"""The matrix products, and the setters that govern them."""

from reference_model.execution.plan import Instruction
from reference_model.instructions.cube_compute import mmad, tiled

INSTRUCTIONS: dict[str, Instruction] = {
    "Mmad": mmad.multiply,
    "MmadWithSparse": mmad.multiply,
    "SetHF32Mode": mmad.set_hf32,
    "SetHF32TransMode": mmad.set_hf32_rounding,
    "SetMMLayoutTransform": mmad.set_traversal,
    "SetMMRowMajor": mmad.set_traversal,
    "SetMMColumnMajor": mmad.set_traversal,
    "Gemm": tiled.gemm,
    "Conv2D": tiled.conv2d,
}
