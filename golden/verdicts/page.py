"""A report as one HTML page, with no script and nothing to fetch. page.html lays it out."""

from collections import Counter, defaultdict
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from golden.export.printing import calls_under_test
from golden.verdicts import reports
from golden.verdicts.differences import inputs_text
from golden.verdicts.verdict import FAILING, HARMLESS, STATES, ULP_BINS, Report, Verdict
from reference_model.profiles import DEVICE, STATED, place_of
from specs import list_apis
from specs.catalog import shipped
from specs.release import VERSION


def _shown(value: object) -> object:
    return reports.printable(value) if type(value) is str else value


def _tone(states: Counter[str]) -> str:
    if any(states[it] for it in FAILING):
        return "bad"
    return "open" if states["missing"] or states["waived"] or not states["pass"] else "good"


def _coverage(report: Report) -> dict[str, dict[str, Counter[str]]]:
    """The states of each API's cases, by output type."""
    found: dict[str, dict[str, Counter[str]]] = defaultdict(dict)
    for (api, dtype), states in sorted(report.grid.items()):
        found[api][dtype] = states
    return found


def _not_judged(report: Report) -> dict[str, list[Verdict]]:
    """The cases that are neither passed, nor in a group, nor under a waiver."""
    states = [it for it in STATES if it not in ("pass", "mismatch", "waived") and report.counts[it]]
    return {state: [it for it in report.verdicts if it.state == state] for state in states}


def as_html(report: Report) -> str:
    pages = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"number": "{:,}".format, "tone": _tone, "cpp": calls_under_test, "inputs": inputs_text}
    judged_by_api = Counter[str]()
    for verdict in report.verdicts:
        judged_by_api[verdict.api] += verdict.judged
    return pages.get_template("page.html").render(
        report=report,
        counts=report.counts,
        profile=report.terms.profile,
        place=place_of(report.journal.mode),
        coverage=_coverage(report),
        judged_by_api=judged_by_api,
        uncovered=[it.name for it in list_apis(report.target) if it.forms and not judged_by_api[it.name]],
        not_judged=_not_judged(report),
        results={it.name: it for it in report.assumptions},
        bases=shipped().bases,
        words=reports,
        DEVICE=DEVICE,
        HARMLESS=HARMLESS,
        STATED=STATED,
        ULP_BINS=ULP_BINS,
        VERSION=VERSION,
    )
