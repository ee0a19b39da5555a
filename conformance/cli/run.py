"""`ascheck run`."""

import os
import warnings
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from conformance.cli.options import EXIT_FINDING, FILE, chosen_profile, profile_option, target_option
from specs import UsageError


# Unknown options pass, so that a negative number can be an argument. Any other fails as an argument.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("kernel", type=FILE)
@click.argument("arguments", nargs=-1, metavar="[ARG]...")
@click.option("--entry", metavar="NAME", help="The kernel, with any template arguments. By default the only one.")
@target_option
@click.option("--block-dim", type=click.IntRange(1), default=1, metavar="N", help="Blocks to launch.")
@click.option("--core", type=click.Choice(["vector", "cube", "mix"]), help="By default as declared, or else vector.")
@click.option("--no-auto-sync", is_flag=True, help="Do not count on the order that the vendor's compiler adds.")
@click.option("-D", "defines", multiple=True, metavar="NAME=VALUE", help="A macro; may be repeated.")
@click.option("-I", "includes", multiple=True, type=FILE, metavar="DIR", help="An include folder; may be repeated.")
@click.option("--tiling", "fields", multiple=True, metavar="FIELD=VALUE",
              help="A value for the `tiling` ARG, or a JSON file of them; may be repeated.")  # fmt: skip
@click.option("--tiling-key", metavar="K", help="For TILING_KEY_IS, or a templated kernel's arguments.")
@click.option("--tiling-struct", metavar="NAME", help="The tiling struct, where the source does not say.")
@click.option("--tiling-header", type=FILE, metavar="FILE", help="The host's tiling header, if not in ../op_host.")
@click.option("--allow", multiple=True, metavar="RULE", help="Only warn of this rule, such as a race; may be repeated.")
@click.option("--timeout", type=float, default=60, show_default=True, metavar="SECONDS", help="Stops a run after this.")
@click.option("--assume", multiple=True, envvar="ASCHECK_ASSUME", metavar="NAME=KEY",
              help="Follow this alternative of an assumption; may be repeated.")  # fmt: skip
@profile_option
@click.option("--save", type=FILE, metavar="FILE.h5", help="Also store the run as a golden file.")
@click.option("--explain", multiple=True, metavar="OUTPUT:INDEX", help="Trace this element back through its calls.")
def run(
    kernel: Path, arguments: tuple[str, ...], entry: str | None, block_dim: int, no_auto_sync: bool,
    defines: tuple[str, ...], includes: tuple[Path, ...], save: Path | None, assume: tuple[str, ...],
    fields: tuple[str, ...], tiling_key: str | None, tiling_struct: str | None, tiling_header: Path | None,
    profile: Path | None, explain: tuple[str, ...], **options: Any,
) -> None:  # fmt: skip
    """Run an Ascend C source on the model.

    Give one ARG for each kernel parameter: in:FILE, out:FILE:BYTES, inout:FILE, scratch:BYTES, tiling or a number.
    A source with its own main and no ARG runs as a program in the current folder. It is native code, and
    runs with your rights.
    """
    from conformance.cli.kernel_arguments import number_in
    from reference_model import assuming, native
    from reference_model.alternatives import following
    from reference_model.ascendc import KernelWarning
    from reference_model.native.compiling import Request, has_main
    from specs import get_target

    macros = {name: value if equals else "1" for name, equals, value in (it.partition("=") for it in defines)}
    options |= {"auto_sync": not no_auto_sync, "defines": macros, "include_dirs": includes}
    if fields and "tiling" not in arguments:
        raise UsageError(
            "--tiling needs the word `tiling` among the ARGs, in the place of the kernel's tiling parameter"
        )
    values, value_files = _tiling_values(fields)
    tiling, key = native.Tiling(values, tiling_struct, tiling_header), number_in(tiling_key or "")
    if tiling_key is not None and not isinstance(key, int):
        raise UsageError(f"--tiling-key is '{tiling_key}'; allowed: a whole number")
    if assume and profile:
        raise UsageError("--profile has a reading of every assumption, so it takes no --assume or ASCHECK_ASSUME")
    with (
        warnings.catch_warnings(),
        assuming({it.partition("=")[0]: it.partition("=")[2] for it in assume}),
        following(chosen_profile(profile, options["target"])),
    ):
        warnings.simplefilter("always", KernelWarning)
        warnings.showwarning = lambda message, *_, **__: click.echo(message, err=True)
        try:
            keyed = macros | ({} if key is None else {"TILING_KEY_VAR": str(key)})
            if arguments or entry or not has_main(Request(kernel, get_target(options["target"]), keyed, includes)):
                options |= {"entry": entry, "tiling_key": key, "block_dim": block_dim}
                _run_kernel(kernel, arguments, save, tiling, [tiling_header, profile, *value_files], explain, options)
            elif save or explain or block_dim != 1:
                raise UsageError(
                    "--save, --explain and --block-dim are for one kernel; a program makes its own launches"
                )
            else:
                options["defines"] = keyed
                native.run_program(kernel, **options)
        except native.KernelFailure as failure:
            click.echo(f"{kernel}: {failure}", err=True)
            raise SystemExit(EXIT_FINDING) from None


def _tiling_values(given: tuple[str, ...]) -> tuple[dict[str, object], list[Path]]:
    """With the files that they came from. A later value replaces an earlier one."""
    from reference_model.native.tiling import flattened, read_values

    values: dict[str, object] = {}
    files = []
    for text in given:
        name, equals, value = text.partition("=")
        if os.path.lexists(text) or (not equals and text.lower().endswith(".json")):
            files.append(Path(text))
            values |= flattened(read_values(Path(text)))
        elif equals:
            values |= flattened({name: value})
        else:
            raise UsageError(f"--tiling is '{text}'; allowed: FIELD=VALUE, or a JSON file")
    return values, files


def _run_kernel(
    kernel: Path, arguments: tuple[str, ...], save: Path | None, tiling: object, inputs: list[Path | None],
    explain: tuple[str, ...], options: dict[str, Any],
) -> None:  # fmt: skip
    from conformance.cli.explaining import explained, parse_element
    from conformance.cli.kernel_arguments import Argument, parse_argument
    from golden.files import replacing, require_writable, write_all
    from reference_model.native import run_kernel

    parsed = [Argument(tiling) if it == "tiling" else parse_argument(at, it) for at, it in enumerate(arguments)]
    elements = [parse_element(it, parsed) for it in explain]
    outputs = [save, *(it.output for it in parsed)]
    require_writable(outputs, [kernel, *inputs, *(it.input for it in parsed)])
    # Every output is opened first and renamed last, so that a failure at any point changes no file.
    with ExitStack() as stack:
        files = [(stack.enter_context(replacing(it.output)), it) for it in parsed if it.output]
        finished = run_kernel(
            kernel, *(it.value for it in parsed), record=save is not None, trace=bool(explain), **options
        )
        histories = [explained(finished, *it) for it in elements]
        require_writable(outputs, finished.sources)
        for file, argument in files:
            try:
                write_all(file, argument.contents())
            except OSError as error:
                raise UsageError(f"cannot write {argument.output}: {error.strerror}") from None
        if save:
            from conformance.generation import save_run

            save_run(finished, save)
    for history in histories:
        click.echo(history)
    if save:
        _say_what_is_judged(save)


def _say_what_is_judged(path: Path) -> None:
    from golden import GoldenFile
    from golden.tally import tally

    with GoldenFile(path) as file:
        judged, total = (tally(file[0])[it] for it in ("judged", "elements"))
    click.echo(f"{path}: the golden judges {judged} of {total} output elements")
    if not judged:
        click.echo(f"{path}: warning: no element is judged, so no result can pass; `ascheck show` tells why", err=True)
