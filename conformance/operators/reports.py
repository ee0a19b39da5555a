"""The outcome of a check as text, JSON, JUnit and a page."""

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from textwrap import indent
from typing import Any
from xml.etree import ElementTree

from jinja2 import Environment, FileSystemLoader

from conformance.operators.campaign import Failure, Outcome
from conformance.operators.signatures import LEADING
from conformance.operators.space import Trial
from golden.verdicts.reports import printable
from reference_model.native.preprocessing import read_text

Repeat = Callable[[Trial], str]  # the command, or the Python call, that runs one case again

_REFUSALS_SHOWN = 3
_VALUES_SHOWN = 8


def lines_not_run(outcome: Outcome) -> dict[str, list[int]]:
    """By file. The compiler gives a lone brace the code that cleans up after an exception, so that is no line."""
    missed = {}
    for file, lines in groupby(sorted(outcome.lines.with_code - outcome.lines.ran), key=lambda it: it[0]):
        text = read_text(Path(file)).split("\n") if Path(file).is_file() else []
        if numbers := [at for _, at in lines if "".join(text[at - 1 : at]).strip("{}; \t\r")]:
            missed[_shown(file)] = numbers
    return missed


def as_text(outcome: Outcome, repeat: Repeat) -> str:
    failures = (f"{_failure_text(outcome, it, repeat)}\n" for it in outcome.failures)
    return _shown("\n".join([*failures, *_remarks(outcome), conclusion(outcome)]))


def conclusion(outcome: Outcome) -> str:
    name = f"{outcome.space.definition.name} on {outcome.target}"
    if not outcome.cases:
        return f"{name} does not pass: its host code refuses every shape that was tried"
    if outcome.failed:
        return f"{name} fails {outcome.failed} of {outcome.cases} cases"
    if not outcome.judged:
        return f"{name} does not pass: in {outcome.cases} cases the reference gave no finite element to judge"
    return f"{name} passes {outcome.cases} cases, with {outcome.judged} elements judged"


def _shown(text: str) -> str:
    """With paths from the current folder."""
    return printable(re.sub(rf"(?<![^\s(]){re.escape(os.path.join(Path.cwd(), ''))}", "", text))  # noqa: PTH118


def _failure_text(outcome: Outcome, failure: Failure, repeat: Repeat) -> str:
    answer, trial = failure.answer, failure.verdict.trial
    lines = [failure.fault.text]
    if not answer.crash:
        fields = ", ".join(f"{name}={_brief(it)}" for name, it in failure.verdict.tiling.items())
        lines.append(f"tiling: key {answer.key}, {answer.blocks} blocks, {answer.workspace} bytes of workspace")
        lines += [f"  {fields}"] * bool(fields)
    lines.append(f"to run it again: {repeat(trial)}")
    head = f"FAILED {outcome.space.described(trial)}, {trial.recipe} data ({failure.count} drawn cases fail so)"
    return "\n".join([head, indent("\n".join(lines), "  ")])


def _brief(value: Any) -> str:
    if not isinstance(value, list):
        return f"{value:.200}" if isinstance(value, str) else str(value)
    return f"[{', '.join([*map(_brief, value[:_VALUES_SHOWN]), *['...'] * (len(value) > _VALUES_SHOWN)])}]"


def _refusals(outcome: Outcome) -> list[tuple[int, str, str]]:
    """For each reason: how many cases, the smallest of them, and its message."""
    space, groups = outcome.space, dict[str, list[Any]]()
    for it in sorted(outcome.refused, key=lambda it: space.elements(it.trial)):
        groups.setdefault(re.sub(r"(?<![:\d])\d+", "", it.answer.refusal), []).append(it)
    ordered = sorted(groups.values(), key=len, reverse=True)
    return [(len(it), space.described(it[0].trial), _shown(it[0].answer.refusal)) for it in ordered]


def _remarks(outcome: Outcome) -> Iterator[str]:
    space = outcome.space
    yield from map(str, outcome.warnings.values())
    if others := outcome.failed - sum(it.count for it in outcome.failures):
        yield f"{others} more cases fail in other ways"
    if outcome.refused:
        yield f"the host code refused {len(outcome.refused)} shapes:"
    for count, case, reason in _refusals(outcome)[:_REFUSALS_SHOWN]:
        yield f"  {count} such as {case}: {reason}"
    if missed := lines_not_run(outcome):
        yield f"lines that no case ran{' (a case that broke a rule is not counted)' * bool(outcome.failed)}:"
        yield from (f"  {file}: {_runs(numbers)}" for file, numbers in missed.items())
    if space.definition.rows_left_out:
        yield f"{space.definition.rows_left_out} combinations of types have a type or a format that is not modelled"
    if outcome.keys:
        sizes = "".join(f"; {name} up to {it}" for name, it in outcome.largest.items() if name not in LEADING)
        sizes += f"; tensors of up to {outcome.most_elements} elements" * any(it in LEADING for it in outcome.largest)
        yield (
            f"reached: {len(outcome.types)} of {len(space.rows)} combinations of types; the keys "
            f"{_runs(sorted(outcome.keys))}; up to {max(outcome.blocks)} blocks{sizes}"
        )
    yield from [f"saved {outcome.saved} cases as goldens"] * bool(outcome.saved)
    yield from (f"{count} cases are not saved: {reason}" for reason, count in outcome.not_saved.items())


def _runs(numbers: list[int]) -> str:
    runs = ([it for _, it in run] for _, run in groupby(enumerate(numbers), key=lambda it: it[1] - it[0]))
    return ", ".join(f"{it[0]}-{it[-1]}" if len(it) > 1 else str(it[0]) for it in runs)


def as_json(outcome: Outcome, repeat: Repeat) -> dict[str, Any]:
    def counted(counter: Counter[int]) -> dict[str, int]:
        return {str(it): count for it, count in sorted(counter.items())}

    return {
        "ok": outcome.passed,
        "operator": outcome.space.definition.name,
        "target": outcome.target,
        "cases": outcome.cases,
        "failed": outcome.failed,
        "judged": outcome.judged,
        "refused": len(outcome.refused),
        "failures": [_failure_json(outcome, it, repeat) for it in outcome.failures],
        "refusals": [dict(zip(("count", "smallest", "reason"), it, strict=True)) for it in _refusals(outcome)],
        "warnings": [_shown(str(it)) for it in outcome.warnings.values()],
        "keys": counted(outcome.keys),
        "blocks": counted(outcome.blocks),
        "lines_not_run": lines_not_run(outcome),
        "saved": outcome.saved,
        "not_saved": outcome.not_saved,
    }


def _failure_json(outcome: Outcome, failure: Failure, repeat: Repeat) -> dict[str, Any]:
    space, trial, answer = outcome.space, failure.verdict.trial, failure.answer
    launch = {"key": answer.key, "blocks": answer.blocks, "workspace": answer.workspace}
    return {
        "shapes": {
            it.name: shape for it, shape in zip(space.definition.inputs, space.input_shapes(trial), strict=True)
        },
        "dtypes": {it.name: name for it, name in zip(space.definition.tensors, trial.row.types, strict=True)},
        "attributes": json.loads(json.dumps(trial.plain_attributes), parse_constant=str),
        "data": trial.recipe,
        "count": failure.count,
        "message": _shown(failure.fault.text),
        "tiling": None if answer.crash else {**launch, "fields": failure.verdict.tiling},
        "repeat": repeat(trial),
    }


def as_junit(outcome: Outcome, repeat: Repeat) -> bytes:
    """A test for each failure, or else one for the whole check."""
    name = outcome.space.definition.name
    failures = [
        (outcome.space.described(it.verdict.trial), _failure_text(outcome, it, repeat)) for it in outcome.failures
    ]
    tests = failures or [(f"{outcome.cases} cases", "" if outcome.passed else conclusion(outcome))]
    suite = ElementTree.Element("testsuite", name="ascheck check", tests=str(len(tests)))
    suite.set("failures", str(0 if outcome.passed else len(tests)))
    for title, problem in tests:
        case = ElementTree.SubElement(suite, "testcase", classname=printable(name), name=printable(title))
        if problem:
            ElementTree.SubElement(case, "failure", message=conclusion(outcome)).text = _shown(problem)
    ElementTree.SubElement(suite, "system-out").text = _shown("\n".join([*_remarks(outcome), conclusion(outcome)]))
    return bytes(ElementTree.tostring(suite, encoding="utf-8", xml_declaration=True))


def as_html(outcome: Outcome, repeat: Repeat) -> str:
    listings = {}
    for file, numbers in lines_not_run(outcome).items():
        source = read_text(Path(file)).split("\n")
        listings[file] = {at: printable(source[at - 1].rstrip().expandtabs(4)) for at in numbers}
    page = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True).get_template("page.html")
    return page.render(
        passed=outcome.passed,
        conclusion=conclusion(outcome),
        failures=[_shown(_failure_text(outcome, it, repeat)) for it in outcome.failures],
        remarks=_shown("\n".join(_remarks(outcome))),
        listings=listings,
    )
