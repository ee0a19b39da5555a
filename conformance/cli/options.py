"""What the subcommands share."""

import json
import os
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click

from specs import UsageError, get_api, list_apis
from specs.catalog import DEFAULT_TARGET

if TYPE_CHECKING:
    from tqdm import tqdm

    from conformance.workers import Workers
    from reference_model.profiles import Profile

EXIT_FINDING = 1
EXIT_UNUSABLE = 2

FILE = click.Path(path_type=Path, readable=False)

target_option = click.option(
    "--target", default=DEFAULT_TARGET, show_default=True, metavar="T", help="910a, 310p, a2, or a SoC name."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone.")
api_option = click.option("--api", "apis", multiple=True, metavar="NAME", help="Only this API; may be repeated.")
seed_option = click.option(
    "--seed", type=click.IntRange(0, (1 << 64) - 1), default=0, metavar="S", help="Fixes the cases."
)
jobs_option = click.option("-j", "--jobs", type=click.IntRange(1, 256), metavar="N", help="Worker processes.")
_WORTH_A_PROCESS = 2000  # cases
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster instead.")
profile_option = click.option(
    "--profile", type=FILE, metavar="CHIP.json", help="Read the assumptions as this chip's probes showed them."
)


def chosen_profile(path: Path | None, target: str) -> "Profile | None":
    from reference_model.profiles import load_profile

    return load_profile(path, target) if path else None


def chosen_apis(given: tuple[str, ...], target: str) -> tuple[str, ...]:
    """The APIs that --api names, in the order of the specs; all that have cases if it names none."""
    wanted = {get_api(name, target).name for names in given for name in names.split(",")}
    names = tuple(api.name for api in list_apis(target) if api.forms and (not wanted or api.name in wanted))
    if without := wanted - set(names):
        raise UsageError(f"{', '.join(sorted(without))} has no cases of its own")
    return names


def open_workers(jobs: int | None, scheduler: str | None, cases: int = 0, **pace: int) -> "closing[Workers]":
    """Without either option, a second process helps with many `cases`, at the `pace` that `WithOneHelper` takes."""
    from conformance.cluster import Cluster
    from conformance.workers import Processes, WithOneHelper, Workers

    if scheduler is None and jobs is None and cases >= _WORTH_A_PROCESS and (os.cpu_count() or 1) > 1:
        return closing(WithOneHelper(**pace))
    if scheduler is None:
        return closing(Processes(jobs) if jobs and jobs > 1 else Workers())
    if jobs not in (None, 1):
        raise UsageError("give -j or --scheduler, not both: the cluster has its own workers")
    return closing(Cluster(scheduler))


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def progress(total: int) -> "tqdm[NoReturn]":
    """A bar on standard error, shown only on a terminal."""
    from tqdm import tqdm

    return tqdm(total=total, unit=" cases", disable=None, leave=False)
