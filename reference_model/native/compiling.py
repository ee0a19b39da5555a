"""From a source file to a program: preprocess it, learn what it declares, and build that text."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from reference_model.native import operators
from reference_model.native.building import build, refuse
from reference_model.native.source import TILING_STRUCT, UNDECLARED, Cores, Source, read_kernels, read_program
from reference_model.native.tiling import Tiling
from reference_model.native.toolchain import Toolchain, toolchain
from specs import UsageError
from specs.schema import Target

_VECTOR, _CUBE = (0, 1), (1, 0)
_ASKS_FOR_ITS_CORE = re.compile(rb"__DAV_(?:C220_)?(?:VEC|CUBE)__|(?:constexpr\s*\(+|[<,]|[^=!]=)\s*g_coreType")


@dataclass(frozen=True)
class Request:
    path: Path
    target: Target
    defines: Mapping[str, object]
    includes: Sequence[Path]
    counting: bool = False  # whether the program counts the lines that it runs


@dataclass(frozen=True)
class CompiledKernel:
    """`files` are the source and all else that went into it. `other_keys` gives its own, if no branch takes a key."""

    program: Path
    entry: str
    struct: str | None
    files: list[Path]
    other_keys: Callable[[int], list[str]]
    has_cores_by_key: bool
    settings: Mapping[str, object] = field(default_factory=dict)  # for `runtime.cpp`


def has_main(request: Request) -> bool:
    with toolchain(request.target) as tools:
        return read_program(tools, request.path, request.defines, request.includes).has_main


def compile_program(request: Request) -> Path:
    def read(macros: Mapping[str, object]) -> Source:
        return read_program(tools, request.path, {**macros, **request.defines}, request.includes)

    with toolchain(request.target) as tools:
        if not _may_ask_for_its_core(source := read({}), request.target):
            halves = [source]
        else:
            halves = [read(_core_macros(it, request.target, is_half=True)) for it in (_VECTOR, _CUBE)]
        return _first_that_builds(partial(build, tools), [[_whole(tools, it).as_program() for it in halves]])


def compile_kernel(
    request: Request, entry: str | None, cores: Cores | None, key: int | None, tiling: Tiling | None
) -> CompiledKernel:
    """The kernel's cores and its tiling struct decide some macros, so it may be preprocessed again with those."""
    defines = ({} if key is None else {"TILING_KEY_VAR": f"{key}ULL"}) | operators.with_types(request.defines)
    sources: dict[Cores, Source] = {}

    def read_with(cores: Cores, around: operators.Surroundings, *, is_half: bool = False) -> Source:
        macros = _core_macros(cores, request.target, is_half=is_half)
        macros |= {TILING_STRUCT: around.struct} if around.struct else {}
        return read_kernels(tools, request.path, macros | defines, request.includes, around.prelude, entry or "")

    def read(cores: Cores) -> Source:
        if cores not in sources:
            given = f"{defines} {entry}".encode(errors="replace")
            alike = (it for it in sources.values() if not _names_its_core(it.written + given))
            sources[cores] = next(alike, None) or read_with(cores, operators.Surroundings(None))
        return sources[cores]

    with toolchain(request.target) as tools:
        if cores is None:
            first = next((it for it in map(read, (_VECTOR, _CUBE)) if it.has_entry), read(_VECTOR))
            cores = first.cores_of(first.entry(), key)
            if cores == UNDECLARED and _may_ask_for_its_core(first, request.target):
                cores = read(_CUBE).cores_of(first.entry(), key)
        kind = cores if any(cores) else _VECTOR
        in_halves = all(kind) and _may_ask_for_its_core(read(kind), request.target)
        kind = _VECTOR if in_halves else kind
        around = operators.surroundings(tools, read(kind), defines, key, tiling or Tiling())
        source = read(kind)
        if in_halves or around.needs_preprocessing(source, defines):
            source = read_with(kind, around, is_half=in_halves)
        elif around.prelude or around.struct:
            source = source.with_tiling(around.prelude, around.struct)
        halves = [read_with(_CUBE, around, is_half=True)] if in_halves else []
        halves = [_whole(tools, it) for it in (*halves, source)]

        def versions() -> Iterator[list[str]]:
            yield [it.with_main(cores, key) for it in halves][::-1]
            if source.host_code():
                yield [it.with_main(cores, key, with_host_code=False) for it in halves][::-1]

        builder = partial(build, tools, layouts=tiling is not None, counting=request.counting)
        program = _first_that_builds(builder, versions())

    def other_keys(key: int) -> list[str]:
        macros = _core_macros(kind, request.target) | defines
        with toolchain(request.target) as again:
            return operators.other_keys(again, request.path, macros, request.includes, key)

    files, by_key = [*source.files, *around.files], any(any(it.cores) for it in source.kernels.values())
    return CompiledKernel(program, source.entry(), around.struct, files, other_keys, by_key)


def _first_that_builds(builder: Callable[..., Path], versions: Iterable[list[str]]) -> Path:
    """Each has the text for the vector cores, and may have one for the cube cores."""
    for texts in versions:
        with suppress(UsageError):
            return builder(*texts)
    return builder(*texts, prunes=False)  # the compiler's advice on a misspelt name needs all the declarations


def _whole(tools: Toolchain, source: Source) -> Source:
    if source.absent:
        refuse(tools, source.as_program(), source.absent)
    return source


def _names_its_core(text: bytes) -> bool:
    """If not, it is preprocessed alike for every kind of core."""
    return b"__DAV_" in text or b"g_coreType" in text


def _may_ask_for_its_core(source: Source, target: Target) -> bool:
    """If not, one build does for both kinds of core."""
    text = source.written
    return target.has_split_cores and _names_its_core(text) and bool(_ASKS_FOR_ITS_CORE.search(text))


def _core_macros(cores: Cores, target: Target, *, is_half: bool = False) -> dict[str, object]:
    """The vendor compiles once for each kind of core. A mixed kernel that does not ask for its kind needs one build."""
    if not target.has_split_cores:
        return {"ASCHECK_CORE_TYPE": "MIX"}
    if all(cores):
        return {}
    kind, name = ("AIC", "CUBE") if cores[0] else ("AIV", "VEC")
    half = {"ASCHECK_HALF": 1 if cores[0] else 2} if is_half else {}
    return {"ASCHECK_CORE_TYPE": kind, f"__DAV_{name}__": 1, f"__DAV_C220_{name}__": 1, **half}
