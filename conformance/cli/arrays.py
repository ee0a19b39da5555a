"""`ascheck eval` and `compare`: commands on plain arrays."""

import math
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from conformance.cli.hardware import compare_results
from conformance.cli.options import (
    EXIT_FINDING,
    FILE,
    api_option,
    chosen_profile,
    jobs_option,
    json_option,
    profile_option,
    target_option,
)
from specs import UsageError, get_dtype, get_target
from specs.errors import unknown_name
from specs.schema import DType

if TYPE_CHECKING:
    from reference_model.evaluation import Evaluation
    from reference_model.numerics.formats import Array

_OPERANDS = {"src0": "src0", "src": "src0", "src1": "src1", "scalar": "scalar", "dst": "dst"}
_ROWS_SHOWN = 1024
_MISMATCHES_SHOWN = 10


@click.command("eval", context_settings={"ignore_unknown_options": True})
@click.argument("api")
@target_option
@click.option("--dtype", required=True, metavar="SRC[:DST]", help="The source type, and the result's if it differs.")
@click.option("--round-mode", metavar="M", help="A RoundMode for Cast, or roundEn for ShiftRight.")
@click.option("--saturate", is_flag=True, help="Turn on float and integer saturation.")
@profile_option
@click.argument("operands", nargs=-1, metavar="NAME=VALUES...")
@click.option("-o", "--output", type=FILE, metavar="FILE", help="Write the result as .bin, .npy, .txt or .csv.")
def evaluate(
    api: str, target: str, dtype: str, round_mode: str | None, saturate: bool, operands: tuple[str, ...],
    profile: Path | None, output: Path | None,
) -> None:  # fmt: skip
    """Apply one API to values.

    NAME is src0, src1, scalar, or dst for the old contents. VALUES is a comma list or a file.
    """
    from golden.arrays import write_array
    from golden.files import require_writable
    from reference_model import evaluation
    from reference_model.alternatives import following

    require_writable([output], [profile])
    click.get_current_context().with_resource(following(chosen_profile(profile, target)))
    spec, (source_name, _, result_name) = evaluation.elementwise_api(api, target), dtype.partition(":")
    source, result = get_dtype(source_name), get_dtype(result_name or source_name)
    signature = evaluation.supported_signature(spec, get_target(target), source.name, result.name)
    types = {
        "src0": source,
        "src1": source,
        "dst": result,
        "scalar": evaluation.scalar_type(spec, signature) or result,
    }
    arrays = {name: _read_values(name, text, types[name]) for name, text in _assignments(operands).items()}
    golden = evaluation.evaluate(
        api, target=target, src0=arrays.get("src0"), src1=arrays.get("src1"), dst=arrays.get("dst"),
        scalar=arrays.get("scalar"), dst_dtype=result.name, round_mode=round_mode, saturate=saturate or None,
    )  # fmt: skip
    if output:
        write_array(output, golden.values, result)  # it may replace an operand, as an instruction does
        undefined = int(golden.expected.where("undefined").sum())
        remark = f"; {undefined} are undefined, so a device may give anything there" if undefined else ""
        click.echo(f"{output}: {golden.values.size} elements of {result.name}{remark}")
    else:
        _print_results(golden, {name: (values, types[name]) for name, values in arrays.items()})


def _assignments(arguments: tuple[str, ...]) -> dict[str, str]:
    """NAME=VALUES pairs. A list typed with spaces and no quotes arrives in pieces, which are joined."""
    found: dict[str, str] = {}
    name = ""
    for argument in arguments:
        if argument.startswith("--"):
            raise click.NoSuchOption(argument)
        if match := re.match(r"(\w+)\s*=(.*)", argument, re.DOTALL):
            if match[1] not in _OPERANDS:
                raise unknown_name("operand", match[1], _OPERANDS)
            if (name := _OPERANDS[match[1]]) in found:
                raise UsageError(f"{name} is given twice")
            found[name] = match[2]
        elif name:
            found[name] += f" {argument}"
        else:
            raise UsageError(f"'{argument}' is not of the form NAME=VALUES")
    return found


def _read_values(name: str, text: str, dtype: DType) -> "Array":
    from golden.arrays import FORMATS, read_array
    from golden.files import user_path
    from golden.value_lists import parse_values

    try:
        if (path := user_path(text)).suffix.lower() in FORMATS:
            return read_array(path, dtype)
        try:
            return parse_values(text, dtype)
        except UsageError:
            if not (text and os.path.exists(path)):  # noqa: PTH110 (Path.exists raises on a long list)
                raise
        return read_array(path, dtype)
    except UsageError as error:
        raise UsageError(f"{name}: {error}") from None


def _print_results(golden: "Evaluation", operands: dict[str, tuple["Array", DType]]) -> None:
    from golden.describe import accepted_text, claim_text, table, value_text

    if golden.values.size > _ROWS_SHOWN:
        raise UsageError(f"{golden.values.size} results are too many to print (at most {_ROWS_SHOWN}); pass -o FILE")
    expected, rows = golden.expected, [[*operands, "result", "accepts", "rests on"]]
    for at in range(golden.values.size):
        claim = expected.claim(at)
        given = [value_text(values, at % values.size, dtype) for values, dtype in operands.values()]
        accepts = "exact" if claim.kind == "exact" else accepted_text(expected, at)
        rows.append([*given, value_text(golden.values, at, expected.dtype), accepts, claim_text(claim)])
    click.echo("\n".join(table(rows)))


@click.command()
@click.argument("expected", type=FILE, metavar="FILE.h5|EXPECTED.bin")
@click.argument("actual", type=FILE, metavar="RESULTS|ACTUAL.bin")
@click.option("--dtype", metavar="T", help="The type of ACTUAL, when two arrays are compared.")
@click.option("--expected-dtype", metavar="T", help="The type of EXPECTED, if it differs. It is rounded to --dtype.")
@click.option("--ulp", type=click.IntRange(0, 1 << 62), default=0, metavar="N", help="Steps allowed; 0 by default.")
@click.option("--allow-missing", is_flag=True, help="Succeed though some cases have no result.")
@click.option("--rtol", type=click.FloatRange(0), default=0, metavar="R", help="Also accept this relative error.")
@click.option("--atol", type=click.FloatRange(0), default=0, metavar="A", help="Also accept this absolute error.")
@click.option("--forgive", type=click.FloatRange(0, 1), default=0, metavar="F", help="Forgive this share of elements.")
@api_option
@click.option("--known-failures", type=FILE, metavar="FILE", help="Waive the failures of these APIs, one a line.")
@profile_option
@click.option("--save-profile", type=FILE, metavar="CHIP.json", help="Write the readings that the probes support.")
@jobs_option
@json_option
@click.option("--junit", type=FILE, metavar="F", help="Also write a JUnit report.")
@click.option("--html", type=FILE, metavar="F", help="Also write a page.")
def compare(
    expected: Path,
    actual: Path,
    dtype: str | None,
    expected_dtype: str | None,
    ulp: int,
    jobs: int | None,
    **reporting: Any,
) -> int:
    """Judge a run's RESULTS, a folder or an archive, by a golden file. With --dtype, compare two arrays."""
    from golden.arrays import FORMATS

    if dtype is None and not (expected_dtype or ulp or expected.suffix.lower() in FORMATS):
        return compare_results(expected, actual, jobs=jobs, **reporting)
    if dtype is None:
        raise UsageError("comparing two arrays needs --dtype")
    rtol, atol = reporting.pop("rtol"), reporting.pop("atol")
    if any(reporting.values()):
        raise UsageError(
            "two arrays take only --dtype, --expected-dtype, --ulp, --rtol and --atol; the rest is for a golden file"
        )
    if not math.isfinite(rtol + atol):
        raise UsageError("--rtol and --atol must be finite")
    return _compare_arrays(expected, actual, dtype, expected_dtype, ulp, rtol, atol)


def _compare_arrays(
    expected: Path, actual: Path, dtype: str, expected_dtype: str | None, ulp: int, rtol: float, atol: float
) -> int:
    import numpy as np

    from golden import comparison
    from golden.arrays import read_array
    from golden.describe import table, value_text

    kind, golden_kind = get_dtype(dtype), get_dtype(expected_dtype or dtype)
    if ulp >= comparison.widest_distance(kind):
        raise UsageError(f"--ulp {ulp} spans all of {kind.name}, so nothing would be judged")
    wanted, observed = read_array(expected, golden_kind), read_array(actual, kind)
    if wanted.size != observed.size:
        raise UsageError(f"the lengths differ: {expected} has {wanted.size} elements, and {actual} has {observed.size}")
    close = comparison.close_to(wanted, observed, kind, rtol, atol) if rtol or atol else False
    wanted = comparison.round_to(wanted, golden_kind, kind)
    wrong = np.flatnonzero(~(comparison.matches(wanted, observed, kind, ulp) | close))
    limits = [f"{ulp} ulp"] * bool(ulp) + [f"rtol {rtol:g} and atol {atol:g}"] * bool(rtol or atol)
    within = f" within {' or '.join(limits)}" if limits else ""
    if not wrong.size:
        click.echo(f"all {wanted.size} elements match{within}")
        return 0
    shown = wrong[:_MISMATCHES_SHOWN]
    ours, theirs = wanted[shown], observed[shown]
    finite = comparison.is_finite(ours, kind) & comparison.is_finite(theirs, kind)
    rows = [("element", "observed", "expected", "ulp")]
    for at, distance in enumerate(comparison.ulp_distances(ours, theirs, kind)):
        rows.append(
            (
                str(shown[at]),
                value_text(theirs, at, kind),
                value_text(ours, at, kind),
                str(distance) * bool(finite[at]),
            )
        )
    click.echo(f"{wrong.size} of {wanted.size} elements do not match{within}, from element {wrong[0]} to {wrong[-1]}")
    click.echo("\n".join(table(rows)))
    return EXIT_FINDING
