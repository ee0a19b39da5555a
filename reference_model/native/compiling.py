"""From a source file to a program: preprocess it, learn what it declares, and build that text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from reference_model.native import operators
from reference_model.native.building import build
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
    """`files` are the source and all else that went into it. `other_keys` are its branches', if none takes the key."""

    program: Path
    entry: str
    struct: str | None
    files: list[Path]
    other_keys: list[str]


def has_main(request: Request) -> bool:
    with toolchain(request.target) as tools:
        return read_program(tools, request.path, request.defines, request.includes).has_main


def compile_program(request: Request) -> Path:
    with toolchain(request.target) as tools:
        return build(tools, read_program(tools, request.path, request.defines, request.includes).as_program())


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
            cores = read(_CUBE).cores_of(first.entry(), key) if cores == UNDECLARED else cores
        kind = cores if any(cores) else _VECTOR
        around = operators.surroundings(tools, read(kind), defines, key, tiling or Tiling())
        source = read(kind, around.prelude, around.struct) if around.prelude or around.struct else read(kind)
        program = build(tools, source.with_main(cores, key), layouts=tiling is not None)
        macros = _core_macros(kind, request.target)[0] | defines
        others = [] if key is None else operators.other_keys(tools, request.path, macros, request.includes, key)
    return CompiledKernel(program, source.entry(), around.struct, [*source.files, *around.files], others)


def _core_macros(cores: Cores, target: Target) -> tuple[dict[str, object], str]:
    """The vendor compiles once for each kind of core. One build cannot be both, so a mixed kernel may not ask."""
    if not target.has_split_cores:
        return {"ASCHECK_CORE_TYPE": "MIX"}, ""
    cube, vector = ([f"__DAV_{it}__", f"__DAV_C220_{it}__"] for it in ("CUBE", "VEC"))
    if all(cores):
        return {}, f"#pragma GCC poison {' '.join(cube + vector)}\n"
    return {"ASCHECK_CORE_TYPE": "AIC" if cores[0] else "AIV", **dict.fromkeys(cube if cores[0] else vector, 1)}, ""
