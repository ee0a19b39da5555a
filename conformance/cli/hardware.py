"""`ascheck export`, the form of `compare` that judges a run's results, and `diff`."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from conformance.cli.options import (
    EXIT_FINDING,
    FILE,
    api_option,
    chosen_profile,
    json_option,
    open_workers,
    print_json,
    progress,
)
from specs import UsageError, get_api

if TYPE_CHECKING:
    from golden import GoldenFile
    from golden.verdicts.verdict import Report

_CHANGES_SHOWN = 20


def _apis_in(goldens: "GoldenFile", given: tuple[str, ...]) -> dict[str, int]:
    """The APIs that --api names, or all, each with its number of cases."""
    names = [it if it in goldens.apis else get_api(it).name for names in given for it in names.split(",")]
    if absent := [it for it in names if it not in goldens.apis]:
        raise UsageError(f"{goldens.path} has no case of {', '.join(absent)}; `ascheck show` lists its APIs")
    return {it: goldens.apis[it] for it in names or goldens.apis}


@click.command()
@click.argument("file", type=FILE, metavar="FILE.h5")
@api_option
@click.option("-o", "--output", type=FILE, required=True, metavar="DIR")
@click.option("--data", type=click.Choice(["bin", "npy"]), help="Only the inputs and goldens, in this format.")
def export(file: Path, apis: tuple[str, ...], output: Path, data: Literal["bin", "npy"] | None) -> None:
    """Write a folder that runs the cases on a device."""
    from golden import GoldenFile
    from golden.export import bundle

    with GoldenFile(file) as goldens:
        chosen = _apis_in(goldens, apis)
        with progress(total := sum(chosen.values())) as bar:
            count = bundle.export(goldens, output, data or "bundle", bar.update, chosen)
    click.echo(
        f"{output}: {count} cases{f'; {total - count} more are illegal or unsupported' if count < total else ''}"
    )


def compare_results(
    file: Path, results: Path, *, apis: tuple[str, ...], known_failures: Path | None, profile: Path | None,
    save_profile: Path | None, allow_missing: bool, as_json: bool, junit: Path | None, html: Path | None,
    rtol: float, atol: float, forgive: float, jobs: int | None,
) -> int:  # fmt: skip
    from golden import GoldenFile
    from golden.arrays import FORMATS
    from golden.files import require_writable, write_file
    from golden.verdicts import judging, page, reports
    from golden.verdicts.results import open_results
    from golden.verdicts.tolerance import Tolerance
    from golden.verdicts.verdict import Terms
    from golden.verdicts.waivers import read_waivers

    tolerance, inputs = Tolerance(rtol, atol, forgive), [file, results, profile, known_failures]
    require_writable([junit, html, save_profile], inputs, is_read=lambda it: it.suffix.lower() in FORMATS)
    with GoldenFile(file) as goldens:
        chosen = _apis_in(goldens, apis)
        waivers = [it for it in (read_waivers(known_failures) if known_failures else ()) if it.is_for(goldens.target)]
        only = tuple(chosen) if apis else ()
        terms = Terms(tolerance, chosen_profile(profile, goldens.target), waivers, only, allow_missing)
        with (
            open_results(results, goldens.digest) as found,
            open_workers(jobs, None, sum(chosen.values()) * bool(profile)) as workers,
            progress(sum(chosen.values())) as bar,
        ):
            details = judging.MOST_DETAILS * bool(as_json or junit)
            report = judging.judge(goldens, found, terms, details, bar.update, workers.in_order)
    said = _save_profile(report, save_profile) if save_profile else []
    if junit:
        write_file(junit, reports.as_junit(report))
    if html:
        write_file(html, page.as_html(report).encode())
    for warning in report.warnings:
        click.echo(f"warning: {reports.printable(warning)}", err=True)
    if as_json:
        print_json(reports.as_json(report))
    else:
        click.echo(reports.as_text(report))
    for line in said:
        click.echo(reports.printable(line), err=as_json)
    return 0 if report.succeeded else EXIT_FINDING


def _save_profile(report: "Report", path: Path) -> list[str]:
    """Gives a line on each assumption whose probes do not simply bear it out."""
    from golden.files import write_file
    from golden.verdicts.reports import finding
    from reference_model.profiles import STATED, encode_profile

    if (profile := report.as_profile()) is None:
        raise UsageError("no probe was judged, so there is no profile; run a default file, or `generate --probes`")
    write_file(path, encode_profile(profile))
    states = Counter(it.state for it in profile.assumptions.values())
    plain = [("supported", STATED), ("not probed", STATED)]
    return [
        f"{path}: profile {profile}",
        *(
            f"  {name}: {finding(name, it)}"
            for name, it in profile.assumptions.items()
            if (it.state, it.reading) not in plain
        ),
        f"  readings: {', '.join(f'{count} {state}' for state, count in states.most_common())}",
    ]


@click.command()
@click.argument("old", type=FILE, metavar="OLD.json")
@click.argument("new", type=FILE, metavar="NEW.json")
@json_option
def diff(old: Path, new: Path, as_json: bool) -> int:
    """Show what changed between two outputs of `compare --json`. The status is 1 if anything newly fails."""
    from golden.verdicts.changes import changed_assumptions, changed_cases, read_summary
    from golden.verdicts.reports import printable

    before, after = read_summary(old), read_summary(new)
    cases, assumptions = changed_cases(before, after), changed_assumptions(before, after)
    if before.digest != after.digest:
        click.echo("warning: the runs have different goldens, so one id may name two different cases", err=True)
    if as_json:
        print_json({kind: list(map(asdict, it)) for kind, it in cases.items()} | {"assumptions": assumptions})
        return EXIT_FINDING if cases["newly_failing"] else 0
    lines = [f"old: {before.ran_on or old}", f"new: {after.ran_on or new}"]
    for kind, changes in cases.items():
        shown = changes[: _CHANGES_SHOWN * (kind != "still_failing")]
        lines.append(f"{len(changes)} {kind.replace('_', ' ')}")
        lines += [f"  {it.id}: {it.old} -> {it.new}{f' ({it.detail})' * bool(it.detail)}" for it in shown]
        lines += [f"  and {len(changes) - len(shown)} more, which --json lists"] * (0 < len(shown) < len(changes))
    lines += [f"assumption {name}: {was} -> {now}" for name, (was, now) in assumptions.items()]
    click.echo("\n".join(map(printable, lines)))
    return EXIT_FINDING if cases["newly_failing"] else 0
