"""Runs unedited Ascend C source on the model, with the system's C++ compiler.

A kernel is native code. It runs in a child process, with the rights of the user.
"""

from reference_model.native.running import run_kernel, run_program
from reference_model.native.session import KernelFailure
from reference_model.native.tiling import Tiling
from reference_model.outputs import Output

__all__ = ["KernelFailure", "Output", "Tiling", "run_kernel", "run_program"]
