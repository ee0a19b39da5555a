"""The high-level Matmul: the vendor's software over loads, Mmads and Fixpipe, as one product with its flags."""

from reference_model.execution.plan import Instruction
from reference_model.instructions.matmul import products, serving

INSTRUCTIONS: dict[str, Instruction] = {
    "IterateAll": products.iterate_all,
    "Iterate": products.iterate,
    "GetTensorC": products.get_tensor_c,
    "REGIST_MATMUL_OBJ": serving.register,
    "SetTensorA": serving.send_operand,
    "WaitIterateAll": serving.wait,
}
