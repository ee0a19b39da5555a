"""The `ascheck` command on a model whose registers last from one launch to the next, as a card's do.

An earlier program has spoiled them all.
"""

import os
import sys

from conformance.cli import main
from reference_model.errors import Origin
from reference_model.machine.core import Core
from reference_model.machine.registers import FULL_MASK, AtomicMode, Registers, Repeat
from reference_model.numerics.alu import Saturation
from specs import get_dtype

EARLIER = Origin(None, "another program")
# Every switch the other way: HF32 with its other tie rule, the Mmad layout, and the three kinds of saturation.
SPOILED_CTRL = 3 << 46 | 1 << 51 | 1 << 53 | 1 << 59
lasting, create, finish = {}, Core.__init__, Core.finish


def as_found(kind):
    registers = Registers(saturation=Saturation(floats=True, integers=True, casts=False))
    registers.set("atomic", AtomicMode("Add", get_dtype("half")), EARLIER)
    if kind == "cube":
        registers.hf32, registers.hf32_ties_to_even = True, False
        registers.boundary, registers.repeat = 1024, Repeat(1, 2)
    else:
        registers.mask = 5
        registers.set("counter_mode", True, EARLIER)
    return registers


def switches(registers):
    saturation = registers.saturation
    return bool(saturation.floats), saturation.integers, saturation.casts, registers.hf32, registers.hf32_ties_to_even


def inherit(core, *args):
    create(core, *args)
    core.registers = lasting.setdefault((core.kind, core.rank), as_found(core.kind))


def report(core):
    finish(core)
    left = core.registers
    others = left.mask, left.counter_mode, left.atomic, left.boundary, left.repeat
    is_clean = switches(left) == switches(as_found(core.kind)) and others == (FULL_MASK, False, None, 0, Repeat())
    with open(os.environ["LAUNCHES"], "a") as launches:  # noqa: PTH123
        launches.write("clean\n" if is_clean else "changed\n")


if __name__ == "__main__":
    Core.__init__, Core.finish = inherit, report
    main([*sys.argv[1:], *["-D", f"ASCHECK_CTRL_AT_LAUNCH={SPOILED_CTRL}"] * (sys.argv[1] == "run")])
