"""Runs a C++ kernel that a test gives as text, in the current folder."""

from pathlib import Path

from reference_model.native import run_kernel

HEAD = '#include "kernel_operator.h"\nusing namespace AscendC;\n'


def run(source, *args, **options):
    Path("k.cpp").write_text(HEAD + source)
    return run_kernel("k.cpp", *args, **options)
