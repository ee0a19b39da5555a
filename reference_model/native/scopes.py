"""The little that is known of C++'s grammar: where declarations, classes and template parameters begin and end."""

import re
from collections.abc import Iterator

Edit = tuple[int, int, str]  # a stretch of the text, and what takes its place

_OPENS_NAMESPACE = re.compile(r"\s*(?:(?:inline\s+)?namespace\b[^=]*|extern\s*)")
_ENDS_AS_FUNCTION = re.compile(r"\)(?:\s|\b(?:const|noexcept|try)\b)*(?:->[^=]*)?$")


def declarations(code: str) -> Iterator[tuple[int, int]]:
    """The start and end of each one that stands directly in a namespace. `code` has no literals."""
    start, depth, is_function = 0, 0, False
    for it in re.finditer(r"[{};]", code):
        if it[0] == "{" and not depth and _OPENS_NAMESPACE.fullmatch(code, start, it.start()):
            start = it.end()
        elif it[0] == "{":
            is_function = is_function if depth else bool(_ENDS_AS_FUNCTION.search(code[start : it.start()]))
            depth += 1
        elif it[0] == "}" and not depth:
            start = it.end()
        elif not (depth := depth - (it[0] == "}")) and (it[0] == ";" or is_function):
            yield start, it.end()
            start, is_function = it.end(), False


def open_braces(code: str, at: int) -> list[int]:
    """Those that are open at this place, from the outermost in."""
    opened: list[int] = []
    for it in re.finditer(r"[{}]", code[:at]):
        if it[0] == "{":
            opened.append(it.start())
        elif opened:
            opened.pop()
    return opened


def head_of(code: str, brace: int) -> str:
    """What a brace belongs to."""
    return code[max(code.rfind(it, 0, brace) for it in ";{}") + 1 : brace]


def is_in_a_namespace(code: str, at: int) -> bool:
    """Directly, and so not in a class or a function."""
    return all(_OPENS_NAMESPACE.fullmatch(head_of(code, it)) for it in open_braces(code, at)[-1:])


def qualifier(code: str, at: int) -> str:
    """The namespaces around this place, as they stand before a name."""
    names = (re.search(r"\bnamespace\s+([\w:]+)", head_of(code, it)) for it in open_braces(code, at))
    return "".join(f"{it[1]}::" for it in names if it)


def angled(code: str, start: int) -> tuple[list[str], int]:
    """The items of the list that begins at `start`, after its <, and the place of its >."""
    items, angles, brackets = [], 0, 0
    for it in re.compile(r"[][<>(){},]").finditer(code, start):
        brackets += (it[0] in "([{") - (it[0] in ")]}")
        if not brackets and not angles and it[0] in ",>":
            items.append(" ".join(code[start : it.start()].split()))
            start = it.end()
            if it[0] == ">":
                return items, it.start()
        elif not brackets:
            angles += (it[0] == "<") - (it[0] == ">")
    return [], len(code)


def blank(text: str) -> str:
    """The same lines, with only the preprocessor's own."""
    return "\n".join(it if it.startswith("#") else " " for it in text.split("\n"))
