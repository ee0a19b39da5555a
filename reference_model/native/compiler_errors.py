"""Turns a compiler's pages of errors into the few lines that name the cause."""

import re
from collections.abc import Iterator

from reference_model.errors import Finding, Origin, RuleError
from specs import UsageError
from specs.catalog import get_rule

_LINE = re.compile(r"^(.+?):(\d+):(?:\d+:)?\s+(.*)$", re.MULTILINE)
_MISSING = re.compile(
    r"'(\w+)' (?:is not a member of|in namespace) 'AscendC'|'AscendC::(\w+)' has not been declared"
    r"|named '(\w+)' in namespace 'AscendC'|AscendC::.*' has no member named '(\w+)'"
)
_UNDECLARED = re.compile(r"'(\w+)' was not declared|no arguments to '(\w+)' that depend|undeclared identifier '(\w+)'")
_MOST_SHOWN = 8


def explain(output: str, own_folders: tuple[str, ...]) -> UsageError | RuleError:
    """`own_folders` hold our headers. An error inside them is put at the user's line that led there."""
    errors = list(_errors(output, own_folders))
    for where, message in errors:
        if rule := re.search(r"\[(queue-form|trait-api)\] (.*)", message):
            return RuleError(Finding(get_rule(rule[1]), rule[2], Origin(None, where)))
        tensors = re.findall(r"(?:Local|Global)Tensor<(AscendC::TensorTrait)?", message)
        if len(set(tensors)) > 1:
            return RuleError(Finding(get_rule("trait-mixed"), _shortened(message), Origin(None, where)))
    missing: dict[str, str] = {}
    for where, message in errors:
        if found := _MISSING.search(message):
            missing.setdefault(name := found[found.lastindex or 0], f"{where}: error: {name} is not modelled")
        elif (found := _UNDECLARED.search(message)) and found[found.lastindex or 0][0].isupper():
            name, hint = found[found.lastindex or 0], "; if it is part of Ascend C, it is not modelled"
            if f"'AscendC::{name}'" in output:
                hint = f" here; write AscendC::{name}"
            missing.setdefault(name, f"{where}: error: {name} is not declared{hint}")
    # Once a name is missing, most other errors follow from that.
    lines = list(missing.values()) or list(dict.fromkeys(f"{where}: error: {_shortened(it)}" for where, it in errors))
    lines = lines or [it for it in output.splitlines() if it.strip()]
    more = [f"and {len(lines) - _MOST_SHOWN} more"] * (len(lines) > _MOST_SHOWN)
    return UsageError("\n".join(["the kernel does not compile:", *lines[:_MOST_SHOWN], *more]))


def _errors(output: str, own_folders: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    led_from = ""
    for file, line, text in _LINE.findall(output):
        is_ours = file.startswith(own_folders)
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
