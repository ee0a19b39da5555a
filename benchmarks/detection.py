"""Cases and seconds to the first catch of each planted defect.

Run: python benchmarks/detection.py [DEFECT]...

The goldens are those of a default file, from the APIs where the defect lies. The usual way takes the same calls with
uniform data, judged to 1e-3 with 0.1% of elements forgiven. The campaign has every API, and one worker.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from defects.planting import CATALOGUE, Planted
from msgspec.structs import replace

from conformance.coverage.tour import default_goldens
from conformance.fuzz import folder
from conformance.fuzz.batches import Settings
from conformance.fuzz.campaign import Campaign
from conformance.workers import Workers
from golden.describe import mismatches
from reference_model import run_case
from reference_model.numerics import formats
from specs import get_dtype

SECONDS = 60


def default_cases(defect):
    for api in defect.apis:
        yield from (it.case for it in default_goldens(api, defect.target, 0))


def by_goldens(defect):
    backend = Planted(defect)
    for number, case in enumerate(default_cases(defect), 1):
        if mismatches(run_case(case, expectations=True).expected, backend.run(case)):
            return number
    return None


def with_uniform_data(case, random):
    def filled(buffer):
        dtype = get_dtype(buffer.dtype)
        # The tables of a cube case (scales, indices) must stay valid.
        if buffer.role == "out" or (case.cores[0].kind == "cube" and not dtype.is_float):
            return buffer
        values = random.uniform(-100 * (dtype.kind != "unsigned"), 100, dtype.elements_in(buffer.size))
        typed = (values / 10 if dtype.is_float else values.astype(np.int64)).astype(formats.numpy_type(dtype))
        return replace(buffer, data=formats.pack(typed, dtype).tobytes())

    return replace(case, buffers=tuple(map(filled, case.buffers)))


def by_the_usual_way(defect):
    backend, random = Planted(defect), np.random.default_rng(0)
    for number, drawn in enumerate(default_cases(defect), 1):
        case = with_uniform_data(drawn, random)
        outputs = backend.run(case)
        for name, expected in run_case(case, expectations=True).expected.items():
            with np.errstate(all="ignore"):
                ours, theirs = (
                    it.astype(np.float64) for it in (expected.values, formats.unpack(outputs[name], expected.dtype))
                )
                wrong = ~np.isclose(theirs, ours, 1e-3, 1e-3, equal_nan=True) & ~expected.where("undefined")
            if wrong.mean() > 1e-3:
                return number
    return None


def by_campaign(defect):
    settings = Settings(f"defects:{defect.name}", defect.target, (), 0, illegal=True, timeout=10)
    with tempfile.TemporaryDirectory() as name, folder.claimed(Path(name)):
        for new in Campaign(Path(name), settings, Workers()).run(SECONDS, None):
            for finding in new:
                if finding.kind != "mismatch":
                    raise SystemExit(f"{defect.name} is badly planted: {finding.detail}")
                return finding.first_case
    return None


def main(names):
    ways = {"default goldens": by_goldens, "campaign": by_campaign, "the usual way": by_the_usual_way}
    catches = {way: [] for way in ways}
    print(f"{'cases, and seconds':36}" + "".join(f"{way:>18}" for way in ways))
    for name in names:
        cells = []
        for way, search in ways.items():
            start = time.perf_counter()
            cases, seconds = search(CATALOGUE[name]), time.perf_counter() - start
            cells.append(f"{cases:10} {seconds:5.1f} s" if cases else f"{'missed':>18}")
            catches[way] += [(cases, seconds)] * bool(cases)
        print(f"{name:36}" + "".join(cells), flush=True)
    for way, found in catches.items():
        (cases, seconds), slowest = np.median(found or [(0, 0)], axis=0), max((it[1] for it in found), default=0)
        print(
            f"{way}: {len(found)} of {len(names)}; median {cases:.0f} cases, {seconds:.1f} s; slowest {slowest:.1f} s"
        )


if __name__ == "__main__":
    os.chdir(Path(__file__).parent)  # where the backend's process looks for the catalogue
    main(sys.argv[1:] or list(CATALOGUE))
