"""The host's code in a kernel's file, such as a launcher for PyTorch. A run of the kernel alone has no need of it."""

import re
from bisect import bisect
from collections.abc import Callable, Sequence

from reference_model.native.scopes import declarations

# The preprocessor's error for a header that only host code can use.
LACKS_HOST_HEADER = re.compile(
    r"error: (?:(?:torch|torch_npu|ATen|c10|pybind11|gtest|acl|aclnn|aclnnop|register|exe_graph|graph|log|toolchain)/"
    r"|platform/|(?:Python|securec|aclrtlaunch_\w+)\.h:)"
)
_OF_A_HOST_LIBRARY = re.compile(
    r"\b(?:(?:at|c10\w*|torch\w*|ge|gert|py)\s*(?:::|;)|pybind11|acl(?!Float16)[A-Zrn]|ACL_)"
)
_NO_FUNCTION = r"(?!\b(?:struct|class|enum|union|using|typedef|static_assert|decltype|alignas|operator)\b)"
_FUNCTION = re.compile(rf"(?:{_NO_FUNCTION}[^=({{])*?{_NO_FUNCTION}\b(\w+)\s*\(")
_CLASS = re.compile(r"\s*(?:struct|class)\s+(\w+)[^;{]*\{(?s:.*)\}\s*;")
_ATTRIBUTE = re.compile(r"__attribute__\s*\(\(.*?\)\)+|\btemplate\s*<[^(]*?>(?=\s*\w)")


def host_code(code: str, on_device: Sequence[int], is_users: Callable[[int], bool]) -> list[tuple[int, int]]:
    """The functions and classes with no mark for the device that the rest does not need, and what names a library.

    `on_device` are the places of those marks, in order.
    """
    needed: set[str] = set()
    host: dict[tuple[int, int], str] = {}  # each with its name
    for start, end in (it for it in declarations(code) if is_users(it[1] - 1)):
        text = code[start:end]
        named = _FUNCTION.match(bare := _ATTRIBUTE.sub(" ", text)) or _CLASS.fullmatch(bare)
        is_marked = bisect(on_device, start - 1) != bisect(on_device, end - 1) or "[aicore]" in text
        if not is_marked and (named or _OF_A_HOST_LIBRARY.search(text)):
            host[start, end] = named[1] if named else ""
        else:
            needed.update(re.findall(r"\w+", text))
    while kept := [it for it, name in host.items() if name in needed and not _OF_A_HOST_LIBRARY.search(code, *it)]:
        for start, end in kept:
            needed.update(re.findall(r"\w+", code[start:end]))
            del host[start, end]
    return list(host)
