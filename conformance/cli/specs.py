"""`ascheck specs`."""

import click
import msgspec

from conformance import reference_pages
from conformance.cli.options import json_option, print_json
from specs import get_api, get_target, list_apis


@click.command("specs")
@click.argument("api", required=False)
@click.option("--target", metavar="T", help="Only what this target has.")
@json_option
def show_specs(api: str | None, target: str | None, as_json: bool) -> None:
    """List the APIs, or show one: its types, call forms and rules."""
    chip = get_target(target).name if target is not None else None
    if api is None:
        apis = list_apis(chip)
        if as_json:
            print_json({it.name: {"summary": it.summary, "aliases": it.aliases, "targets": it.targets} for it in apis})
            return
        width = max(len(it.name) for it in apis)
        for it in apis:
            click.echo(f"{it.name:{width}}  {' '.join(it.targets):12}  {it.summary}")
        return
    spec = get_api(api, chip)
    if chip:
        signatures = {name: rows for name, rows in spec.signatures.items() if name == chip}
        spec = msgspec.structs.replace(
            spec, targets=(chip,), signatures=signatures, forms=spec.forms_on(chip), rules=spec.rules_on(chip)
        )
    if as_json:
        print_json(msgspec.to_builtins(spec))
    else:
        click.echo(reference_pages.api_text(spec))
