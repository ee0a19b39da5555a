"""`ascheck run`."""

import warnings
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from conformance.cli.options import EXIT_FINDING, FILE, target_option
from specs import UsageError

if TYPE_CHECKING:
    from reference_model.native.running import Named

_FORMS = "in:FILE, out:FILE:BYTES, inout:FILE, scratch:BYTES, tiling or a number"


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
@click.option("--save", type=FILE, metavar="FILE.h5", help="Also store the run as a golden file.")
def run(
    kernel: Path, arguments: tuple[str, ...], entry: str | None, block_dim: int, no_auto_sync: bool,
    defines: tuple[str, ...], includes: tuple[Path, ...], save: Path | None, assume: tuple[str, ...],
    fields: tuple[str, ...], tiling_key: str | None, tiling_struct: str | None, tiling_header: Path | None,
    **options: Any,
) -> None:  # fmt: skip
    """Run an Ascend C source on the model.

    Give one ARG for each kernel parameter: in:FILE, out:FILE:BYTES, inout:FILE, scratch:BYTES, tiling or a number.
    A source with its own main and no ARG runs as a program in the current folder. It is native code, and
    runs with your rights.
    """
    from reference_model import assuming, native
    from reference_model.ascendc import KernelWarning
    from reference_model.native.source import read_source

    macros = {name: value if equals else "1" for name, equals, value in (it.partition("=") for it in defines)}
    options |= {"auto_sync": not no_auto_sync, "defines": macros, "include_dirs": includes}
    if fields and "tiling" not in arguments:
        raise UsageError(
            "--tiling needs the word `tiling` among the ARGs, in the place of the kernel's tiling parameter"
        )
    tiling, key = native.Tiling(_tiling_values(fields), tiling_struct, tiling_header), _number(tiling_key or "")
    if tiling_key is not None and not isinstance(key, int):
        raise UsageError(f"--tiling-key is '{tiling_key}'; allowed: a whole number")
    with warnings.catch_warnings(), assuming({it.partition("=")[0]: it.partition("=")[2] for it in assume}):
        warnings.simplefilter("always", KernelWarning)
        warnings.showwarning = lambda message, *_, **__: click.echo(message, err=True)
        try:
            if arguments or entry or not read_source(kernel).has_main:
                _run_kernel(
                    kernel, arguments, save, tiling, entry=entry, tiling_key=key, block_dim=block_dim, **options
                )
            elif save or block_dim != 1:
                raise UsageError("--save and --block-dim are for one kernel; a program makes its own launches")
            else:
                macros |= {} if key is None else {"TILING_KEY_VAR": str(key)}
                native.run_program(kernel, **options)
        except native.KernelFailure as failure:
            click.echo(f"{kernel}: {failure}", err=True)
            raise SystemExit(EXIT_FINDING) from None


def _tiling_values(given: tuple[str, ...]) -> dict[str, object]:
    """A later value replaces an earlier one."""
    from reference_model.native.tiling import flattened, read_values

    values: dict[str, object] = {}
    for text in given:
        name, equals, value = text.partition("=")
        if not equals and not Path(text).exists() and not text.lower().endswith(".json"):
            raise UsageError(f"--tiling is '{text}'; allowed: FIELD=VALUE, or a JSON file")
        values |= flattened(read_values(Path(text)) if not equals or Path(text).is_file() else {name: value})
    return values


def _run_kernel(kernel: Path, arguments: tuple[str, ...], save: Path | None, tiling: object, **options: Any) -> None:
    from golden.files import replacing, write_all
    from reference_model.native import run_kernel

    parsed: list[tuple[Any, Path | None]] = [
        (tiling, None) if it == "tiling" else _parse(at, it) for at, it in enumerate(arguments)
    ]
    written = [it.resolve() for it in (save, *(path for _, path in parsed)) if it]
    if repeated := [it for it in written if written.count(it) > 1 or it == kernel.resolve()]:
        raise UsageError(f"{repeated[0]} would be written over by this run")
    # Every output is opened first and renamed last, so that a failure at any point changes no file.
    with ExitStack() as stack:
        files = [(stack.enter_context(replacing(path)), value) for value, path in parsed if path]
        finished = run_kernel(kernel, *(value for value, _ in parsed), record=save is not None, **options)
        for file, value in files:
            write_all(file, value.array.tobytes())
        if save:
            from conformance.generation import save_run

            save_run(finished, save)


def _parse(at: int, text: str) -> "tuple[Named | Any, Path | None]":
    """The argument's value, and the file that it goes to afterwards."""
    import numpy as np

    from reference_model.machine.core import MAX_BUFFER_BYTES
    from reference_model.native.running import Named

    kind, _, rest = text.partition(":")
    if kind in ("in", "inout") and rest:
        path = Path(rest)
        try:
            if path.stat().st_size > MAX_BUFFER_BYTES:
                raise UsageError(f"{path} is larger than {MAX_BUFFER_BYTES} bytes, the limit of a buffer")
            array = np.frombuffer(bytearray(path.read_bytes()), np.uint8)
        except OSError as error:
            raise UsageError(f"cannot read {path}: {error.strerror}") from None
        return Named(f"{kind}{at + 1}", array), path if kind == "inout" else None
    name, _, size = rest.rpartition(":")
    if (kind, bool(name)) in (("out", True), ("scratch", False)):
        count = _number(size)
        if not isinstance(count, int) or not 0 <= count <= MAX_BUFFER_BYTES:
            raise UsageError(f"the size in '{text}' must be a whole number of bytes, at most {MAX_BUFFER_BYTES}")
        return Named(f"{kind}{at + 1}", np.zeros(count, np.uint8), filled=False, expected=bool(name)), Path(
            name
        ) if name else None
    if (number := _number(text)) is None:
        raise UsageError(f"argument {at + 1} is '{text}'; allowed: {_FORMS}")
    return number, None


def _number(text: str) -> int | float | None:
    for parse in (int, lambda it: int(it, 0), float):
        try:
            number: int | float = parse(text)
        except ValueError:
            continue
        return number
    return None
