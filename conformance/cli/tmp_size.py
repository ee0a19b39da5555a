"""`ascheck tmp-size`."""

import re
from dataclasses import asdict

import click

from conformance.cli.options import json_option, print_json, target_option
from specs import UsageError

_TIMES = "[xX*\N{MULTIPLICATION SIGN}]"


def _shape(shape: str) -> tuple[int, ...]:
    dimensions = re.split(rf"\s*(?:{_TIMES}|,)\s*|\s+", shape.strip().strip("[]()").strip().rstrip(","))
    may_mark_thousands = re.search(r"\d[,\s]0\d", shape) or (re.search(r"\d,\d{3}", shape) and re.search(_TIMES, shape))
    if may_mark_thousands or not all(it.isdecimal() and len(it) < 20 for it in dimensions):
        raise UsageError(f"the shape '{shape}' is not of the form 128x128")
    return tuple(map(int, dimensions))


def _setting(text: str) -> tuple[str, object]:
    name, _, value = text.partition("=")
    if "Shape" in name:
        return name, _shape(value)
    if not (found := re.fullmatch(r"(true)|false|(\d{1,19})|([A-Z]\w+)", value)):
        raise UsageError(f"'{text}' is not of the form NAME=VALUE, with true, false, a number or a member of an enum")
    return name, int(found[2]) if found[2] else found[3] or bool(found[1])


@click.command("tmp-size")
@click.argument("apis", nargs=-1, required=True, metavar="API...")
@click.option("--shape", required=True, metavar="128x128", help="The input's shape. Mean reduces the last dimension.")
@click.option("--dtype", required=True, metavar="T")
@click.option("--acc-dtype", metavar="T", help="The second type, such as Mean's accumulator.")
@click.option("--space", type=int, metavar="BYTES", help="Also give the elements that one pass takes in this space.")
@click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="Another argument of the host function.")
@target_option
@json_option
def tmp_size(
    apis: tuple[str, ...], shape: str, dtype: str, acc_dtype: str | None, space: int | None, settings: tuple[str, ...],
    target: str, as_json: bool,
) -> None:  # fmt: skip
    """Give the temporary space of a high-level API, in bytes.

    Several APIs share one space, so each figure is then the largest among them.
    """
    from reference_model import tmp_space

    given = dict(map(_setting, settings))
    sizes = [
        tmp_space.tmp_size(it, _shape(shape), dtype, acc_dtype=acc_dtype, target=target, settings=given) for it in apis
    ]
    figures = {name: max(getattr(it, name) for it in sizes) for name in asdict(sizes[0]) if name != "notes"}
    if space is not None:
        figures["elements_per_pass"] = tmp_space.elements_per_pass(space, apis, dtype)
    notes = list(dict.fromkeys(note for it in sizes for note in it.notes))
    if as_json:
        print_json({**figures, "notes": notes})
    else:
        click.echo("\n".join([*(f"{name:20} {value}" for name, value in figures.items()), *notes]))
