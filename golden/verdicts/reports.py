"""A report as text, JSON and JUnit."""

import re
import shlex
from collections import Counter
from dataclasses import asdict
from typing import Any
from xml.etree import ElementTree

from golden.describe import table
from golden.verdicts.assumptions import PROBE_PREFIX, AssumptionResult
from golden.verdicts.judging import HARMLESS, ULP_BINS, Report, Verdict
from specs.catalog import shipped

_CASES_SHOWN = 10


def printable(text: str) -> str:
    """Text from a device or a file, without what could steer a terminal or break XML."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "?", text)


def _rerun_command(case: str, ran_on: str) -> str:
    mode, soc = [*ran_on.partition(",")[0].split(), "", ""][:2]
    chip = [] if mode == "model" else ["-v", soc or "SOC"]
    device = ["-d", found[1]] if (found := re.search(r", device (\d+)", ran_on)) else []
    return shlex.join(["./run.sh", "-r", mode or "npu", *chip, *device, "-f", case, "-o", f"again-{case}"])


def case_lines(verdict: Verdict, ran_on: str) -> list[str]:
    lines = [f"{verdict.id}: {verdict.state}{f' ({verdict.detail})' if verdict.detail else ''}"]
    lines += [f"  {verdict.judged} elements judged"] * bool(verdict.judged)
    for it in verdict.differences:
        rows = [["element", "observed", "accepted", "rests on"]]
        rows += [[str(e.index), e.observed, e.accepted, e.rests_on] for e in it.shown]
        lines.append(f"  {it.buffer}: {it.wrong + it.guards} of {it.elements} elements, from {it.first} to {it.last}")
        head, *body = table(rows)
        lines.append(f"    {head}")
        for line, element in zip(body, it.shown, strict=True):
            lines.append(f"    {line}")
            inputs = [f"{name} = {value}" for name, value in element.made_from.values.items()]
            inputs += [f"more of {name}" for name in element.made_from.more_in]
            lines += [f"      from {', '.join(inputs)}"] * bool(inputs)
    if verdict.state not in ("pass", *HARMLESS):
        lines.append(f"  to run it again: {_rerun_command(verdict.id, ran_on)}")
    return list(map(printable, lines))


def conclusion(result: AssumptionResult) -> str:
    """What a run says of an assumption, beyond its state."""
    basis = shipped().bases[result.name]
    fits, untried = (
        "; ".join(f"{key} ({basis.alternatives[key]})" for key in keys) for keys in (result.fits, result.open)
    )
    if result.state in ("confirmed", "held"):
        excused = "the differences are put down to another assumption" * bool(result.disagreed)
        parts = [excused, fits and f"it also fits {fits}", untried and f"not ruled out: {untried}"]
        return "; ".join(filter(None, parts))
    if fits:
        return f"it fits {fits}"
    return f"no modelled alternative fits{f'; there remains: {basis.otherwise}' if basis.otherwise else ''}"


def judged_line(report: Report) -> str:
    return f"{report.judged} elements judged, in {sum(bool(it.judged) for it in report.verdicts)} cases"


def as_text(report: Report) -> str:
    lines = []
    for state in ("mismatch", "fault", "timeout", "untouched", "not built", "missing", "unjudged"):
        found = [it for it in report.verdicts if it.state == state]
        shown = found[: _CASES_SHOWN if state == "mismatch" else 2]
        lines += [line for it in shown for line in case_lines(it, report.ran_on)]
        lines += [f"and {len(found) - len(shown)} more: {state}"] * (len(found) > len(shown))
    reasons = Counter(it.detail for it in report.verdicts if it.state == "skipped")
    lines += [f"{count} skipped: {reason}" for reason, count in reasons.most_common()]
    for it in report.assumptions:
        if it.state in ("refuted", "in doubt"):
            differ = f"{it.disagreed} of {it.agreed + it.disagreed} elements differ, in {len(it.cases)} cases"
            lines.append(f"assumption {it.name} is {it.state}: {conclusion(it)}")
            lines.append(f"  {differ}, first in {it.cases[0]}; the error may be the model's")
        elif it.fits and any(case.id.startswith(f"{PROBE_PREFIX}{it.name}-") for case in report.verdicts):
            lines.append(f"assumption {it.name} is {it.state}: {conclusion(it)}")
    if any(it.id.startswith(PROBE_PREFIX) for it in report.verdicts):
        states = Counter(it.state for it in report.assumptions)
        lines.append(f"assumptions: {', '.join(f'{count} {state}' for state, count in sorted(states.items()))}")
    lines.append(judged_line(report))
    counts = ", ".join(f"{count} {state}" for state, count in report.counts.items() if count or state == "pass")
    return printable("\n".join([*lines, f"{counts}{f' (run on: {report.ran_on})' if report.ran_on else ''}"]))


def as_json(report: Report, *, succeeded: bool) -> dict[str, Any]:
    return {
        "ok": succeeded,
        "digest": report.digest,
        "ran_on": report.ran_on,
        "counts": report.counts,
        "judged": report.judged,
        "judged_by_case": {it.id: it.judged for it in report.verdicts},
        "warnings": report.warnings,
        "assumptions": [asdict(it) for it in report.assumptions],
        "ulps": {api: dict(zip(ULP_BINS, it.tolist(), strict=True)) for api, it in report.ulps.items()},
        "cases": [asdict(it) for it in report.verdicts if it.state != "pass"],
    }


def _note_judged(node: ElementTree.Element, count: int) -> None:
    properties = ElementTree.SubElement(node, "properties")
    ElementTree.SubElement(properties, "property", name="judged_elements", value=str(count))


def as_junit(report: Report, *, allow_missing: bool) -> bytes:
    tags = {"pass": "", "mismatch": "failure"} | dict.fromkeys([*HARMLESS, *["missing"] * allow_missing], "skipped")
    if not report.counts["pass"]:
        tags["unjudged"] = "error"
    suite = ElementTree.Element("testsuite", name="ascheck compare", tests=str(len(report.verdicts)))
    _note_judged(suite, report.judged)
    for verdict in report.verdicts:
        case = ElementTree.SubElement(suite, "testcase", classname=printable(verdict.api), name=printable(verdict.id))
        _note_judged(case, verdict.judged)
        if tag := tags.get(verdict.state, "error"):
            ElementTree.SubElement(case, tag, message=verdict.state).text = "\n".join(
                case_lines(verdict, report.ran_on)
            )
    for attribute, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
    return bytes(ElementTree.tostring(suite, encoding="utf-8", xml_declaration=True))
