"""What the vendor's build adds to an operator's kernel: its tiling struct, its key and its types."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from reference_model.native.source import Source, code_of, decoded
from specs import UsageError, get_dtype

_DEFINITION = re.compile(r"\bBEGIN_TILING_DATA_DEF\s*\(\s*(\w+)\s*\)(.*?)\bEND_TILING_DATA_DEF", re.DOTALL)
_FIELD = re.compile(r"\bTILING_DATA_FIELD_DEF(?:_ARR|_STRUCT)?\s*\(((?:[^()]|\([^()]*\))*)\)")
_CONSTANT = re.compile(
    r"^(?:static +|inline +)*const(?:expr)? [\w ]+ (\w+) *=([^;{}]+);|^ *# *define +(\w+) +(.+)", re.MULTILINE
)
_REGISTERED = re.compile(r"\bREGISTER_TILING_DATA_CLASS\s*\(\s*(\w+)\s*,\s*(\w+)")
_HEADERS = (".h", ".hpp")
_TYPE_IDS = {"float": "FLOAT", "half": "FLOAT16", "bfloat16_t": "BF16", "double": "DOUBLE", "int4b_t": "INT4"}


@dataclass(frozen=True)
class Surroundings:
    """`prelude` is C++ to go before the source."""

    defines: dict[str, object]
    prelude: str = ""
    struct: str | None = None


def with_types(defines: Mapping[str, object]) -> dict[str, object]:
    """A DTYPE_X may use a type's other names, and brings ORIG_DTYPE_X and FORMAT_X with it."""
    added: dict[str, object] = {}
    for name, value in ((name, str(it)) for name, it in defines.items() if name.startswith("DTYPE_")):
        try:
            added[name] = value = value if value == "bool" else get_dtype("int32_t" if value == "int" else value).name
        except UsageError:
            continue  # a type of the kernel's own
        added[f"ORIG_{name}"] = f"DT_{_TYPE_IDS.get(value, value.removesuffix('_t').upper())}"
        added[name.replace("DTYPE_", "FORMAT_", 1)] = "FORMAT_ND"
    return added | {name: it for name, it in defines.items() if name not in added or not name.startswith("DTYPE_")}


def surroundings(
    source: Source, includes: Sequence[Path], key: int | None, struct: str | None, header: Path | None
) -> Surroundings:
    code = "\n".join(_with_includes(source.path, includes, set()))
    defines: dict[str, object] = {} if key is None else {"TILING_KEY_VAR": f"{key}ULL"}
    _check_key(code, key)
    registered = re.search(r"\bREGISTER_TILING_DEFAULT\s*\(\s*([\w:]+)\s*\)", code)
    own = re.findall(r"\b(?:struct|class)\s+(?:alignas\(\w+\)\s*)?(\w+)\s*(?::[^;{]*)?\{", code)
    struct, prelude = struct or (registered[1] if registered else None), ""
    if header or (not registered and "GET_TILING_DATA" in code):
        host = _host_code(source.path, header)
        prelude = _structs(host, own)
        struct = struct or _default_struct(host, key)
    if struct is None and len(named := {it for it in own if re.search(r"(?i)tiling(data)?$", it)}) == 1:
        struct = named.pop()
    return Surroundings(defines | ({"ASCHECK_TILING_STRUCT": struct} if struct else {}), prelude, struct)


def _text(path: Path) -> str:
    try:
        return decoded(path.read_bytes()).replace("\r\n", "\n")
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None


def _with_includes(path: Path, folders: Sequence[Path], seen: set[Path]) -> Iterator[str]:
    seen.add(path.resolve())
    yield code_of(text := _text(path))
    for name in re.findall(r'^\s*#\s*include\s*"([^"\n]+)"', text, re.MULTILINE):
        found = next((it for folder in (path.parent, *folders) if (it := folder / name).is_file()), None)
        if found and found.resolve() not in seen:
            yield from _with_includes(found, folders, seen)


def _check_key(code: str, key: int | None) -> None:
    """A key that no branch has would run nothing, in silence."""
    asked = [it.strip().rstrip("uUlL") for it in re.findall(r"\bTILING_KEY_IS\s*\(([^()]*)\)", code)]
    has_fallback = re.search(
        r"\belse\b(?!\s*if)|!\s*TILING_KEY_IS", code[code.find("TILING_KEY_IS") :].partition("\n}")[0]
    )
    if key is not None and asked and all(map(str.isdecimal, asked)) and key not in map(int, asked) and not has_fallback:
        raise UsageError(f"--tiling-key is {key}; the kernel has the keys {', '.join(dict.fromkeys(asked))}")


def _host_code(kernel: Path, header: Path | None) -> str:
    if header:
        if not _DEFINITION.search(code := "\n".join(reversed(list(_with_includes(header, (), set()))))):
            raise UsageError(f"{header} has no BEGIN_TILING_DATA_DEF")
        return code
    folder = kernel.resolve().parent
    host = folder.parent / "op_host"
    files = sorted(
        it for place in (folder, host, *host.glob("arch[23]2")) for it in place.glob("*") if it.suffix in _HEADERS
    )
    files = [it for it in files if it.is_file() and _DEFINITION.search(code_of(_text(it)))]
    # A project with several operators names each one's header after it.
    files = [it for it in files if it.stem in (f"{kernel.stem}_tiling", f"{kernel.stem}_tiling_data")] or files
    seen: set[Path] = set()
    return "\n".join(code for it in files for code in reversed(list(_with_includes(it, (), seen))))


def _structs(host: str, own: Sequence[str]) -> str:
    """The host's lists as C++, with the constants that give their arrays' lengths."""
    constants = {it[1] or it[3]: it[2] or it[4] for it in _CONSTANT.finditer(host)}

    def spelled_out(length: str, depth: int = 0) -> str:
        def value(name: re.Match[str]) -> str:
            return f"({spelled_out(constants[name[1]], depth + 1)})" if name[1] in constants and depth < 8 else name[0]

        return re.sub(r"(?:\w+::)*\b([A-Za-z_]\w*)", value, length)

    lines = []
    for name, body in {name: body for name, body in _DEFINITION.findall(host) if name not in own}.items():
        fields = ([part.strip() for part in it.split(",")] for it in _FIELD.findall(body))
        members = (f"{it[0]} {it[-1]}{f'[{spelled_out(it[1])}]' if len(it) > 2 else ''};" for it in fields)
        lines.append(f"struct {name} {{ {' '.join(members)} }};")
    return "\n".join(lines)


def _default_struct(host: str, key: int | None) -> str | None:
    """The one registered for this key, or else for the operator."""
    pairs, defined = _REGISTERED.findall(host), [name for name, _ in _DEFINITION.findall(host)]
    for_key = {struct for operator, struct in pairs if operator.endswith(f"_{key}")}
    general = {struct for operator, struct in pairs if not re.search(r"_\d+$", operator) and operator != f"{struct}Op"}
    found = for_key or general or set(defined)
    return found.pop() if len(found) == 1 else None
