"""`ascheck fuzz` and `replay`."""

import shlex
import time
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING

import click
import msgspec

from conformance.cli import options
from conformance.cli.options import EXIT_FINDING, FILE, json_option, print_json, progress, target_option
from specs import UsageError, get_target

if TYPE_CHECKING:
    from conformance.fuzz.campaign import Campaign
    from conformance.fuzz.folder import Finding

_DEFAULT_SECONDS = 60
_DEFAULT_TIMEOUT = 10
_STATUS_SECONDS = {True: 0.5, False: 30}  # on a terminal, and in a log
_FAILURES_SHOWN = 10


def _finite(context: click.Context, parameter: click.Parameter, value: float | None) -> float | None:
    if value is not None and not 0 < value <= 1e9:
        raise click.BadParameter(f"{value:g} is not a positive number of seconds")
    return value


_backend_option = click.option(
    "--backend", default="model", show_default=True, metavar="B", help="model, module:Class, bundle, or npu:SOC."
)
_timeout_option = click.option(
    "--timeout", type=float, callback=_finite, default=_DEFAULT_TIMEOUT, show_default=True, metavar="SECONDS",
    help="A case that takes longer has hung.",
)  # fmt: skip


@click.command()
@_backend_option
@target_option
@options.api_option
@click.option("--seconds", type=float, callback=_finite, metavar="N",
              help=f"Stop after this long in all. {_DEFAULT_SECONDS} if --cases is not given.")  # fmt: skip
@click.option("--cases", type=click.IntRange(1), metavar="N", help="Stop after this many cases in all.")
@options.seed_option
@click.option("--illegal/--no-illegal", default=None,
              help="Expect illegal cases to be refused. By default, if the backend has checks_rules.")  # fmt: skip
@_timeout_option
@options.profile_option
@options.jobs_option
@options.scheduler_option
@json_option
@click.option("-o", "--output", type=FILE, required=True, metavar="DIR", help="The same command resumes here.")
def fuzz(
    backend: str, target: str, apis: tuple[str, ...], seconds: float | None, cases: int | None, seed: int,
    illegal: bool | None, timeout: float, profile: Path | None, jobs: int | None, scheduler: str | None, as_json: bool,
    output: Path,
) -> int:  # fmt: skip
    """Search a backend for defects. Each finding is a small golden file in DIR/findings."""
    chip = get_target(target).name
    names = options.chosen_apis(apis, chip) if apis else ()
    followed = options.chosen_profile(profile, chip)

    from conformance.fuzz import batches, folder
    from conformance.fuzz.campaign import Campaign
    from conformance.fuzz.checker import release_checkers

    try:
        with folder.claimed(output), options.open_workers(jobs, scheduler) as workers:
            checks_rules = workers.do(partial(batches.checks_rules, backend, timeout, followed))
            settings = batches.Settings(
                backend, chip, names, seed, checks_rules if illegal is None else illegal, timeout, followed
            )
            campaign = Campaign(output, settings, workers)
            _follow(campaign, seconds or (None if cases else _DEFAULT_SECONDS), cases, quiet=as_json)
    except KeyboardInterrupt:
        click.echo("\nascheck: stopped; the same command resumes", err=True)
        raise
    finally:
        release_checkers()
    state = campaign.state
    if not state.counts.get("pass") and not state.findings:
        lacking, unjudged = (state.counts.get(it, 0) for it in ("lacking", "unjudged"))
        raise UsageError(f"the backend lacked {lacking} cases and {unjudged} define no result, so nothing was tested")
    _summarise(campaign, as_json=as_json)
    return EXIT_FINDING if state.findings else 0


def _status(campaign: "Campaign") -> str:
    state = campaign.state
    covered = ", ".join(f"{name} {met}/{total}" for name, (met, total) in campaign.coverage().items() if total)
    rate = state.cases / max(state.seconds, 1e-3)
    return f"{state.cases} cases in {state.seconds:.0f} s ({rate:.0f}/s); {len(state.findings)} findings; {covered}"


def _reproduction(campaign: "Campaign", finding: "Finding") -> str:
    settings = campaign.state.settings
    timeout = ["--timeout", f"{settings.timeout:g}"] * (settings.timeout != _DEFAULT_TIMEOUT)
    return shlex.join(["ascheck", "replay", str(campaign.path_of(finding)), "--backend", settings.backend, *timeout])


def _follow(campaign: "Campaign", seconds: float | None, cases: int | None, *, quiet: bool) -> None:
    from tqdm import tqdm

    if campaign.state.cases:
        click.echo(f"ascheck: resuming after {campaign.state.cases} cases", err=True)
    shown = time.monotonic()
    with tqdm(bar_format="{desc}", disable=None, leave=False, dynamic_ncols=True) as line:
        for new in campaign.run(seconds, cases):
            for finding in () if quiet else new:
                line.write(f"{finding.name}, at case {finding.first_case}:\n{indent(finding.detail, '  ')}")
            if time.monotonic() - shown > _STATUS_SECONDS[not line.disable]:
                shown = time.monotonic()
                (partial(click.echo, err=True) if line.disable else line.set_description_str)(_status(campaign))


def _summarise(campaign: "Campaign", *, as_json: bool) -> None:
    state = campaign.state
    counts = {name: state.counts.get(name, 0) for name in ("pass", "failed", "lacking", "skipped", "unjudged")}
    if as_json:
        findings = [
            msgspec.to_builtins(it) | {"file": str(campaign.path_of(it)), "reproduce": _reproduction(campaign, it)}
            for it in state.findings
        ]
        totals = {"cases": state.cases, "seconds": round(state.seconds, 1), "counts": counts, "judged": state.judged}
        print_json(totals | {"coverage": campaign.coverage(), "findings": findings})
        return
    click.echo(_status(campaign))
    click.echo(
        ", ".join(f"{count} {name}" for name, count in counts.items() if count) + f"; {state.judged} elements judged"
    )
    if campaign.avoided:
        click.echo(f"left out after a hang: {', '.join(campaign.avoided)}")
    for it in state.findings:
        click.echo(f"{it.name}: {it.count} cases, of {', '.join(it.seen_in)}\n  {_reproduction(campaign, it)}")


@click.command()
@click.argument("file", type=FILE, metavar="FILE.h5")
@click.argument("case", required=False)
@_backend_option
@_timeout_option
def replay(file: Path, case: str | None, backend: str, timeout: float) -> int:
    """Run a finding, or any golden file, on a backend. CASE is an id or a number."""
    from conformance.fuzz.checker import CaseChecker
    from golden import GoldenFile
    from golden.verdicts.reruns import stored_profile

    counts, judged = Counter[str](), 0
    with GoldenFile(file) as goldens, closing(CaseChecker(backend, timeout, stored_profile(goldens))) as checker:
        chosen = goldens if case is None else [goldens[int(case) if case.isdecimal() else case]]
        # Illegal cases can harm a device, so one goes only where it is expected or was found.
        takes_illegal = checker.checks_rules or goldens.provenance.get("found_on") == backend
        with progress(len(chosen)) as bar:
            for golden in chosen:
                bar.update()
                if golden.case.broken_rule and not takes_illegal:
                    counts["skipped"] += 1
                    continue
                check = checker.check(golden.case, golden.expected)
                counts[check.state] += 1
                judged += check.judged
                if (failure := check.failure) and counts["failed"] <= _FAILURES_SHOWN:
                    detail = checker.explained(golden.case, failure)
                    bar.write(f"{golden.id}: {failure.kind}\n" + indent(f"{detail}\n{golden.case!r}", "  "))
    summary = ", ".join(f"{count} {name}" for name, count in counts.items()) + f"; {judged} elements judged"
    if not counts["pass"] + counts["failed"]:
        raise UsageError(f"backend '{backend}' ran no case of {file} that can be judged: {summary}")
    click.echo(f"{file} on {backend}: {summary}")
    return EXIT_FINDING if counts["failed"] else 0
