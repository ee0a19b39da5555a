"""An operator's folder: which files are its host code, and which is its kernel."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from reference_model.native.preprocessing import read_text
from specs import UsageError

DEFAULT_SECONDS = 5.0
_SOURCES = (".cpp", ".cc", ".cxx")
# The aclnn interface, tests, and code for chips that are not modelled.
_LEFT_OUT = re.compile(r"(^|/)(op_api|tests?|build\w*|arch3\d|arch5\d)/|(^|/)aclnn_|_(arch35|regbase|apt)\b")


@dataclass(frozen=True)
class Project:
    """`seconds` is the processor time that host or kernel code may take for one case, without the model's own."""

    folder: Path
    target: str
    defines: Mapping[str, object]
    includes: tuple[Path, ...]
    seconds: float

    def __post_init__(self) -> None:
        if not self.folder.is_dir():
            raise UsageError(f"there is no folder {self.folder}")
        for part in ("op_host", "op_kernel"):
            if not (self.folder / part).is_dir():
                raise UsageError(f"{self.folder} has no {part}/; an operator's folder has op_host/ and op_kernel/")
        if not 0.001 <= self.seconds <= 3600:
            raise UsageError(f"the time limit is {self.seconds}; allowed: 0.001 to 3600 seconds")

    @property
    def search_path(self) -> list[Path]:
        return [*self.includes, self.folder / "op_host", self.folder / "op_kernel", self.folder]

    def sources(self, part: str) -> list[Path]:
        root = self.folder / part
        files = (it for it in sorted(root.rglob("*")) if it.suffix in _SOURCES and it.is_file())
        if found := [it for it in files if not _LEFT_OUT.search(it.relative_to(root).as_posix())]:
            return found
        raise UsageError(f"{root} has no C++ source")

    def kernel_file(self, name: str) -> Path:
        """The vendor's build takes the one that is named for the operator."""
        sources = self.sources("op_kernel")
        for stem in (_squeezed(name), f"{_squeezed(name)}kernel"):
            if named := [it for it in sources if _squeezed(it.stem) == stem]:
                return min(named, key=lambda it: len(it.parts))
        kernels = [it for it in sources if "__global__" in read_text(it)]
        if len(kernels) != 1:
            found = ", ".join(it.name for it in kernels) or "none"
            raise UsageError(f"no file of op_kernel/ is named for {name}, and those with a kernel are: {found}")
        return kernels[0]


def entry_in(kernel: Path, name: str) -> str | None:
    """The kernel function that is named for the operator, if the file has one."""
    called = re.findall(r"\bvoid\s+(\w+)\s*\(", read_text(kernel))
    return next((it for it in called if _squeezed(it) == _squeezed(name) and it.islower()), None)


def _squeezed(name: str) -> str:
    return name.replace("_", "").lower()
