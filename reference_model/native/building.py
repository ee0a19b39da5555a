"""Compiles preprocessed text once. The same text and compiler find the program again."""

import re
from pathlib import Path
from typing import NoReturn

from reference_model.native.compiler_errors import explain
from reference_model.native.coverage import COUNTING, notes_of
from reference_model.native.pruning import pruned
from reference_model.native.toolchain import OWN_FOLDER, Toolchain, digest, finish, own_code

_RUNTIME = OWN_FOLDER / "runtime.cpp"
# Those of namespace ascheck, whose names start in lower case. Both halves of a mixed kernel use the same ones.
_SHARED_VARIABLES = "{ _ZN7ascheck[0-9][a-jl-z]*E; _ZN7ascheck[0-9][0-9][a-jl-z]*E; };"
# The vendor's compiler has two things of C++20: a constexpr function may set a value late, and `Add<half>(x, ...)` is
# looked for in the namespace of x.
_NEEDS_CXX20 = re.compile(r"(?:mem-initializer|uninitialized variable '\w+') in 'constexpr'|did you mean 'AscendC::")


def build(
    tools: Toolchain,
    text: str,
    cube_half: str = "",
    *,
    layouts: bool = False,
    counting: bool = False,
    prunes: bool = True,
) -> Path:
    """With `layouts`, the program has the debug information that tells how its structs are laid out.

    `cube_half` is the text for the cube cores, where that differs. A `counting` program counts the lines of `text`.
    """
    runtime = tools.cache / f"runtime-{digest(tools.identity, own_code())}.o"
    program = tools.cache / digest(runtime.name, layouts, counting, text, cube_half)
    if program.is_file():
        return program
    if prunes:
        text, cube_half = pruned(text), pruned(cube_half)
    (tools.work / "kernel.ii").write_text(text, encoding="utf-8", errors="surrogateescape")
    debugging = ["-gdwarf-5", "-g" if layouts else "-g1"]  # lines, for the accesses through pointers
    jobs = [["-c", "kernel.ii", "-pipe", *debugging, *COUNTING * counting]]
    jobs += [["-c", "-pipe", *tools.header_flags, str(_RUNTIME)]] * (not runtime.is_file())
    _run_together(tools, jobs)
    if len(jobs) > 1:
        (tools.work / "runtime.o").replace(runtime)
    linked = _library(tools, cube_half, program.with_suffix(".so"), debugging) if cube_half else []
    link = ["kernel.o", str(runtime), *linked, "-ldl", *["--coverage"] * counting, "-o", "kernel"]
    # To read the symbols of the shared C++ library is most of a link, and a kernel needs next to none of them.
    if cube_half or "basic_string" in text or finish(tools.start([*link, "-static-libstdc++"])).complaint:
        _run_together(tools, [link])
    if counting:
        (tools.work / "kernel.gcno").replace(notes_of(program))
    return (tools.work / "kernel").replace(program)


def _library(tools: Toolchain, text: str, path: Path, debugging: list[str]) -> list[str]:
    """A library keeps its own functions, though the program has others of those names. Gives what links it in."""
    (tools.work / "kernel.ii").write_text(text, encoding="utf-8", errors="surrogateescape")
    (tools.work / "shared").write_text(_SHARED_VARIABLES)
    options = ["-shared", "-fPIC", "-fno-gnu-unique", f"-Wl,--dynamic-list=shared,-soname,{path.name}"]
    _run_together(tools, [["kernel.ii", *debugging, *options, "-o", "half.so"]])
    return ["-Wl,--no-as-needed,-rpath,$ORIGIN", str((tools.work / "half.so").replace(path))]


def refuse(tools: Toolchain, text: str, absent: str) -> NoReturn:
    """For a source that lacks these headers: the error also has all else that it lacks."""
    (tools.work / "kernel.ii").write_text(text, encoding="utf-8", errors="surrogateescape")
    raise explain(absent + finish(tools.start(["-fsyntax-only", "kernel.ii"])).complaint, text=text)


def _flag_for(complaint: str) -> str | None:
    """What makes g++ take a source that the vendor's compiler takes."""
    if _NEEDS_CXX20.search(complaint):
        return "-std=gnu++20"
    # A member may have the name of something outside its class. The flag would also hide other errors.
    errors = re.findall(r"error: .*", complaint)
    return "-fpermissive" if errors and all("changes meaning" in it for it in errors) else None


def _run_together(tools: Toolchain, jobs: list[list[str]]) -> None:
    endings = [finish(it) for it in [tools.start(job) for job in jobs]]
    for job, first in zip(jobs, endings, strict=True):
        ended = finish(tools.start([*job, flag])) if (flag := _flag_for(first.complaint)) else first
        if ended.complaint:
            raise explain(ended.complaint, text=(tools.work / "kernel.ii").read_text("utf-8", "replace"))
