"""`ascheck check`."""

import json
import shlex
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from conformance.cli.options import (
    EXIT_FINDING,
    FILE,
    jobs_option,
    json_option,
    open_workers,
    print_json,
    progress,
    scheduler_option,
    seed_option,
    target_option,
)
from specs import UsageError, get_target
from specs.catalog import DEFAULT_TARGET

if TYPE_CHECKING:
    from conformance.operators.space import Space, Trial
    from reference_model.native.host.definition import Attribute

_SECONDS = 5.0


@click.command()
@click.argument("folder", type=FILE)
@click.option("--reference", required=True, metavar="MODULE:FUNCTION", help="Works out the outputs with NumPy.")
@click.option(
    "--shapes", metavar="SIGNATURE", help="Such as '(m,n),(n)->(m,n)'. By default the inputs share one shape."
)
@click.option(
    "--dim", "dims", multiple=True, metavar="NAME=LOW:HIGH", help="The sizes of a dimension; may end in :STEP."
)
@click.option("--dtype", "dtypes", multiple=True, metavar="T", help="Only this type, or TENSOR=T; may be repeated.")
@click.option(
    "--attr", "attrs", multiple=True, metavar="NAME=VALUE", help="A value, or LOW:HIGH; repeat it for choices."
)
@click.option("--range", "ranges", multiple=True, metavar="INPUT=LOW:HIGH", help="The values of an input.")
@click.option("--prepare", metavar="MODULE:FUNCTION", help="Turns drawn inputs into legal ones, such as indices.")
@click.option("--data", metavar="KIND", help="Only constant, counting, whole or random data.")
@click.option("--rtol", type=float, metavar="R", help="The relative error allowed. By default it goes by the type.")
@click.option("--atol", type=float, metavar="A", help="The absolute error allowed, on top of that.")
@click.option("--cases", type=click.IntRange(1), default=100, show_default=True, metavar="N", help="Cases to run.")
@seed_option
@target_option
@click.option("--op", metavar="NAME", help="The operator, if the folder has several.")
@click.option(
    "-D", "defines", multiple=True, metavar="NAME=VALUE", help="A macro for host and kernel; may be repeated."
)
@click.option("-I", "includes", multiple=True, type=FILE, metavar="DIR", help="An include folder; may be repeated.")
@click.option("--allow", multiple=True, metavar="RULE", help="Only warn of this rule, such as a race; may be repeated.")
@click.option("--timeout", type=float, default=_SECONDS, show_default=True, metavar="SECONDS",
              help="Processor time for the operator's own code in one case.")  # fmt: skip
@jobs_option
@scheduler_option
@click.option("--save", type=FILE, metavar="FILE.h5", help="Also store the cases as a golden file.")
@json_option
@click.option("--junit", type=FILE, metavar="F", help="Also write a JUnit report.")
@click.option("--html", type=FILE, metavar="F", help="Also write a page.")
def check(folder: Path, reference: str, save: Path | None, junit: Path | None, html: Path | None, **given: Any) -> int:
    """Test an operator against a NumPy reference, and shrink what fails.

    FOLDER has op_host/ and op_kernel/. Both are native code, and run with your rights.
    """
    from conformance.operators import reports
    from conformance.operators.campaign import Campaign
    from conformance.operators.judging import Judge, Setup, opened
    from conformance.operators.references import Named, load
    from conformance.operators.space import space_of
    from conformance.operators.tolerances import Tolerance
    from golden.files import require_writable, write_file
    from reference_model.native.host.project import Project

    macros = {name: value if equals else "1" for name, equals, value in (it.partition("=") for it in given["defines"])}
    includes = tuple(it.resolve() for it in given["includes"])
    project = Project(folder.resolve(), get_target(given["target"]).name, macros, includes, given["timeout"])
    setup, tolerance = (
        Setup(project, given["op"], given["allow"], uuid.uuid4().hex),
        Tolerance(given["rtol"], given["atol"]),
    )
    functions = {it: Named(it, Path.cwd(), setup.run) for it in (reference, given["prepare"]) if it is not None}
    for function in functions.values():
        load(function)
    dims, ranges = (
        {name: _numbers(flag, name, it) for name, it in _pairs(flag, given[f"{flag[2:]}s"])}
        for flag in ("--dim", "--range")
    )
    host = opened(setup)[0]
    sources = [folder / "op_host", folder / "op_kernel", *(it.file for it in functions.values()), *host.built.files]
    require_writable([save, junit, html], sources)
    attrs = _attributes(given["attrs"], host.definition.attributes)
    space = space_of(
        host.definition, given["shapes"], dims, given["dtypes"], attrs, ranges, functions.get(given["prepare"])
    )
    campaign = Campaign(
        Judge(setup, space, functions[reference], tolerance), given["cases"], given["seed"], given["data"]
    )
    with open_workers(given["jobs"], given["scheduler"]) as workers, progress(given["cases"]) as bar:
        outcome = campaign.run(workers, bar.update, save)

    def repeat(trial: "Trial") -> str:
        return shlex.join(["ascheck", "check", str(folder), "--reference", reference, *_flags(space, trial, given)])

    if given["as_json"]:
        print_json(reports.as_json(outcome, repeat))
    else:
        click.echo(reports.as_text(outcome, repeat))
    if junit:
        write_file(junit, reports.as_junit(outcome, repeat))
    if html:
        write_file(html, reports.as_html(outcome, repeat).encode())
    if save and outcome.passed and not outcome.saved:
        raise UsageError(f"{save} is not written, as no case can be a golden")
    return 0 if outcome.passed else EXIT_FINDING


def _pairs(flag: str, texts: Sequence[str]) -> list[tuple[str, str]]:
    for text in (it for it in texts if "=" not in it):
        raise UsageError(f"{flag} is '{text}'; allowed: NAME={'VALUE' if flag == '--attr' else 'LOW:HIGH'}")
    return [(name.strip(), value) for name, _, value in (it.partition("=") for it in texts)]


def _numbers(flag: str, name: str, text: str) -> Any:
    """One number, or a tuple of those that colons part."""
    from conformance.cli.kernel_arguments import number_in

    numbers = tuple(map(number_in, text.split(":")))
    if None in numbers:
        raise UsageError(f"{flag} {name} is '{text}'; allowed: a number, or LOW:HIGH")
    return numbers if len(numbers) > 1 else numbers[0]


def _attributes(texts: Sequence[str], declared: Sequence["Attribute"]) -> dict[str, Any]:
    """Each attribute's choices, or its span."""
    by_name, choices = {it.name: it for it in declared}, dict[str, list[Any]]()
    for name, text in _pairs("--attr", texts):
        choices.setdefault(name, []).append(_attribute(by_name[name], text) if name in by_name else text)
    return {name: it[0] if len(it) == 1 and isinstance(it[0], tuple) else it for name, it in choices.items()}


def _attribute(attribute: "Attribute", text: str) -> Any:
    if attribute.kind == "String":
        return text
    if attribute.kind in ("Int", "Float"):
        return _numbers("--attr", attribute.name, text)
    try:
        return json.loads(f"[{text.lower()}]" if attribute.depth and "[" not in text else text.lower())
    except json.JSONDecodeError:
        raise UsageError(
            f"the attribute {attribute.name} is of type {attribute.kind}, and cannot be '{text}'"
        ) from None


def _flags(space: "Space", trial: "Trial", given: dict[str, Any]) -> list[str]:
    """Those that pin one case."""

    def text(value: Any) -> str:
        return json.dumps(value) if isinstance(value, tuple | bool) else str(value)

    flags = {
        "--shapes": [space.signature_of(trial)],
        "--dtype": space.types_of(trial),
        "--attr": [f"{name}={text(it)}" for name, it in trial.plain_attributes.items()],
        "--range": given["ranges"],
        "-D": given["defines"],
        "-I": given["includes"],
        "--allow": given["allow"],
        **{f"--{it}": [given[it]] * (given[it] is not None) for it in ("op", "prepare", "rtol", "atol")},
        "--target": [given["target"]] * (given["target"] != DEFAULT_TARGET),
        "--timeout": [given["timeout"]] * (given["timeout"] != _SECONDS),
        "--data": [trial.recipe],
        "--seed": [trial.seed],
        "--cases": [1],
    }
    return [word for flag, values in flags.items() for it in values for word in (flag, str(it))]
