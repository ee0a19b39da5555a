"""Compiles a kernel once, and finds the program again by the contents of all that went into it."""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from reference_model.native.compiler_errors import explain
from reference_model.native.declarations import headers
from specs import UsageError
from specs.schema import Target

_HERE = Path(__file__).parent
# Contraction would fuse a kernel's own scalar arithmetic on some hosts and not on others.
_FLAGS = ("-std=gnu++17", "-w", "-Wno-narrowing", "-ffp-contract=off", "-fno-strict-aliasing", "-fsigned-char")
_CORE_VERSIONS = {1001: 100, 2002: 200, 2201: 220}


def compiler() -> list[str]:
    for candidate in [os.environ["CXX"]] if os.environ.get("CXX") else ["g++", "c++", "clang++"]:
        words = shlex.split(candidate)
        if words and (found := shutil.which(words[0])):
            return [found, *words[1:]]
    raise UsageError(f"no C++ compiler was found ({os.environ.get('CXX') or 'g++'}); install g++, or set CXX")


def _cache_folder() -> Path:
    base = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ascheck"
    folder = Path(os.environ.get("ASCHECK_CACHE_DIR") or base).absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot make the cache {folder}: {error.strerror}; set ASCHECK_CACHE_DIR") from None
    return folder


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="surrogateescape")).hexdigest()[:32]


def _contents(paths: Iterable[Path]) -> str:
    return _digest(*(it.read_bytes() if it.is_file() else None for it in paths))


@cache
def _own_code() -> str:
    return _digest(headers(), _contents(sorted([_HERE / "runtime.cpp", *_HERE.rglob("*.h")])))


def header_flags(target: Target, folder: Path) -> list[str]:
    """Writes the generated headers into a folder, and gives the flags with which a kernel compiles."""
    for name, text in headers().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    chip = [f"-D__NPU_ARCH__={target.npu_arch}", f"-D__CCE_AICORE__={_CORE_VERSIONS[target.npu_arch]}"]
    return [*_FLAGS, *chip, f"-I{_HERE / 'include'}", f"-I{folder}"]


def build(
    unit: str,
    beside: Path,
    target: Target,
    defines: Mapping[str, object],
    includes: Sequence[Path],
    *,
    layouts: bool = False,
) -> Path:
    """The program for a translation unit whose quoted includes are looked for in the folder `beside`.

    With `layouts`, it has the debug information that tells how its structs are laid out.
    """
    command, folder = compiler(), _cache_folder()
    options = [f"-D{name}={value}" for name, value in defines.items()] + ["-g"] * layouts
    options += ["-iquote", str(beside.absolute()), *(f"-I{it.absolute()}" for it in includes)]
    tools = _digest(command, Path(command[0]).stat().st_mtime_ns, _own_code())
    key = _digest(tools, unit, options, target.name)
    listing = folder / f"{key}.json"
    if (known := _included(listing)) is not None and (program := folder / f"{key}-{_contents(known)}").is_file():
        return program
    with tempfile.TemporaryDirectory(dir=folder) as name:
        work, runtime = Path(name), folder / f"runtime-{tools}.o"
        (work / "kernel.cpp").write_text(unit, encoding="utf-8")
        flags = [*header_flags(target, work), "-c"]
        jobs = [[*flags, *options, "-MMD", "kernel.cpp"]]
        jobs += [[*flags, str(_HERE / "runtime.cpp")]] * (not runtime.is_file())
        _run_together(command, jobs, work)
        if len(jobs) > 1:
            (work / "runtime.o").replace(runtime)
        _run_together(command, [["kernel.o", str(runtime), "-o", "kernel"]], work)
        included = [it for it in _dependencies(work / "kernel.d") if it.is_absolute() and work not in it.parents]
        program = folder / f"{key}-{_contents(included)}"
        (work / "kernel").replace(program)
        (work / "listing").write_text(json.dumps(list(map(str, included))), encoding="utf-8")
        (work / "listing").replace(listing)
    return program


def _included(listing: Path) -> list[Path] | None:
    try:
        return list(map(Path, json.loads(listing.read_bytes())))
    except (OSError, ValueError):
        return None


def _run_together(command: list[str], jobs: list[list[str]], work: Path) -> None:
    environment = os.environ | {"LC_ALL": "C"}
    processes = [
        subprocess.Popen([*command, *it], cwd=work, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        for it in jobs
    ]
    for process, output in [(it, it.communicate()[0]) for it in processes]:
        if process.returncode:
            raise explain(output.decode(errors="replace"), (str(_HERE), str(work)))


def _dependencies(rule: Path) -> list[Path]:
    text = os.fsdecode(rule.read_bytes()).replace("\\\n", " ").partition(": ")[2]
    return [Path(re.sub(r"\\([ #])", r"\1", it).replace("$$", "$")) for it in re.findall(r"(?:\\ |[^ \n])+", text)]
