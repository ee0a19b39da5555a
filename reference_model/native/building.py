"""Compiles preprocessed text once. The same text and compiler find the program again."""

from functools import cache
from pathlib import Path
from typing import NoReturn

from reference_model.native.compiler_errors import explain
from reference_model.native.declarations import headers
from reference_model.native.toolchain import OWN_FOLDER, Toolchain, digest, finish

_RUNTIME = OWN_FOLDER / "runtime.cpp"


@cache
def _own_code() -> str:
    return digest(headers(), *(it.read_bytes() for it in sorted([_RUNTIME, *OWN_FOLDER.rglob("*.h")])))


def build(tools: Toolchain, text: str, *, layouts: bool = False) -> Path:
    """With `layouts`, the program has the debug information that tells how its structs are laid out."""
    runtime = tools.cache / f"runtime-{digest(tools.identity, _own_code())}.o"
    program = tools.cache / digest(runtime.name, layouts, text)
    if program.is_file():
        return program
    (tools.work / "kernel.ii").write_text(text, encoding="utf-8", errors="surrogateescape")
    jobs = [["-c", "kernel.ii", "-gdwarf-5", "-g" if layouts else "-g1"]]
    jobs += [["-c", *tools.header_flags, str(_RUNTIME)]] * (not runtime.is_file())
    _run_together(tools, jobs)
    if len(jobs) > 1:
        (tools.work / "runtime.o").replace(runtime)
    _run_together(tools, [["kernel.o", str(runtime), "-o", "kernel"]])
    return (tools.work / "kernel").replace(program)


def refuse(tools: Toolchain, text: str, absent: str) -> NoReturn:
    """For a source that lacks these headers: the error also has all else that it lacks."""
    (tools.work / "kernel.ii").write_text(text, encoding="utf-8", errors="surrogateescape")
    raise explain(absent + finish(tools.start(["-fsyntax-only", "kernel.ii"])).complaint, text=text)


def _run_together(tools: Toolchain, jobs: list[list[str]]) -> None:
    for ended in [finish(it) for it in [tools.start(job) for job in jobs]]:
        if ended.complaint:
            raise explain(ended.complaint, text=(tools.work / "kernel.ii").read_text("utf-8", "replace"))
