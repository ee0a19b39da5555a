"""A report as text, JSON and JUnit."""

import re
import shlex
from collections import Counter
from dataclasses import asdict
from typing import Any
from xml.etree import ElementTree

import msgspec

from golden.describe import table
from golden.verdicts.assumptions import AssumptionResult
from golden.verdicts.differences import inputs_text
from golden.verdicts.grouping import Group
from golden.verdicts.reruns import PROBE_PREFIX
from golden.verdicts.tolerance import Tolerance
from golden.verdicts.verdict import FAILING, HARMLESS, ULP_BINS, Report, Verdict
from reference_model.profiles import STATED, Reading
from specs.catalog import shipped

_GROUPS_SHOWN = 10
_APIS_SHOWN = 12


def printable(text: str) -> str:
    """Text from a device or a file, without what could steer a terminal or break XML."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "?", text)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def rerun_command(case: str, ran_on: str) -> str:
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
            lines += [f"      from {inputs}" for inputs in [inputs_text(element.made_from)] if inputs]
    if verdict.state not in ("pass", *HARMLESS):
        lines.append(f"  to run it again: {rerun_command(verdict.id, ran_on)}")
    return list(map(printable, lines))


def group_lines(group: Group) -> list[str]:
    """What the cases of a group share."""
    lines = []
    if len(group.apis) > 1:
        apis = [f"{api} {count}" for api, count in group.apis.items()]
        more = [f"and {len(apis) - _APIS_SHOWN} more"] * (len(apis) > _APIS_SHOWN)
        lines.append(f"By API: {', '.join(apis[:_APIS_SHOWN] + more)}.")
    if group.shared:
        lines.append(f"In all of them {' and '.join(group.shared)}. Such cases that pass: {group.passing}.")
    if group.symptoms:
        lines.append(f"In every case {' and '.join(group.symptoms)}.")
    if group.assumption:
        lines.append("The run speaks against the reading that they were judged by, so the error may be the model's.")
    elif group.rests_on:
        lines.append(f"The wrong elements rest on {', '.join(group.rests_on)}.")
    return lines


def reading_text(name: str, key: str) -> str:
    return "the assumption as stated" if key == STATED else f"{key} ({shipped().bases[name].alternatives[key]})"


def finding(name: str, found: Reading) -> str:
    """What the probes say of an assumption, and no more."""
    basis, reading = shipped().bases[name], reading_text(name, found.reading)
    probes = f"{found.elements} elements of {counted(found.probes, 'probe')}"
    if found.state == "not probed":
        return "No probe of it was judged."
    if not found.probes:
        return "Its probes cannot tell, as they also rest on an assumption that no reading fits."
    if found.state == "unexplained":
        remains = f" Not modelled: {basis.otherwise}." * bool(basis.otherwise)
        return f"No modelled reading fits: {found.unexplained} of {probes} differ from {reading}.{remains}"
    if found.also_fits:
        others = " or ".join(reading_text(name, it) for it in found.also_fits)
        return f"{probes} fit {reading}, but cannot tell it from {others}."
    rivals = "and rule out the other modelled readings" if basis.alternatives else "and no other reading is modelled"
    narrower = f" They also fit the narrower {', '.join(found.narrower)}." * bool(found.narrower)
    return f"{probes} fit {reading}, {rivals}.{narrower}"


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


def counts_line(report: Report) -> str:
    return ", ".join(f"{count} {state}" for state, count in report.counts.items() if count or state == "pass")


def reservations(report: Report) -> list[str]:
    """What a pass does not include."""
    counts, terms = report.counts, report.terms
    found = [f"{counted(counts[it], 'case')} {it}" for it in ("waived", "missing", "skipped") if counts[it]]
    return found + ["some APIs only"] * bool(terms.apis) + ["a loose tolerance"] * (terms.tolerance != Tolerance())


def headline(report: Report) -> str:
    if report.succeeded:
        return ", with ".join(filter(None, ["Passed", " and ".join(reservations(report))]))
    failing = [f"{report.counts[it]} {it}" for it in (*FAILING, "missing") if report.counts[it]]
    groups = f"; {counted(len(report.groups), 'likely cause')}" * bool(report.groups)
    return f"Failed: {', '.join(failing) or 'no case passed'}{groups}"


def _failure_lines(report: Report) -> list[str]:
    lines, ran_on = [], report.journal.ran_on
    for number, (group, example) in enumerate(zip(report.groups[:_GROUPS_SHOWN], report.examples, strict=False), 1):
        lines.append(f"group {number}, {group.title}: {counted(len(group.cases), 'case')}")
        lines += [f"  {it}" for it in (*group_lines(group), "The smallest:", *case_lines(example.verdict, ran_on))]
    lines += [f"and {len(report.groups) - _GROUPS_SHOWN} more groups"] * (len(report.groups) > _GROUPS_SHOWN)
    for state in ("fault", "timeout", "untouched", "not built", "missing", "unjudged"):
        found = [it for it in report.verdicts if it.state == state]
        lines += [line for it in found[:2] for line in case_lines(it, ran_on)]
        lines += [f"and {len(found) - 2} more: {state}"] * (len(found) > 2)
    reasons = Counter(it.detail for it in report.verdicts if it.state == "skipped")
    return lines + [f"{count} skipped: {reason}" for reason, count in reasons.most_common()]


def _assumption_lines(report: Report) -> list[str]:
    lines = []
    for it in report.assumptions:
        probed = report.readings.get(it.name, Reading("not probed"))
        if probed.state == "supported" and probed.reading == it.judged_by and (it.cases or it.judged_by != STATED):
            elsewhere = f"; {it.disagreed} elements of other cases differ, likely for another cause" * bool(it.cases)
            lines.append(f"the probes of {it.name} fit {reading_text(it.name, it.judged_by)}{elsewhere}")
        elif it.state in ("refuted", "in doubt") and it.cases:
            differ = f"{it.disagreed} of {it.agreed + it.disagreed} elements differ, in {len(it.cases)} cases"
            lines.append(f"assumption {it.name} is {it.state}: {conclusion(it)}")
            lines.append(f"  {differ}, first in {it.cases[0]}; the error may be the model's")
        elif it.fits and probed.probes:
            lines.append(f"assumption {it.name} is {it.state}: {conclusion(it)}")
    if any(it.id.startswith(PROBE_PREFIX) for it in report.verdicts):
        states = Counter(it.state for it in report.assumptions)
        lines.append(f"assumptions: {', '.join(f'{count} {state}' for state, count in sorted(states.items()))}")
    return lines


def as_text(report: Report) -> str:
    lines = [*_failure_lines(report), *_assumption_lines(report)]
    for it in report.terms.waivers:
        state = f"{counted(len(it.waived), 'case')} waived" if it.waived else it.state
        lines.append(f"waiver {it.pattern} ({it.reason or it.place}): {state}")
    lines += [f"under the profile {report.terms.profile}"] * bool(report.terms.profile)
    ran_on = f" (run on: {report.journal.ran_on})" * bool(report.journal.ran_on)
    return "\n".join(map(printable, [*lines, judged_line(report), counts_line(report) + ran_on]))


def as_json(report: Report) -> dict[str, Any]:
    return {
        "ok": report.succeeded,
        "digest": report.digest,
        "target": report.target,
        "ran_on": report.journal.ran_on,
        "date": report.date,
        "profile": msgspec.to_builtins(report.terms.profile),
        "counts": report.counts,
        "judged": report.judged,
        "judged_by_case": {it.id: it.judged for it in report.verdicts},
        "warnings": report.warnings,
        "groups": [asdict(it) | {"smallest": it.cases[0]} for it in report.groups],
        "waivers": [asdict(it) | {"state": it.state} for it in report.terms.waivers],
        "assumptions": [asdict(it) for it in report.assumptions],
        "ulps": {api: dict(zip(ULP_BINS, it.counts.tolist(), strict=True)) for api, it in report.ulps.items()},
        "cases": [asdict(it) for it in report.verdicts if it.state != "pass"],
    }


def _note_judged(node: ElementTree.Element, count: int) -> None:
    properties = ElementTree.SubElement(node, "properties")
    ElementTree.SubElement(properties, "property", name="judged_elements", value=str(count))


def as_junit(report: Report) -> bytes:
    allow_missing = report.terms.allow_missing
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
                case_lines(verdict, report.journal.ran_on)
            )
    for attribute, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
    return bytes(ElementTree.tostring(suite, encoding="utf-8", xml_declaration=True))
