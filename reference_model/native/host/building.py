"""Compiles an operator's host code against our headers. Each file is compiled once, whichever others change."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from reference_model.native.compiler_errors import explain
from reference_model.native.coverage import COUNTING, notes_of
from reference_model.native.host.project import Project
from reference_model.native.preprocessing import at_its_lines, defining, preprocess
from reference_model.native.toolchain import GENERATED, Toolchain, digest, finish, own_code, toolchain
from specs import get_target

_MAIN = Path(__file__).with_name("main.cpp")
_FORWARDING = f"{GENERATED}-host"
_AT_ONCE = 4
# A shared header tells the two sides apart by that macro. The vendor's headers bring these two in by many ways.
_PRELUDE = '#undef __CCE_AICORE__\n#include "ascheck/host/definition.h"\n#include "ascheck/host/tiling_data.h"\n'
_RUNTIME_HEADERS = (
    "tiling_context", "tiling_parse_context", "infer_shape_context", "infer_shape_range_context", "shape", "tensor",
    "infer_datatype_context", "storage_shape", "storage_format", "runtime_attrs", "continuous_vector", "tiling_data",
    "extended_kernel_context", "kernel_context",
)  # fmt: skip
_UTILITY_HEADERS = (
    "util/math_util", "util/platform_util", "util/shape_util", "util/const_util", "tiling_base_util",
    "infershape_elewise_util", "infershape_broadcast_util", "runtime_util",
)  # fmt: skip
# Our header, and those of the vendor that it stands for.
_STANDS_FOR = {
    "types": (
        "securec", "graph/types", "graph/c_types", "graph/ge_error_codes", "graph/ascend_string",
        "graph/utils/type_utils", "graph/operator", "graph/tensor",
    ),
    "definition": (
        "register/op_def", "register/op_def_registry", "register/op_impl_registry", "register/device_op_impl_registry",
        "register/op_ct_impl_registry", "register/register", "platform/soc_spec",
        "platform/platform_info", "platform/platform_infos_def",
        *(f"{top}runtime/{it}" for top in ("", "exe_graph/") for it in _RUNTIME_HEADERS),
    ),
    "tiling_class": ("op_host/tiling_base_class",),
    "tiling_data": ("register/tilingdata_base",),
    "template_keys": (
        "template_argument", "ascendc/host_api/tiling/template_argument", "tiling/template_argument",
        "utils/tiling/template_argument",
    ),
    "library_tilings": ("kernel_tiling/kernel_tiling",),
    "logging": (
        "log/log", "op_common/log/log", "op_log", "log/ops_log", "error/ops_error", "slog", "toolchain/slog",
        "dlog_pub", "base/err_msg", "err_mgr", "error_manager/error_manager",
    ),
    "utilities": tuple(f"{top}{it}" for top in ("", "op_host/", "op_common/op_host/") for it in _UTILITY_HEADERS),
}  # fmt: skip


@dataclass(frozen=True)
class BuiltHost:
    """`notes` are those of the line counters, by object. `files` are the sources and all that they include."""

    program: Path
    notes: Mapping[str, Path]
    files: list[Path]


def build_host(project: Project) -> BuiltHost:
    with toolchain(get_target(project.target)) as tools:
        _write_forwarding_headers(tools)
        tools.write_host_functions()
        main = digest(tools.identity, tools.header_flags, own_code(), _MAIN.read_bytes())
        jobs, files = {main: [*tools.header_flags, str(_MAIN)]}, []
        for source in project.sources("op_host"):
            options = [f"-I{_FORWARDING}", *defining(project.defines)]
            read = preprocess(tools, _PRELUDE + at_its_lines(source), source.parent, options, project.search_path)
            if read.complaint or read.absent:
                raise explain(read.absent + read.complaint, "the host code")
            name = digest(main, read.text)
            (tools.work / f"{name}.ii").write_text(read.text, encoding="utf-8", errors="surrogateescape")
            jobs[name] = [f"{name}.ii", "-gdwarf-5", "-g1", *COUNTING]
            files += [source, *(it for it in read.headers if it.is_absolute())]
        objects = {name: tools.cache / f"{name}.o" for name in jobs}
        if not (program := tools.cache / digest(*jobs, "host")).is_file():
            _compile(tools, [(name, it) for name, it in jobs.items() if not objects[name].is_file()])
            linked = finish(tools.start([*map(str, objects.values()), "--coverage", "-no-pie", "-o", "host"]))
            if linked.complaint:
                raise explain(linked.complaint, "the host code")
            (tools.work / "host").replace(program)
    return BuiltHost(program, {name: notes_of(it) for name, it in objects.items() if name != main}, files)


def _write_forwarding_headers(tools: Toolchain) -> None:
    for ours, theirs in _STANDS_FOR.items():
        for name in theirs:
            path = tools.work / _FORWARDING / f"{name}.h"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f'#include "ascheck/host/{ours}.h"\n', encoding="utf-8")


def _compile(tools: Toolchain, jobs: list[tuple[str, list[str]]]) -> None:
    for first in range(0, len(jobs), _AT_ONCE):
        started = {name: tools.start(["-c", *it, "-o", f"{name}.o"]) for name, it in jobs[first : first + _AT_ONCE]}
        for name, ended in [(name, finish(it)) for name, it in started.items()]:
            if ended.complaint:
                raise explain(ended.complaint, "the host code")
            for made in (*tools.work.glob(f"{name}.gcno"), tools.work / f"{name}.o"):
                made.replace(tools.cache / made.name)
