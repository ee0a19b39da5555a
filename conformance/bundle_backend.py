"""A backend that exports its cases and starts run.sh, so that the suite can drive a card."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from golden import Golden
from golden.export.bundle import why_unsupported, write_folder
from golden.verdicts.results import open_results
from reference_model import Case
from reference_model.numerics.formats import Bytes
from specs import UsageError, get_target
from specs.catalog import shipped

_DIGEST = "backend"
_LOG_LINES = 15
_FOLDERS_KEPT = 64


class DeviceFailure(Exception):
    """A case that did not build, or did not run to its end."""


class BundleBackend:
    """`chip` is SOC or SOC:DEVICE. A kernel that has been built once is not built again."""

    limits_time = True  # run.sh does, and a build may take minutes

    def __init__(self, mode: str, chip: str) -> None:
        soc, _, device = chip.partition(":")
        if mode != "model" and not soc:
            raise UsageError(f"name the chip too, as in {mode}:Ascend910B3")
        # As a chip's name Ascend910B is plain, though it is ambiguous as a target's.
        owner = next((it.name for it in shipped().targets.values() if soc in it.socs), soc)
        self._target = get_target(owner).name if soc else ""
        self._options = ["-r", mode, *(["-v", soc] * bool(soc)), "-d", device or "0"]
        self._root = tempfile.TemporaryDirectory(prefix="ascheck-")
        self._recent: dict[Path, None] = {}

    def run(self, case: Case) -> dict[str, Bytes]:
        return next(self.run_all([case]))

    def run_all(self, cases: Sequence[Case]) -> Iterator[dict[str, Bytes]]:
        for case in cases:
            if self._target not in ("", case.target):
                raise UsageError(f"the chip is {self._target}, and the case is for {case.target}; give that target")
            if reason := why_unsupported(case):
                raise NotImplementedError(reason)
        goldens = [Golden(f"{case.api}-{at:05d}", case, {}) for at, case in enumerate(cases)]
        folder = self._exported(goldens)
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
        command = ["bash", str(folder / "run.sh"), *self._options]
        finished = subprocess.run(command, env=os.environ | {"PATH": path}, capture_output=True)
        if finished.returncode:
            raise UsageError(os.fsdecode(finished.stderr).strip())
        with open_results(folder, _DIGEST) as results:
            for golden in goldens:
                state, detail = results.journal.states.get(golden.id, ("missing", ""))
                if state == "skipped":
                    raise NotImplementedError(detail)
                if state != "done":
                    logs = "".join(it.read_text(errors="replace") for it in folder.glob("results/logs/k*.txt"))
                    raise DeviceFailure("\n".join([f"{state} {detail}".strip(), *logs.splitlines()[-_LOG_LINES:]]))
                outputs = (it.name for it in golden.case.buffers if it.role != "in")
                yield {it: np.frombuffer(results.files[f"{golden.id}/{it}.bin"](), np.uint8) for it in outputs}

    def _exported(self, goldens: Sequence[Golden]) -> Path:
        fresh = Path(tempfile.mkdtemp(dir=self._root.name))
        write_folder(fresh, goldens, _DIGEST)
        sources = b"".join(it.read_bytes() for it in sorted(fresh.glob("kernels/*")))
        folder = fresh.with_name(hashlib.sha256(sources + goldens[0].case.target.encode()).hexdigest()[:16])
        if folder.exists():
            # The folder keeps what was built from the same sources.
            for part in ("cases", "plans"):
                shutil.rmtree(folder / part)
                (fresh / part).rename(folder / part)
            shutil.rmtree(fresh)
            shutil.rmtree(folder / "results", ignore_errors=True)
        else:
            fresh.rename(folder)
        self._recent[folder] = self._recent.pop(folder, None)
        if len(self._recent) > _FOLDERS_KEPT:
            shutil.rmtree(oldest := next(iter(self._recent)))
            del self._recent[oldest]
        return folder
