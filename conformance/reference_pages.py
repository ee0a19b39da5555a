"""The specs as text: for `ascheck specs`, as the reference pages, and as the type stub of `reference_model.ascendc`.

Run `python -m conformance.reference_pages docs` to rewrite the pages and the stub.
"""

import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from specs import catalog
from specs.formulas import names_in
from specs.host import host_functions
from specs.schema import Api, Clause, Effect, Rule, Signature

_TRAIT_LISTS = {"both": "yes", "older": "on the CANN 8 list only", "newer": "on today's list only", "neither": "no"}


def _signature(row: Signature) -> str:
    remarks = [mode.removeprefix("CAST_") for mode in row.modes]
    if row.forms:
        remarks.append(f"{' or '.join(row.forms)} form only")
    return f"{row} ({', '.join(remarks)})" if remarks else str(row)


def _overloads(api: Api) -> list[str]:
    lines = []
    for overload in api.overloads:
        template, ordinary = api.template_parameters(overload), api.ordinary_parameters(overload)
        given = (
            f"{{{', '.join(api.structs[it])}}}" if it in api.structs and it not in api.tilings else it
            for it in ordinary
        )
        angled = f"<{', '.join(template)}>" if template else ""
        lines.append(f"{api.written_as or api.shares_name or api.name}{angled}({', '.join(given)})")
    return lines


def _effect(effect: Effect) -> str:
    calls = [" or ".join(effect.overloads), " or ".join(effect.targets), effect.within and f"up to one {effect.within}"]
    left = [f"mask {effect.mask}", f"counter mode {effect.counter_mode}", *(f"{it} lost" for it in effect.spoils)]
    left += [*(f"{it} first" for it in effect.starts_with), *(f"{it} last" for it in effect.ends_with)]
    return f"{', '.join(filter(None, calls)) or 'any call'}: {', '.join(left)}"


def _facts(api: Api) -> dict[str, str]:
    taken = {name for it in api.overloads.values() for name in it}
    operands = (f"{name} ({it.access}, {' or '.join(it.memory)})" for name, it in api.operands.items() if name in taken)
    forms = (f"{name} ({', '.join(it.targets)})" if it.targets else name for name, it in api.forms.items())
    pipes = [api.pipe] if api.pipe else dict.fromkeys(it.route.pipe for it in api.forms.values() if it.route)
    facts = {
        "Also named": ", ".join(api.aliases),
        "Targets": ", ".join(api.targets),
        **{f"Types on {it}": "; ".join(map(_signature, api.signatures.get(it, ()))) for it in api.targets},
        "Operands": ", ".join(operands),
        "Pipe": ", ".join(pipes),
        "Ranges": "; ".join(
            f"{name} {it.range[0]} to {it.range[1]}" for name, it in api.parameters.items() if it.range
        ),
        "Works out": "; ".join(f"`{name} = {formula}`" for name, formula in api.derived.items()),
        "Host functions": ", ".join(dict.fromkeys(it.name for it in host_functions(api))),
        "Call forms": ", ".join(forms),
        "Leaves": "; else ".join(map(_effect, api.effects)),
        "Not modelled": "; ".join(
            [*(f"on {target} {', '.join(it)}" for target, it in api.unmodelled.items()), *api.unmodelled_calls]
            + [f"any call on {it}" for it in api.unmodelled_on]
        ),
        "Accuracy": api.accuracy,
        "TensorTrait": _TRAIT_LISTS.get(api.traits or "", ""),
        "Shown through": ", ".join(api.governs),
        "Manual page": api.page,
    }
    return {name: text for name, text in facts.items() if text}


def _clause(clause: Clause) -> str:
    choices = clause.choices if isinstance(clause.choices, str | None) else ", ".join(map(str, clause.choices))
    limits = {"at least": clause.min, "at most": clause.max, "one of": choices}
    limits["a multiple of"] = None if clause.multiple == 1 else clause.multiple
    scope = {"if": clause.when, "in the overload": ", ".join(clause.overloads), "on": ", ".join(clause.targets)}
    demands = " and ".join(f"{word} `{it}`" for word, it in limits.items() if it is not None) or "set"
    conditions = "".join(f", {word} `{it}`" for word, it in scope.items() if it)
    return f"`{', '.join(clause.parameters)}` must be {demands}{conditions}."


def _checks(rule: Rule) -> list[str]:
    """What enforces a rule: its own data, or a part of the model."""
    others = {
        "The numbers are in each API's spec.": rule.is_general,
        f"It forbids the overlap `{rule.forbids}`.": rule.forbids,
        f"`{rule.left_on}` must be off when the kernel ends.": rule.left_on,
        f"The model checks it in `{rule.checked_by}`.": rule.checked_by,
        f"It applies to `{', '.join(rule.types)}` alone.": rule.types,
    }
    return [*map(_clause, rule.all_clauses), *(text for text, applies in others.items() if applies)]


def _clauses_in(api: Api, rule: Rule) -> Iterator[str]:
    known = {name for overload in api.overloads for name in api.names(overload)}
    for clause in rule.all_clauses:
        if own := tuple(it for it in clause.parameters if names_in(it) <= known):
            yield _clause(replace(clause, parameters=own))


def api_text(api: Api) -> str:
    def wrapped(head: str, text: str) -> str:
        return textwrap.fill(text, 110, initial_indent=head, subsequent_indent="      ", break_on_hyphens=False)

    lines = [f"{api.name}: {api.summary}", "", *(f"  {line}" for line in _overloads(api)), ""]
    lines += [wrapped(f"{name}: ", text) for name, text in _facts(api).items()]
    lines += [wrapped("Note: ", note) for note in api.notes]
    lines.append("Rules:")
    for rule in api.rules:
        remarks = ", ".join([*(["warning"] if rule.severity == "warning" else []), rule.evidence, *rule.targets])
        lines.append(wrapped(f"  {rule.name} ({remarks}): ", " ".join([rule.statement, *_clauses_in(api, rule)])))
    return "\n".join(lines)


def _cell(text: str) -> str:
    """Markdown takes `*` and `<` literally in a code span, but `|` nowhere in a table."""
    return re.sub(r"(`[^`]*`)|[*<]", lambda it: it[1] or f"\\{it[0]}", text).replace("|", "\\|")


def pages() -> dict[str, str]:
    """The text of each generated file, by its path from docs/."""
    import jinja2  # `ascheck specs` starts more quickly without it

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("conformance"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"cell": _cell, "checks": _checks, "facts": _facts, "overloads": _overloads}
    templates.globals |= {"catalog": catalog, "specs": catalog.shipped()}
    whole = ("assumptions.md", "reference/README.md", "reference/rules.md", "../reference_model/ascendc/__init__.pyi")
    found = {path: templates.get_template(f"{Path(path).name}.jinja").render() for path in whole}
    for family in {api.family for api in catalog.list_apis()}:
        found[f"reference/{family}.md"] = templates.get_template("family.md.jinja").render(family=family)
    return found


if __name__ == "__main__":
    generated = pages()
    for stale in Path(sys.argv[1], "reference").glob("*.md"):
        if stale.read_text(encoding="utf-8").startswith("<!-- Generated"):
            stale.unlink()
    for name, text in generated.items():
        page = Path(sys.argv[1], name)
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_text(text, encoding="utf-8")
