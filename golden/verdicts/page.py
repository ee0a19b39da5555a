"""A report as one HTML page, with no script and nothing to fetch."""

import math
from collections import Counter
from collections.abc import Iterable
from html import escape

from golden.verdicts.judging import HARMLESS, MOST_DETAILS, STATES, ULP_BINS, Report, Verdict
from golden.verdicts.reports import case_lines, conclusion, judged_line, printable

_COLOURS = {"confirmed": "good", "held": "open", "in doubt": "bad", "refuted": "bad"}
_STYLE = """
body { font: 15px system-ui, sans-serif; margin: 2em auto; max-width: 75em; padding: 0 1em; color: #1c2430 }
table { border-collapse: collapse } th, td { padding: .2em .6em; border: 1px solid #d5d9e0; text-align: left }
.good { background: #dcf3e1 } .bad { background: #fbd9d6 } .open { background: #fdf0c8 }
pre { overflow-x: auto; background: #f4f5f7; padding: .6em } figure { display: inline-block; margin: .5em 1em .5em 0 }
.map { display: flex; height: 1.1em; max-width: 50em; margin-bottom: 1em; border: 1px solid #d5d9e0 }
.map i { flex: 1 } .map .bad { background: #c9372c }
svg text { font-size: 10px; text-anchor: middle }
"""


def _text(value: object) -> str:
    return escape(printable(str(value)))


def _table(head: Iterable[object], rows: Iterable[str]) -> str:
    return f"<table><tr>{''.join(f'<th>{_text(it)}' for it in head)}{''.join(f'<tr>{it}' for it in rows)}</table>"


def _cell(states: Counter[str] | None) -> str:
    if not states:
        return "<td>"
    others = states.keys() - {"pass", *HARMLESS}
    kind = "bad" if others - {"missing", "not built"} else "open" if others or not states["pass"] else "good"
    title = ", ".join(f"{states[it]} {it}" for it in STATES if states[it])
    return f'<td class="{kind}" title="{title}">{states["pass"]}/{states.total()}'


def _histogram(api: str, counts: list[int]) -> str:
    bars = []
    for at, (label, count) in enumerate(zip(ULP_BINS, counts, strict=True)):
        height, x = round(60 * math.log1p(count) / math.log1p(max(counts))), 42 * at + 21
        bars.append(f'<rect x="{x - 17}" y="{74 - height}" width="34" height="{height}" fill="#4a78b5"/>')
        bars.append(f'<text x="{x}" y="{71 - height}">{count or ""}</text><text x="{x}" y="87">{label}</text>')
    return f'<figure><svg width="294" height="90">{"".join(bars)}</svg><figcaption>{_text(api)}</figcaption></figure>'


def _case(verdict: Verdict, ran_on: str, *, is_open: bool) -> str:
    head, *rest = case_lines(verdict, ran_on)
    maps = (
        f"<p>Where in {_text(it.buffer)}, from element 0 to {it.elements - 1}:<div class=map>"
        + "".join(f"<i class={'bad' if count else 'good'} title={count}></i>" for count in it.where)
        + "</div>"
        for it in verdict.differences
    )
    lines = "\n".join(rest)
    summary = f"<details{' open' * is_open}><summary>{_text(head)}</summary>"
    return f"{summary}<pre>{_text(lines)}</pre>{''.join(maps)}</details>"


def as_html(report: Report) -> str:
    apis, types = (sorted({key[side] for key in report.grid}) for side in (0, 1))
    grid = (f"<th>{_text(api)}{''.join(_cell(report.grid.get((api, it))) for it in types)}" for api in apis)
    assumptions = (
        f"<td>{_text(it.name)}<td class={_COLOURS[it.state]}>{it.state}"
        f"<td>{it.agreed}<td>{it.disagreed}<td>{_text(conclusion(it))}"
        for it in report.assumptions
    )
    histograms = [_histogram(api, it.tolist()) for api, it in report.ulps.items() if it[1:].any()]
    failures = sorted((it for it in report.verdicts if it.state != "pass"), key=lambda it: STATES.index(it.state))
    parts = [
        f"<!doctype html><html lang=en><meta charset=utf-8><title>ascheck compare</title><style>{_STYLE}</style>",
        f"<h1>Conformance report</h1><p>Goldens {_text(report.digest[:16])}",
        f"<p>Run on: {_text(report.ran_on or 'unknown')}",
        _table(STATES, ["".join(f"<td>{it}" for it in report.counts.values())]),
        f"<p>{judged_line(report)}.",
        *(f"<p>Warning: {_text(it)}" for it in report.warnings),
        "<h2>Cases that pass, by API and output type</h2>" + _table(["", *types], grid),
        "<h2>Distance from the model's value, in ulp (heights are logarithmic)</h2>",
        "".join(histograms) or "<p>No finite float result differs from the model's.",
        "<h2>Assumptions</h2>"
        + _table(["Name", "State", "Elements that agree", "that differ", "What fits"], assumptions),
        f"<h2>Cases that do not pass{f' (the first {MOST_DETAILS})' * (len(failures) > MOST_DETAILS)}</h2>",
        "".join(_case(it, report.ran_on, is_open=not at) for at, it in enumerate(failures[:MOST_DETAILS]))
        or "<p>None.",
    ]
    return "\n".join(parts)
