"""Turns a compiler's pages of errors into the few lines that name the cause."""

import errno
import os
import re
from collections.abc import Iterator
from functools import cache, lru_cache

from reference_model.errors import Finding, Origin, RuleError
from reference_model.native.toolchain import GENERATED, OWN_FOLDER
from specs import UsageError
from specs.catalog import get_rule

_LINE = re.compile(r"^(?!In file incl| +from )(.+?):(\d+):(?:\d+:)?[ \t]+(.*)$", re.MULTILINE)
_ABSENT = re.compile(r"^(.+): No such file or directory$")
_MISSING = re.compile(
    r"'(\w+)' (?:is not a member of|in namespace) 'AscendC[:']|'AscendC::([\w:]+)' has not been declared"
    r"|named '(\w+)' in namespace 'AscendC'|AscendC::.*' has no member named '(\w+)'"
)
_UNDECLARED = re.compile(
    r"'(\w+)' (?:was not declared|has not been declared|does not name a|is not a namespace-name)"
    r"|no arguments to '(\w+)' that depend|undeclared identifier '(\w+)'"
)
_INTRINSIC = re.compile(r"v[a-z]\w+|(?:copy|load|img2col|set|get|wait|ffts|asc|mad|create|scatter)(?:_\w+)?|__\w+__")
_NO_OVERLOAD = re.compile(r"no matching function for call to '(\w+)")
_OTHER_FORM = "if Ascend C has this form, it is not modelled"
_REASONS = {
    **dict.fromkeys(("MakeTensorTrait", "is_tensorTrait", "SetLayout"), "a TensorTrait has only its type here"),
    **dict.fromkeys(("GetBaseAddr", "Print", "ToFile"), "only the vendor's CPU mode has it"),
    **dict.fromkeys(("GetProgramCounter", "GetArchVersion"), "no source says what a device answers"),
    **dict.fromkeys(
        ("CreateCubeResGroup", "CubeResGroupHandle", "KfcWorkspace", "GetKfcWorkspace", "UpdateKfcWorkspace"),
        "groups of cube cores pass the vendor's own messages",
    ),
}
_MOST_SHOWN = 8
_HOST_FAILURES = (
    *map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.ENOMEM, errno.EACCES, errno.EIO, errno.EMFILE)),
    "out of memory", "memory exhausted", "signal terminated program", "terminated with signal", "limit exceeded",
    "internal compiler error",
)  # fmt: skip
_SUPPLIED_BY = {
    "TILING_KEY_VAR": "the kernel needs a tiling key; give it with --tiling-key",
    "ASCHECK_TILING_STRUCT": (
        "the kernel's tiling struct was not found; name it with --tiling-struct, or name the host's file that has "
        "BEGIN_TILING_DATA_DEF with --tiling-header"
    ),
}


def explain(output: str, what: str = "the kernel", *, text: str = "") -> UsageError | RuleError:
    """An error inside our headers is put at the user's line that led there. `text` is what was compiled."""
    errors, said = list(_errors(output)), [it for it in output.splitlines() if it and not it[0].isspace()]
    quoted = re.compile(r"#error|static.assert")  # the kernel's own words
    failures = [line for line in said if any(it in line for it in _HOST_FAILURES) and not quoted.search(line)]
    # The linker's errors and those in a -D have no line. Any other without one is not about the source.
    if failures or not (errors or "undefined reference" in output or "<command" in output):
        return UsageError("\n".join(["the compiler failed on this host:", *(failures or said)[:_MOST_SHOWN]]))
    for where, message in errors:
        if rule := re.search(r"\[(queue-form|trait-api)\] (.*)", message):
            return RuleError(Finding(get_rule(rule[1]), rule[2], Origin(None, where)))
        tensors = re.findall(r"(?:Local|Global)Tensor<(AscendC::TensorTrait)?", message)
        if len(set(tensors)) > 1:
            return RuleError(Finding(get_rule("trait-mixed"), _shortened(message), Origin(None, where)))
    if (needed := _needed_flags(output)) and "No such file" not in output:
        return UsageError("\n".join(needed))
    # Once a name is missing, most other errors follow from that.
    if lacking := list(_lacking(errors, output, text)):
        return UsageError("\n".join([f"{what} does not compile:", *lacking]))
    lines = list(dict.fromkeys(f"{where}: error: {_shortened(it)}" for where, it in errors)) or said
    more = [f"and {len(lines) - _MOST_SHOWN} more"] * (len(lines) > _MOST_SHOWN)
    return UsageError("\n".join([f"{what} does not compile:", *lines[:_MOST_SHOWN], *more]))


def _lacking(errors: list[tuple[str, str]], output: str, text: str) -> Iterator[str]:
    """Each header, name and form of a call that the kernel lacks, at its first use."""
    found: dict[str, str] = {}
    forms: dict[str, str] = {}
    verdict_on = cache(_verdict)  # it searches all of the text, and one name can be in thousands of errors
    for where, message in errors:
        if header := _ABSENT.search(message):
            hint = "is not found; give its folder with -I. If it is part of CANN, it is not modelled"
            found.setdefault(header[1], f"{where}: error: {header[1]} {hint}")
        elif named := _MISSING.search(message) or _UNDECLARED.search(message):
            name = named[named.lastindex or 0]
            if verdict := verdict_on(name, output, text, is_qualified=named.re is _MISSING):
                found.setdefault(name, f"{where}: error: {name} {verdict}")
        elif (form := _NO_OVERLOAD.search(message)) and re.search(rf"candidate: .*AscendC::{form[1]}\(", output):
            forms.setdefault(form[1], f"{where}: error: {_shortened(message)}; {_OTHER_FORM}")
    yield from (found | forms).values() if found else ()


def _verdict(name: str, output: str, text: str, *, is_qualified: bool) -> str:
    """Nothing for a name of the kernel's own, whose declaration failed on another error."""
    if name in _REASONS:
        return f"is not modelled: {_REASONS[name]}"
    if is_qualified:
        return "is not modelled"
    if f"'AscendC::{name}'" in output:
        return f"is not declared here; write AscendC::{name}"
    if name in _declared(text):
        return ""
    if _INTRINSIC.fullmatch(name) and re.search(rf"\b{name}\s*\(|__{name[2:]}", text):
        return "is not declared; if it is built into the vendor's compiler, it is not modelled"
    return "is not declared; if it is part of Ascend C, it is not modelled" * name[0].isupper()


@lru_cache(maxsize=1)
def _declared(text: str) -> set[str]:
    return {*re.findall(r"(?<=[\w>])\s+(\w+)\s*[=;]", text), *re.findall(r"\btypedef\b[^;]*\b(\w+)\s*;", text)}


def _needed_flags(output: str) -> list[str]:
    """What the vendor's build defines for a kernel, and here the user must."""
    lines = (it for it in output.splitlines() if "error:" in it)
    names = dict.fromkeys(
        name for it in lines for name in re.findall(r"['\"](\w+)['\"]", it.partition("did you mean")[0])
    )
    found = [f"the kernel needs {it}; give its type, as in -D {it}=half" for it in names if it.startswith("DTYPE_")]
    found += [f"the kernel needs {it}; -D {it[5:]}=TYPE supplies it" for it in names if it.startswith("ORIG_DTYPE_")]
    return found + list(dict.fromkeys(text for it in names if (text := _SUPPLIED_BY.get(it))))


def _errors(output: str) -> Iterator[tuple[str, str]]:
    led_from = ""
    for file, line, text in _LINE.findall(output):
        is_ours = file.startswith((str(OWN_FOLDER), GENERATED))
        if text.startswith("In ") or "error:" not in text.partition("'")[0]:
            led_from = led_from or ("" if is_ours or not text.startswith("required from") else f"{file}:{line}")
        else:
            yield led_from if is_ours and led_from else f"{file}:{line}", text.partition("error: ")[2]
            led_from = ""


def _shortened(message: str) -> str:
    return (
        message.replace("AscendC::", "")
        .replace("ascheck::Float16<10>", "half")
        .replace("ascheck::Float16<7>", "bfloat16_t")[:400]
    )
