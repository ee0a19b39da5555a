"""The `ascheck` command. Each subcommand imports what it needs when it runs, so that start-up is quick."""

import io
import os
import signal
import sys
import threading
from collections.abc import Sequence
from typing import NoReturn

import click

from conformance.cli.arrays import compare, evaluate
from conformance.cli.fuzz import fuzz, replay
from conformance.cli.goldens import generate, show, verify
from conformance.cli.hardware import export
from conformance.cli.options import EXIT_FINDING, EXIT_UNUSABLE
from conformance.cli.run import run
from conformance.cli.specs import show_specs
from conformance.cli.tmp_size import tmp_size
from specs import UsageError


@click.group(
    commands=[show_specs, generate, show, verify, evaluate, compare, tmp_size, run, export, fuzz, replay],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="ascendc-conformance")
def ascheck() -> None:
    """Golden data and conformance checks for Ascend C, from a reference model.

    Exit status: 0 all is well; 1 a mismatch, a broken rule or a finding; 2 unusable input.
    """


def _stop(number: int, _: object) -> NoReturn:
    raise SystemExit(128 + number)  # unwinds, so that a partial file is removed


def _repeat_lost_stop(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception that a signal raises inside a finaliser, so the signal is sent again."""
    if not isinstance(lost.exc_value, KeyboardInterrupt | SystemExit):
        sys.__unraisablehook__(lost)
        return
    number = signal.SIGINT if isinstance(lost.exc_value, KeyboardInterrupt) else signal.SIGTERM
    threading.Timer(0.01, os.kill, (os.getpid(), number)).start()


def main(args: Sequence[str] | None = None) -> None:
    signal.signal(signal.SIGTERM, _stop)
    sys.unraisablehook = _repeat_lost_stop
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # the manual's page names are Chinese
    try:
        sys.exit(ascheck.main(args, prog_name="ascheck", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(EXIT_UNUSABLE)
    except click.Abort:
        sys.exit(128 + signal.SIGINT)
    except (UsageError, OSError) as error:
        click.echo(f"ascheck: {error}", err=True)
        sys.exit(EXIT_UNUSABLE)
    except Exception as error:
        from reference_model import RuleError

        if not isinstance(error, RuleError):
            raise
        click.echo(error, err=True)
        sys.exit(EXIT_FINDING)
