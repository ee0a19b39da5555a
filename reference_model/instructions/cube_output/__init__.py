"""The ways out of L0C, and the setters that govern them."""

from reference_model.execution.plan import Instruction
from reference_model.instructions.cube_output import fixpipe, to_ub

INSTRUCTIONS: dict[str, Instruction] = {
    "Fixpipe": fixpipe.from_arguments,
    "DataCopyL0C": fixpipe.from_registers,
    "SetFixPipeConfig": fixpipe.set_words,
    "SetFixpipeNz2ndFlag": fixpipe.set_matrices,
    "SetFixpipePreQuantFlag": fixpipe.set_word,
    "DataCopyEnhanced": to_ub.copy,
}
