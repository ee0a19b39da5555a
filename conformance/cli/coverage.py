"""`ascheck coverage`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from conformance.cli import options
from conformance.cli.options import FILE, json_option, print_json, progress

if TYPE_CHECKING:
    from conformance.coverage.report import ApiCoverage, Tally


@click.command()
@click.argument("file", type=FILE, metavar="FILE.h5")
@options.api_option
@json_option
def coverage(file: Path, apis: tuple[str, ...], as_json: bool) -> None:
    """Say what a golden file exercises of each API, and what it does not. --api lists an API's holes."""
    from conformance.coverage import report
    from conformance.coverage.goals import KINDS
    from golden import GoldenFile

    with GoldenFile(file) as goldens:
        target, names = goldens.target, options.chosen_apis(apis, goldens.target) if apis else ()
        with progress(sum(goldens.apis.get(it, 0) for it in names or goldens.apis)) as bar:
            found = report.coverage(goldens, names, bar.update)
    if as_json:
        print_json({"target": target, "apis": msgspec.to_builtins(found)})
        return
    present = {name: it for name, it in found.items() if it.cases}
    click.echo(f"{file}: {len(present)} of {len(found)} APIs have cases, on {target}")
    for name, own in present.items():
        click.echo(f"{name}: {own.cases} cases; {_summary(own.goals.values())}")
        if names:
            _list_holes(own)
    if absent := [name for name in found if name not in present]:
        click.echo(f"no case of {', '.join(absent)}")
    for kind in KINDS:
        click.echo(f"{kind:>12}: {_summary(it.goals[kind] for it in present.values())}")
    click.echo(f"{sum(len(it.judge_nothing) for it in present.values())} legal cases judge no result, and meet no goal")


def _summary(tallies: Iterable["Tally"]) -> str:
    counts = [(len(it.met), len(it.excused), len(it.holes)) for it in tallies]
    met, excused, holes = (sum(it[at] for it in counts) for at in range(3))
    return f"{met} goals met, {excused} out of reach, {holes} holes"


def _list_holes(own: "ApiCoverage") -> None:
    for kind, tally in own.goals.items():
        for goal in tally.holes:
            click.echo(f"  hole in {kind}: {goal}")
        for goal, why in tally.excused.items():
            click.echo(f"  out of reach: {goal}: {why}")
