"""The high-level library in C++. A kernel pays only for the functions that it names."""

import re
from collections.abc import Iterator

from reference_model.native.declarations import functions_of
from specs.catalog import list_apis

PLACE = "namespace ascheck_library {}"  # in kernel_operator.h
_KERNEL, _HOST = '#include "kernel_operator.h"\n', '#include "tiling/tiling_api.h"\n'
_CLASS = re.compile(r"\b(?:struct|class)\s+(?:alignas\(\w+\)\s*)?(\w+)\s*(?:\{|:(?!:))")


def declarations_for(code: str) -> str:
    """On one line, so that the lines after it keep their numbers."""
    own = set(_CLASS.findall(code))  # a kernel keeps a class of its own that has a name of the library's
    words = set(re.findall(r"\b[A-Z]\w*", code)) - own | set(re.findall(r"\bAscendC\s*::\s*(\w+)", code))
    apis = [it for it in list_apis() if it.header and words & {*it.spellings}]
    tilings = [
        f"using AscendC::tiling::{it};" for it in sorted({it for api in list_apis() for it in api.tilings} - own)
    ]
    return " ".join([*tilings, "namespace AscendC {", *functions_of(apis), "}"]).replace("\n", " ")


def library_headers() -> dict[str, str]:
    """The text of each header, by its include path."""
    found = {"tiling_api.h": _HOST, "graph/tensor.h": _HOST}
    for name, text in [("kernel_api", _KERNEL), ("tiling_api", _HOST), *_own_headers()]:
        found |= {f"{top}/{name}.h": text for top in ("lib", "adv_api")}
        found |= {f"tiling/{name}.h": text} if text == _HOST and "/" in name else {}
    return found


def _own_headers() -> Iterator[tuple[str, str]]:
    for header in {it.header for it in list_apis() if it.header}:
        folder, _, name = header.rpartition("/")
        yield from ((it, _KERNEL) for it in (header, f"{folder}/kernel_operator_{name}_intf"))
        yield from ((f"{header}_{it}", _HOST) for it in ("tiling", "tiling_intf"))
