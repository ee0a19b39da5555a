"""The vendor's compiler takes an explicit specialisation inside a class, as C++17 allows, and g++ does not.

Each becomes a template of its own, which is enabled for its arguments, while the primary is disabled for them.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from reference_model.native.scopes import Edit, angled, head_of, open_braces

_NAME = r"(operator\s*\(\s*\)|\w+)"
_PARAMETER = re.compile(r"(.*?[\s&*])(\w+)\s*(=.*)?")


class _Primary(NamedTuple):
    parameters: tuple[str, ...]
    end: int  # of their list


def edits(code: str, is_users: Callable[[int], bool]) -> Iterator[Edit]:
    """One that is not understood stays, for the compiler to name."""
    taken: dict[_Primary, list[str]] = defaultdict(list)
    for start in (it.start() for it in re.finditer(r"template\s*<\s*>", code) if is_users(it.start())):
        if not (braces := open_braces(code, start)) or not re.search(
            r"\b(?:struct|class)\b", head_of(code, braces[-1])
        ):
            continue
        for head, name, arguments, end in _readings(code, start):
            primary = _primary(code, braces[-1], start, name[1])
            parts = [_PARAMETER.fullmatch(it) for it in primary.parameters] if primary else []
            if not primary or len(named := [it for it in parts if it]) != len(arguments) or None in parts:
                continue
            pairs = list(zip(named, arguments, strict=True))
            if re.search(r"\b(?:struct|class)\s*$", code[head.end() : name.start()]):
                yield *head.span(1), "typename ascheck_Unused"
                yield end, end, ", ascheck_Unused"
                taken.setdefault(primary, [])
            else:
                same = " && ".join(_equals(*it) for it in pairs)
                own = ", ".join(it[0] if it[3] else f"{it[0]} = {argument}" for it, argument in pairs)
                yield *head.span(1), f"{own}, std::enable_if_t<({same}), int> = 0{head[1]}"
                yield name.end(1), end + 1, "\n" * code.count("\n", name.end(1), end)
                taken[primary].append(same)
            break
    for primary, cases in taken.items():
        added = f"std::enable_if_t<!({' || '.join(cases)}), int> = 0" if cases else "typename = void"
        yield primary.end, primary.end, f", {added}"


def _readings(code: str, start: int) -> Iterator[tuple[re.Match[str], re.Match[str], list[str], int]]:
    """Each name with arguments that the declaration may be of, as its return type may have some too."""
    if head := re.compile(r"template\s*<(\s*)>(?=([^;{}]*))").match(code, start):
        for name in re.compile(rf"\b{_NAME}\s*<").finditer(code, *head.span(2)):
            yield head, name, *angled(code, name.end())


def _primary(code: str, brace: int, end: int, name: str) -> _Primary | None:
    """The only member template of this name before `end`."""
    spelled = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", name)))
    declares = re.compile(rf"[^;{{}}(]*?(?:\(\([^;{{}}]*?\)\)[^;{{}}(]*?)*\b{spelled}\s*(?:[({{;]|:(?!:))")
    found = []
    for it in re.compile(r"\btemplate\s*<(?!\s*>)").finditer(code, brace, end):
        parameters, close = angled(code, it.end())
        if declares.match(code, close) and len(open_braces(code[brace:close], close)) == 1:
            found.append(_Primary(tuple(parameters), close))
    return found[0] if len(found) == 1 else None


def _equals(parameter: re.Match[str], argument: str) -> str:
    is_type = parameter[1].strip() in ("typename", "class")
    return f"std::is_same_v<{parameter[2]}, {argument}>" if is_type else f"{parameter[2]} == ({argument})"
