"""Leaves out of a preprocessed text the declarations that nothing in it names. They are half of a small build."""

import re
from collections import defaultdict

from reference_model.native.toolchain import GENERATED

_APIS = f'\n# 1 "{GENERATED}/ascheck/apis.h" 1'
_ENTERED = re.compile(r'\n# 1 "(.*)" 1')
_VISIBILITY = re.compile(r"\n#pragma GCC visibility.*")
_RETURN = re.compile(r'\n# \d+ ".*" 2')
_DECLARATION = re.compile(r"(?=\n(?:template|inline|struct|using) )")
_API = re.compile(r"\n(?:template <[^({\n]*> |inline |)\w+ ([A-Z]\w*)(?:\(| \{)")  # a function or a struct
_CAPITALISED = re.compile(r"[A-Z]\w*")  # also the end of a longer word, as a pattern with \b is far slower
# libstdc++'s <math.h> has the special functions of C++17. Their header starts with <limits> and the basic algorithms.
_SPECIAL_HEADER = re.compile(r'/bits/specfun\.h" 1.*')
_FIRST_SPECIAL = re.compile(r'\n# 1 ".*/tr1/gamma\.tcc" 1')
_AFTER_SPECIAL = re.compile(r'\n# \d+ ".*/cmath" 2')
_OF_THE_ALGORITHMS = re.compile(
    r"std(?<!\wstd)\b(?:(?!\s*::)|\s*::\s*(?:min|max|numeric_|float_|copy(?!sign)|move|fill|equal|mismatch|lexi|lower_b"
    r"|swap_|advance|distance|next\b|prev|\w*iter|\w*insert))"
)
_SPECIAL_NAMES = (
    "airy_", "cyl_bessel", "cyl_neumann", "ellint_", "expint", "hermite", "hyperg", "laguerre", "legendre",
    "riemann_zeta", "sph_bessel", "sph_neumann", "/tr1/",
)  # fmt: skip
_BETA = re.compile(r"beta(?:[fl]\b|\s*[(<])"), re.compile(r"::\s*beta\b")  # many kernels have a number of this name


def pruned(text: str) -> str:
    """Every line keeps its number. A name loses all its declarations or none, so a mistake here fails to compile."""
    return _without_unnamed_apis(_without_special_functions(text))


def _without_unnamed_apis(text: str) -> str:
    if (start := text.find(_APIS)) < 0 or not (returned := _RETURN.search(text, start)):
        return text
    end = text.rfind("\n}", start, returned.start())  # of the namespace
    parts = _DECLARATION.split(text[start:end])
    unnamed: dict[str, list[int]] = defaultdict(list)
    unread = [text[:start], text[end:]]
    for at, part in enumerate(parts):
        if api := _API.match(part):
            unnamed[api[1]].append(at)
        else:
            unread.append(part)
    while unread:  # one function may call another
        named = unnamed.keys() & _CAPITALISED.findall("\n".join(unread))
        unread = [parts[at] for name in named for at in unnamed.pop(name)]
    for at in (at for places in unnamed.values() for at in places):
        parts[at] = "\n" * parts[at].count("\n")
    return "".join([text[:start], *parts, text[end:]])


def _without_special_functions(text: str) -> str:
    header = _SPECIAL_HEADER.search(text)
    first = header and _FIRST_SPECIAL.search(text, header.end())
    if not header or not first or not (after := _AFTER_SPECIAL.search(text, first.end())):
        return text
    rest = text[after.start() :]
    brings_others = any("/tr1/" not in it for it in _ENTERED.findall(text, first.start(), after.start()))
    if brings_others or any(it in rest for it in _SPECIAL_NAMES) or any(it.search(rest) for it in _BETA):
        return text
    start = first.start() if _OF_THE_ALGORITHMS.search(rest) else header.end()
    return "".join([text[:start], *_VISIBILITY.findall(text, start, after.start()), rest])
