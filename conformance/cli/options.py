"""What the subcommands share."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click

from specs.catalog import DEFAULT_TARGET

if TYPE_CHECKING:
    from tqdm import tqdm

EXIT_FINDING = 1
EXIT_UNUSABLE = 2

FILE = click.Path(path_type=Path, readable=False)

target_option = click.option(
    "--target", default=DEFAULT_TARGET, show_default=True, metavar="T", help="910a, 310p, a2, or a SoC name."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone.")


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def progress(total: int) -> "tqdm[NoReturn]":
    """A bar on standard error, shown only on a terminal."""
    from tqdm import tqdm

    return tqdm(total=total, unit=" cases", disable=None, leave=False)
