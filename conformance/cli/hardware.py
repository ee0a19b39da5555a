"""`ascheck export`, and the form of `compare` that judges a run's results."""

from pathlib import Path
from typing import Literal

import click

from conformance.cli.options import EXIT_FINDING, FILE, print_json, progress


@click.command()
@click.argument("file", type=FILE, metavar="FILE.h5")
@click.option("-o", "--output", type=FILE, required=True, metavar="DIR")
@click.option("--data", type=click.Choice(["bin", "npy"]), help="Only the inputs and goldens, in this format.")
def export(file: Path, output: Path, data: Literal["bin", "npy"] | None) -> None:
    """Write a folder that runs the cases on a device."""
    from golden import GoldenFile
    from golden.export import bundle

    with GoldenFile(file) as goldens, progress(len(goldens)) as bar:
        count, total = bundle.export(goldens, output, data or "bundle", bar.update), len(goldens)
    click.echo(
        f"{output}: {count} cases{f'; {total - count} more are illegal or unsupported' if count < total else ''}"
    )


def compare_results(
    file: Path,
    results: Path,
    *,
    allow_missing: bool,
    as_json: bool,
    junit: Path | None,
    html: Path | None,
    rtol: float,
    atol: float,
    forgive: float,
) -> int:
    from golden import GoldenFile
    from golden.arrays import FORMATS
    from golden.files import require_writable, write_file
    from golden.verdicts import judging, page, reports
    from golden.verdicts.results import open_results

    tolerance = judging.Tolerance(rtol, atol, forgive)
    require_writable([junit, html], [file, results], is_read=lambda it: it.suffix.lower() in FORMATS)
    with GoldenFile(file) as goldens, open_results(results, goldens.digest) as found, progress(len(goldens)) as bar:
        report = judging.judge(goldens, goldens.digest, found, tolerance, bar.update)
    succeeded = report.succeeded(allow_missing=allow_missing)
    if junit:
        write_file(junit, reports.as_junit(report, allow_missing=allow_missing))
    if html:
        write_file(html, page.as_html(report).encode())
    for warning in report.warnings:
        click.echo(f"warning: {reports.printable(warning)}", err=True)
    if as_json:
        print_json(reports.as_json(report, succeeded=succeeded))
    else:
        click.echo(reports.as_text(report))
    return 0 if succeeded else EXIT_FINDING
