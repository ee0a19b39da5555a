"""What the vendor's build adds to an operator's kernel: its tiling struct, its key and its types."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from reference_model.native.preprocessing import at_its_lines, code_of, defining, preprocess, read_text
from reference_model.native.source import Source, decimal
from reference_model.native.tiling import Tiling
from reference_model.native.toolchain import Toolchain
from specs import UsageError, get_dtype

_DEFINITION = re.compile(r"\bBEGIN_TILING_DATA_DEF\s*\(\s*(\w+)\s*\)(.*?)\bEND_TILING_DATA_DEF", re.DOTALL)
_FIELD = re.compile(r"\bTILING_DATA_FIELD_DEF(?:_ARR|(_STRUCT))?\s*\(((?:[^()]|\([^()]*\))*)\)")
_CONSTANT = re.compile(r"\bconst(?:expr)?\s[\w\s:]+\s(\w+)\s*=([^;{}]+);")
_REGISTERED = re.compile(r"\bREGISTER_TILING_DATA_CLASS\s*\(\s*(\w+)\s*,\s*(\w+)")
# With -dU, the preprocessor lists the names that an #if asks about. So each key shows, there as in code.
_NAME_KEYS = """#include "kernel_operator.h"
#define ASCHECK_NAME_KEY(key) defined(ascheck_key_##key##_end)
#define TILING_KEY_IS(key) ASCHECK_NAME_KEY(key)
"""
_LIKE_A_MACRO = re.compile(r"#|\b(?:_|[A-Z][A-Z\d_]{2,}\b|g_coreType)")
_HEADERS = (".h", ".hpp")
_TYPE_IDS = {"float": "FLOAT", "half": "FLOAT16", "bfloat16_t": "BF16", "double": "DOUBLE", "int4b_t": "INT4"}


@dataclass(frozen=True)
class Surroundings:
    """`prelude` is C++ to go before the source, made from the host's `files`."""

    struct: str | None
    prelude: str = ""
    files: Sequence[Path] = ()

    def needs_preprocessing(self, source: Source, defines: Mapping[str, object]) -> bool:
        """Whether the prelude or the struct's name may have a macro, of the system's, of ours or of the source."""
        if _LIKE_A_MACRO.search(f"{self.prelude} {self.struct}"):
            return True
        defined = {it.decode() for it in re.findall(rb"define\s+(\w+)", source.written)} | defines.keys()
        return not defined.isdisjoint(re.findall(r"\w+", self.struct or ""))


def with_types(defines: Mapping[str, object]) -> dict[str, object]:
    """A DTYPE_X may use a type's other names, and brings ORIG_DTYPE_X and FORMAT_X with it."""
    added: dict[str, object] = {}
    for name, value in ((name, str(it)) for name, it in defines.items() if name.startswith("DTYPE_")):
        try:
            added[name] = value = value if value == "bool" else get_dtype("int32_t" if value == "int" else value).name
        except UsageError:
            continue  # a type of the kernel's own
        added["ASCHECK_ORIG_DTYPES"] = 1
        added[f"ORIG_{name}"] = f"DT_{_TYPE_IDS.get(value, value.removesuffix('_t').upper())}"
        added[name.replace("DTYPE_", "FORMAT_", 1)] = "FORMAT_ND"
    return added | {name: it for name, it in defines.items() if name not in added or not name.startswith("DTYPE_")}


def surroundings(
    tools: Toolchain, source: Source, defines: Mapping[str, object], key: int | None, tiling: Tiling
) -> Surroundings:
    structs = re.finditer(r"\b(?:struct|class)\s+(?:alignas\(\w+\)\s*)?(\w+)\s*(?::[^;{]*)?\{", source.code)
    own = {it[1]: it.start() for it in structs}
    host = ""
    files: list[Path] = []
    lacking = {it for it in re.findall(r"\b[A-Z]\w*TilingData\w*", source.code) if it not in own}
    lacking -= set(re.findall(r"\b(?:using|typename|class)\s+(\w+)", source.code) if lacking else ())
    operator = _operator(source.path.stem)
    if tiling.header or lacking or (not source.registered_struct and "::ascheck::Tiling<" in source.code):
        for header in [Path(tiling.header)] if tiling.header else _host_headers(source, lacking):
            read = preprocess(tools, at_its_lines(header), header.parent, defining(defines), None)
            host += code_of(read.text)
            files += [header, *(it for it in read.headers if it.is_absolute())]
    if tiling.header and not _DEFINITION.search(host):
        raise UsageError(f"{tiling.header} has no BEGIN_TILING_DATA_DEF")
    named = {it for it, at in own.items() if it.lower().endswith(("tiling", "tilingdata")) and not source.is_ours(at)}
    struct = tiling.struct or source.registered_struct or _default_struct(host, operator, key)
    return Surroundings(struct or (named.pop() if len(named) == 1 else None), _structs(host, own), files)


def other_keys(
    tools: Toolchain, path: Path, defines: Mapping[str, object], includes: Sequence[Path], key: int
) -> list[str]:
    """The keys that the kernel has branches for, if none of its branches takes this one."""
    read = preprocess(tools, _NAME_KEYS + at_its_lines(path), path.parent, ["-dU", *defining(defines)], includes)
    text = re.sub(r"(?m)^#(?:define| ).*", "", read.text)
    tests = list(re.finditer(r"ascheck_key_(.*?)_end", text))
    asked = sorted({decimal(it[1]) for it in tests}, key=lambda it: (len(it), it))
    if read.complaint or not asked or not all(map(str.isdecimal, asked)) or str(key) in asked:
        return []
    return [] if re.search(r"\belse\b(?!\s*if)", text[tests[0].start() :].partition("\n}")[0]) else asked


def _operator(name: str) -> str:
    """The same for an operator's type, a variant of it for one key, and its kernel's file."""
    return re.sub(r"_\d+$|_", "", name).lower()


def _host_headers(source: Source, lacking: Collection[str]) -> list[Path]:
    """Those that may define a tiling struct. The preprocessor then tells what they do define."""
    kernel = source.path.resolve()
    # A kernel may be built on another operator's, and on its structs.
    borrowed = (it for file in source.files for it in file.resolve().parents if it.name == "op_kernel")
    texts: dict[Path, str] = {}
    found: list[Path] = []
    for folder in dict.fromkeys([kernel.parent, *borrowed]):
        host = folder.parent / "op_host"
        places = (folder, host, *host.glob("arch[23]2"), *host.glob("op_tiling"))
        files = sorted(it for place in places for it in place.glob("*") if it.suffix in _HEADERS and it.is_file())
        texts |= {it: text for it in files if "BEGIN_TILING_DATA_DEF" in (text := read_text(it))}
        found = found or list(texts)
    # A project with several operators names each one's header after it, or registers a struct for it.
    own = [it for it in found if it.stem in (f"{kernel.stem}_tiling", f"{kernel.stem}_tiling_data")] or [
        it
        for it, text in texts.items()
        if any(_operator(name) == _operator(kernel.stem) for name, _ in _REGISTERED.findall(text))
    ]
    named = [it for it, text in texts.items() if any(name in lacking for name, _ in _DEFINITION.findall(text))]
    return list(dict.fromkeys([*named, *(own or found)]))


def _structs(host: str, own: Collection[str]) -> str:
    """The host's lists as C++, with the constants that give their arrays' lengths."""
    constants = dict(_CONSTANT.findall(host))

    def spelled_out(length: str, depth: int = 0) -> str:
        def value(name: re.Match[str]) -> str:
            return f"({spelled_out(constants[name[1]], depth + 1)})" if name[1] in constants and depth < 8 else name[0]

        return re.sub(r"(?:\w+::)*\b([A-Za-z_]\w*)", value, length)

    lines = ['#include "kernel_tiling/kernel_tiling.h"'] * ("TCubeTiling" in host)
    for name, body in {name: body for name, body in _DEFINITION.findall(host) if name not in own}.items():
        fields = ((nested, [part.strip() for part in it.split(",")]) for nested, it in _FIELD.findall(body))
        # The vendor pads a struct to 8 bytes, and starts one within another at a multiple of 8.
        members = (
            f"{'alignas(8) ' * bool(nested)}{it[0]} {it[-1]}{f'[{spelled_out(it[1])}]' if len(it) > 2 else ''};"
            for nested, it in fields
        )
        lines.append(f"struct alignas(8) {name} {{ {' '.join(members)} }};")
    return "\n".join(lines)


def _default_struct(host: str, kernel: str, key: int | None) -> str | None:
    """The one registered for this key, or else for the operator."""
    pairs, defined = _REGISTERED.findall(host), [name for name, _ in _DEFINITION.findall(host)]
    pairs = [it for it in pairs if _operator(it[0]) == kernel] or pairs
    for_key = {struct for operator, struct in pairs if operator.endswith(f"_{key}")}
    general = {struct for operator, struct in pairs if not re.search(r"_\d+$", operator) and operator != f"{struct}Op"}
    found = for_key or general or set(defined)
    return found.pop() if len(found) == 1 else None
