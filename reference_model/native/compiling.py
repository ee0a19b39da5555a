"""From a source file to a program: preprocess it, learn what it declares, and build that text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from reference_model.native import operators
from reference_model.native.building import build, refuse
from reference_model.native.source import UNDECLARED, Cores, Source, read_kernels, read_program
from reference_model.native.tiling import Tiling
from reference_model.native.toolchain import toolchain
from specs.schema import Target

_VECTOR, _CUBE = (0, 1), (1, 0)


@dataclass(frozen=True)
class Request:
    path: Path
    target: Target
    defines: Mapping[str, object]
    includes: Sequence[Path]


@dataclass(frozen=True)
class CompiledKernel:
    """`files` are the source and all else that went into it. `other_keys` gives its own, if no branch takes the key."""

    program: Path
    entry: str
    struct: str | None
    files: list[Path]
    other_keys: Callable[[], list[str]]


def has_main(request: Request) -> bool:
    with toolchain(request.target) as tools:
        return read_program(tools, request.path, request.defines, request.includes).has_main


def compile_program(request: Request) -> Path:
    with toolchain(request.target) as tools:
        source = read_program(tools, request.path, request.defines, request.includes)
        if source.absent:
            refuse(tools, source.as_program(), source.absent)
        return build(tools, source.as_program())


def compile_kernel(
    request: Request, entry: str | None, cores: Cores | None, key: int | None, tiling: Tiling | None
) -> CompiledKernel:
    """The kernel's cores and its tiling struct decide some macros, so it may be preprocessed again with those."""
    defines = ({} if key is None else {"TILING_KEY_VAR": f"{key}ULL"}) | operators.with_types(request.defines)

    @cache
    def read(cores: Cores, prelude: str = "", struct: str | None = None) -> Source:
        macros, poison = _core_macros(cores, request.target)
        macros |= {"ASCHECK_TILING_STRUCT": struct} if struct else {}
        return read_kernels(tools, request.path, macros | defines, request.includes, poison + prelude, entry or "")

    with toolchain(request.target) as tools:
        if cores is None:
            first = next((it for it in map(read, (_VECTOR, _CUBE)) if it.has_entry), read(_VECTOR))
            cores = first.cores_of(first.entry(), key)
            if cores == UNDECLARED and _may_ask_for_its_core(first):
                cores = read(_CUBE).cores_of(first.entry(), key)
        kind = cores if any(cores) else _VECTOR
        around = operators.surroundings(tools, read(kind), defines, key, tiling or Tiling())
        source = read(kind, around.prelude, around.struct) if around.prelude or around.struct else read(kind)
        if source.absent:
            refuse(tools, source.as_program(), source.absent)
        program = build(tools, source.with_main(cores, key), layouts=tiling is not None)

    def other_keys() -> list[str]:
        if key is None:
            return []
        macros = _core_macros(kind, request.target)[0] | defines
        with toolchain(request.target) as again:
            return operators.other_keys(again, request.path, macros, request.includes, key)

    return CompiledKernel(program, source.entry(), around.struct, [*source.files, *around.files], other_keys)


def _may_ask_for_its_core(source: Source) -> bool:
    """If not, preprocessing it for the other kind of core would tell nothing new. UTF-16 has the zeros."""
    return any(b"_DAV_" in it.read_bytes().replace(b"\0", b"") for it in source.files if it.is_file())


def _core_macros(cores: Cores, target: Target) -> tuple[dict[str, object], str]:
    """The vendor compiles once for each kind of core. One build cannot be both, so a mixed kernel may not ask."""
    if not target.has_split_cores:
        return {"ASCHECK_CORE_TYPE": "MIX"}, ""
    cube, vector = ([f"__DAV_{it}__", f"__DAV_C220_{it}__"] for it in ("CUBE", "VEC"))
    if all(cores):
        return {}, f"#pragma GCC poison {' '.join(cube + vector)}\n"
    return {"ASCHECK_CORE_TYPE": "AIC" if cores[0] else "AIV", **dict.fromkeys(cube if cores[0] else vector, 1)}, ""
