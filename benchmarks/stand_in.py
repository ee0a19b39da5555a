"""A stand-in for a chip: the model under other readings of some assumptions, with defects planted in its calls."""

from pathlib import Path

from msgspec.structs import replace

from golden import GoldenFile
from reference_model import assuming, run_case
from reference_model.record import Tensor

READINGS = {"nearest-even": "toward-zero", "subnormals-kept": "both", "shift-by-width": "modulo"}


def swapped_operands(call):
    """Sub takes its half operands the wrong way round."""
    if call.api == "Sub" and call.args["dst"].dtype == "half" and "count" in call.args:
        return {"src0": call.args["src1"], "src1": call.args["src0"]}
    return {}


def lost_tail(call):
    """One defect in three APIs: a count is rounded down to whole blocks."""
    if call.api in ("And", "Or", "Not") and (count := call.args.get("count", 0)) > 16:
        return {"count": count - count % 16}
    return {}


class Chip:
    readings = READINGS
    defects = (swapped_operands, lost_tail)

    def __init__(self, **changes):
        vars(self).update(changes)

    def run(self, case):
        cores = tuple(replace(core, calls=tuple(map(self._as_made, core.calls))) for core in case.cores)
        with assuming(self.readings):
            return run_case(replace(case, cores=cores)).outputs

    def _as_made(self, call):
        for defect in () if call.staging else self.defects:
            if changes := defect(call):
                args = (call.args | changes).items()  # hardware knows no tensor's size
                call = replace(call, args={k: replace(v, size=None) if isinstance(v, Tensor) else v for k, v in args})
        return call

    def write_results(self, goldens, folder, ran_on="npu stand-in with CANN 8.1.RC1"):
        """As run.sh would leave them."""
        with GoldenFile(goldens) as file:
            for golden in (it for it in file if not it.case.broken_rule):
                Path(folder, golden.id).mkdir(parents=True, exist_ok=True)
                for name, data in self.run(golden.case).items():
                    data.tofile(Path(folder, golden.id, f"{name}.bin"))
            Path(folder, "journal.txt").write_text(f"export {file.digest} {ran_on}\n")
        return folder


class SoundChip(Chip):
    defects = ()
