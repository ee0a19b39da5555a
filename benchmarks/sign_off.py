"""`compare` of a default file with a profile and a report, against a plain `compare` of the same results.

Run: python benchmarks/sign_off.py [DEFAULT.h5]; it needs the extra `dask`, which brings psutil.

Each chip has two defects and three false assumptions. A profile costs a run of the model for each case that rests on
one of those, so the second chip, which has the two that most cases rest on, is the worst case.
"""

import os
import sys
import tempfile
from pathlib import Path

from generation import COMMAND, measure
from processes import measure_all
from stand_in import READINGS, Chip

CHIPS = ({"zero-order": "first", "shift-by-width": "modulo", "default-inf-nan": "saturating"}, READINGS)


def main(goldens: str) -> None:
    for readings in CHIPS:
        compare = (COMMAND, "compare", goldens, Chip(readings=readings).write_results(goldens, "results"))
        plain = measure(*compare, "--save-profile", "chip.json", status=1)  # every compare works out the readings
        full = measure_all(*compare, "--profile", "chip.json", "--html", "report.html", status=1)
        print(
            f"{', '.join(readings)}: {full.seconds / plain.seconds:.2f} times the time ({full.seconds:.0f} s), "
            f"{full.cpu_seconds / plain.cpu_seconds:.2f} times the CPU time, {full.peak_mib:.0f} MiB, "
            f"a page of {Path('report.html').stat().st_size >> 10} KiB"
        )


if __name__ == "__main__":
    given = [str(Path(it).resolve()) for it in sys.argv[1:]]
    with tempfile.TemporaryDirectory() as name:
        os.chdir(name)
        if not given:
            measure(COMMAND, "generate", "-j", "2", "-o", "default.h5")
        main(*given or ["default.h5"])
