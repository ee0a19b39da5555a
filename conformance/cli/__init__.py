"""The `ascheck` command. Each subcommand imports what it needs when it runs, so that start-up is quick."""

import io
import os
import sys
import tempfile
import traceback
from collections.abc import Sequence
from contextlib import suppress
from errno import EDQUOT, EFBIG, ENOSPC
from signal import SIGINT, SIGPIPE

import click

from conformance.cli.arrays import compare, evaluate
from conformance.cli.check import check
from conformance.cli.coverage import coverage
from conformance.cli.fuzz import fuzz, replay
from conformance.cli.goldens import generate, show, verify
from conformance.cli.hardware import diff, export
from conformance.cli.options import EXIT_FINDING, EXIT_UNUSABLE
from conformance.cli.run import run
from conformance.cli.specs import show_specs
from conformance.cli.stopping import stoppable
from conformance.cli.tmp_size import tmp_size
from specs import UsageError
from specs.release import VERSION


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        """Tells an error before Click sees it, which takes a closed pipe for status 1 and an EOFError for Ctrl-C."""
        try:
            return super().invoke(ctx)
        except (BrokenPipeError, EOFError) as error:
            return _told(error)


@click.group(
    cls=_Commands,
    commands=[
        show_specs,
        generate,
        show,
        verify,
        coverage,
        evaluate,
        compare,
        tmp_size,
        run,
        check,
        export,
        diff,
        fuzz,
        replay,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(VERSION)
@click.pass_context
def ascheck(context: click.Context) -> None:
    """Golden data and conformance checks for Ascend C, from a reference model.

    Exit status: 0 all is well; 1 a mismatch, a broken rule or a finding; 2 unusable input, or a failure of the host.
    """
    if context.invoked_subcommand not in ("run", "check"):
        # The products of a case are small, and after each the idle threads of BLAS would spin.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def main(args: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # for the manual's Chinese, and for undecodable names
    try:
        with stoppable():
            status = ascheck.main(args, prog_name="ascheck", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        status = EXIT_UNUSABLE
    except (click.Abort, KeyboardInterrupt):
        status = 128 + SIGINT
    except Exception as error:
        status = _told(error)
    sys.exit(status)


def _told(error: Exception) -> int:
    """Tells an error on standard error, and gives the exit status."""
    # With the model not loaded there is no broken rule, and a host that is short of memory could not load it now.
    model = sys.modules.get("reference_model.errors")
    is_finding = model and isinstance(error, model.RuleError)
    if isinstance(error, OSError) and traceback.extract_tb(error.__traceback__)[-1].name == "echo":
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again as it ends
        if isinstance(error, BrokenPipeError):  # a reader such as `head` has had enough
            return 128 + SIGPIPE
        error = UsageError(f"cannot write standard output: {error.strerror}")
    with suppress(OSError):
        click.echo(error if is_finding else f"ascheck: {_cause(error)}", err=True)
    return EXIT_FINDING if is_finding else EXIT_UNUSABLE


def _cause(error: Exception) -> str:
    """Code that knows the file at fault raises UsageError. This words whatever else a host or an input can cause."""
    match error:
        case UsageError():
            return str(error)
        case OSError(filename=str() | bytes() | os.PathLike()):
            return f"{os.fsdecode(error.filename)}: {error.strerror}"
        case OSError() if error.errno in (ENOSPC, EDQUOT, EFBIG):
            return f"the host has no room for the output, or in {tempfile.tempdir or 'TMPDIR'}: {error.strerror}"
        case OSError():
            return f"the host failed: {error.strerror or error}"
        case MemoryError():
            return f"the host is out of memory (see `ulimit -v`). {error}".strip()
        case ImportError():
            return f"the host cannot load a library: {''.join(str(error).strip().splitlines()[-1:])}"
        case RecursionError():
            return "an input is nested too deeply"
        case EOFError():
            return f"an input is cut short: {error}"
        case OverflowError():
            return f"a number is too large for the host: {error}"
        case UnicodeError():
            return f"a name or a text cannot be put in this host's encoding: {error}"
        case RuntimeError() if "can't start new thread" in str(error):
            return "the host cannot start a thread (see `ulimit -u` and `ulimit -v`)"
    if sys.flags.dev_mode:
        raise error
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"internal error at {place.filename}:{place.lineno}: {error!r:.300}. PYTHONDEVMODE=1 shows more"
