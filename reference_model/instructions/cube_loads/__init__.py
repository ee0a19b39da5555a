"""The loads into L1, L0A and L0B, and the setters that govern them."""

from reference_model.execution.binding import BoundCall
from reference_model.execution.plan import Instruction, Plan
from reference_model.instructions.cube_loads import fractals, images, unzip, windows


def _load_data(call: BoundCall, plan: Plan) -> None:
    (windows.load_3d if call["unrolls"] else fractals.load_2d)(call, plan)


INSTRUCTIONS: dict[str, Instruction] = {
    "InitConstValue": fractals.fill,
    "LoadData": _load_data,
    "LoadDataWithTranspose": fractals.load_with_transpose,
    "LoadDataWithSparse": fractals.load_with_sparse,
    "LoadUnzipIndex": unzip.load_index,
    "LoadDataUnzip": unzip.expand,
    "SetAippFunctions": images.name_image,
    "LoadImageToLocal": images.load_image,
    "SetFmatrix": windows.set_feature_map,
    "SetLoadDataBoundary": windows.set_boundary,
    "SetLoadDataRepeat": windows.set_repeat,
    "SetLoadDataPaddingValue": windows.set_padding,
}
