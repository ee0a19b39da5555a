"""Compressed weights. What a call touches depends on the bytes in GM."""

import numpy as np

from reference_model.arithmetic.unit import Unit
from reference_model.arithmetic.values import Values
from reference_model.cube.zipping import ENTRY_BYTES, Entry, StreamError, decompress
from reference_model.errors import BrokenRule, Origin
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import span
from reference_model.execution.plan import Plan, Steered, Work
from reference_model.instructions.open_results import leave_open
from reference_model.machine.core import Core
from reference_model.numerics.formats import Array
from specs import UsageError


def load_index(call: BoundCall, plan: Plan) -> None:
    index = span(call.places["src"], call["numOfIndexTabEntry"] * ENTRY_BYTES)

    def queue_entries(core: Core, origin: Origin) -> None:
        """Later calls are planned from the entries, so these are read now, and again when the pipe gets to them."""
        region, core.device.reads_data_early = index.region(core), True
        contents = region.load(index.dtype).data.tobytes()

        def confirm() -> None:
            if region.load(index.dtype).data.tobytes() != contents:
                raise UsageError(f"{origin}: an index table that the same kernel writes is not modelled")

        entries = (contents[at : at + ENTRY_BYTES] for at in range(0, len(contents), ENTRY_BYTES))
        core.registers.set("unzip_entries", (*core.registers.unzip_entries, *entries), origin)
        core.issue(call.api.pipe or "S", origin, [], confirm)

    plan.add(Work(lambda unit, entries: (), [index], []))
    plan.add(queue_entries)


def expand(call: BoundCall, plan: Plan) -> None:
    dst, entries = call.places["dst"], call.registers.unzip_entries
    plan.sets["unzip_entries"] = entries[1:]
    entry = Entry.parse(entries[0])
    if entry.offset:
        return leave_open(plan, span(dst), "the entry has an offset, and no source says whether it is added to src")
    stream = span(call.places["src"], entry.size)

    def decide(contents: Array, plan: Plan) -> None:
        try:
            block = np.frombuffer(decompress(entries[0], contents.tobytes()), np.int8)
        except StreamError as error:
            raise BrokenRule("unzip-stream", str(error)) from None

        def meaning(unit: Unit, read: Values) -> Values:
            whole = unit.along_rows(unit.exactly(read).reshape(1, -1))
            return unit.following(Values(dst.dtype, block), whole)

        plan.add(Work(meaning, [stream], [span(dst, block.size)], bases=("unzip-format",)))

    return plan.add(Steered(stream, decide, Work(None, [stream], [span(dst)])))
