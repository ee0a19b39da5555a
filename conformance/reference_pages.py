"""The specs as text: for `ascheck specs`, and as the generated pages of the manual.

Run `python -m conformance.reference_pages docs` to rewrite the pages.
"""

import sys
import textwrap
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

from specs.catalog import shipped
from specs.schema import Api, Basis, Effect, Rule, Signature

_GENERATED = "<!-- Generated from specs/data by `python -m conformance.reference_pages docs`. Do not edit. -->"
_TRAIT_LISTS = {"both": "yes", "older": "on the CANN 8 list only", "newer": "on today's list only", "neither": "no"}
_LIMIT_NAMES = {"T.bits": "the type's width", "target.event_ids - 1": "the target's last ID"}


def _signature(row: Signature) -> str:
    remarks = [mode.removeprefix("CAST_") for mode in row.modes] + [f"{' or '.join(row.forms)} form only"] * bool(
        row.forms
    )
    return f"{row} ({', '.join(remarks)})" if remarks else str(row)


def _overloads(api: Api) -> list[str]:
    lines = []
    for overload, arguments in api.overloads.items():
        template = api.template_parameters(overload)
        given = (
            f"{{{', '.join(api.structs[it])}}}" if it in api.structs else it for it in arguments if it not in template
        )
        angled = f"<{', '.join(template)}>" if template else ""
        lines.append(f"{api.written_as or api.name}{angled}({', '.join(given)})")
    return lines


def _effect(effect: Effect) -> str:
    calls = [" or ".join(effect.overloads), " or ".join(effect.targets), effect.within and f"up to one {effect.within}"]
    left = [f"mask {effect.mask}", f"counter mode {effect.counter_mode}", *(f"{it} lost" for it in effect.spoils)]
    left += [*(f"{it} first" for it in effect.starts_with), *(f"{it} last" for it in effect.ends_with)]
    return f"{', '.join(filter(None, calls)) or 'any call'}: {', '.join(left)}"


def _facts(api: Api) -> dict[str, str]:
    operands = (f"{name} ({it.access}, {' or '.join(it.memory)})" for name, it in api.operands.items())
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
        "Call forms": ", ".join(forms),
        "Leaves": "; else ".join(map(_effect, api.effects)),
        "Not modelled": "; ".join(
            [*(f"on {target} {', '.join(it)}" for target, it in api.unmodelled.items()), *api.unmodelled_calls]
        ),
        "Accuracy": api.accuracy,
        "TensorTrait": _TRAIT_LISTS.get(api.traits or "", ""),
        "Shown through": ", ".join(api.governs),
        "Manual page": api.page,
    }
    return {name: text for name, text in facts.items() if text}


def _statement(rule: Rule, api: Api | None = None) -> str:
    if rule.kind != "range" or not rule.parameters:
        return rule.statement
    names = ", ".join(name for name in rule.parameters if api is None or name in api.parameters)
    return f"{rule.statement} ({names}: {rule.min} to {_LIMIT_NAMES.get(str(rule.max), rule.max)})"


def api_text(api: Api) -> str:
    def wrapped(head: str, text: str) -> str:
        return textwrap.fill(text, 110, initial_indent=head, subsequent_indent="      ", break_on_hyphens=False)

    lines = [f"{api.name}: {api.summary}", "", *(f"  {line}" for line in _overloads(api)), ""]
    lines += [wrapped(f"{name}: ", text) for name, text in _facts(api).items()]
    lines += [wrapped("Note: ", note) for note in api.notes]
    lines.append("Rules:")
    for rule in api.rules:
        remarks = ", ".join([*(["warning"] if rule.severity == "warning" else []), rule.evidence, *rule.targets])
        lines.append(wrapped(f"  {rule.name} ({remarks}): ", _statement(rule, api)))
    return "\n".join(lines)


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    def line(cells: Sequence[str]) -> str:
        return (
            "| " + " | ".join(cell.replace("|", "\\|").replace("*", "\\*").replace("<", "\\<") for cell in cells) + " |"
        )

    return [line(head), "|" + "---|" * len(head), *map(line, rows), ""]


def _api_section(api: Api) -> list[str]:
    rules = ", ".join(f"`{rule.name}`" for rule in api.rules)
    facts = {"Does": api.summary, **_facts(api), "[Rules](rules.md)": rules}
    notes = [*(f"- {note}" for note in api.notes), ""] if api.notes else []
    return [
        f"## {api.name}",
        "",
        "```",
        *_overloads(api),
        "```",
        "",
        *_table(("", ""), facts.items()),
        *notes,
    ]


def _rules_page() -> list[str]:
    rows = (
        (
            f"`{it.name}`",
            it.severity,
            ", ".join(it.targets) or "all",
            _statement(it),
            f"{it.evidence}: {it.source}",
            it.npu_check,
        )
        for it in shipped().rules.values()
    )
    return [
        "An error stops the kernel. After a warning the model does what the hardware does.",
        "",
        *_table(("Id", "Level", "Targets", "Rule", "How it is known", "npu check"), rows),
    ]


def _bases_page() -> list[str]:
    def rows(bases: Iterable[Basis]) -> Iterable[Sequence[str]]:
        return ((f"`{it.name}`", it.statement, f"{it.evidence}: {it.source}") for it in bases)

    def alternatives(basis: Basis) -> list[str]:
        marks = dict.fromkeys(basis.narrower, " (narrower)")
        marks |= dict.fromkeys(basis.refuted, f" (refuted on {', '.join(basis.observed_on)})")
        keyed = (f"`{key}`{marks.get(key, '')}: {it}" for key, it in basis.alternatives.items())
        return [*keyed, *filter(None, [basis.otherwise])]

    def why(basis: Basis) -> str:
        return f"Observed on {', '.join(basis.observed_on)}. " * bool(basis.observed_on) + basis.source

    bases = shipped().bases.values()
    assumed = [it for it in bases if it.is_assumption]
    return [
        "Every golden element names the entries of this page that it rests on. None was checked on a device by this",
        "project. A mismatch that rests on an assumption may be the model's error. The model can be switched to each",
        "alternative that has a key; [probes](hardware.md#assumptions) tell them apart.",
        "",
        "## Assumptions",
        "",
        "Where a published device run supports one, its evidence is `observed` on that target and `assumed` on the",
        "others. Such a run covers some inputs on one chip, so the assumption is still named and probed.",
        "",
        *_table(
            ("Name", "Assumed", "Why", "Alternatives"),
            ((f"`{it.name}`", it.statement, why(it), "; ".join(alternatives(it))) for it in assumed),
        ),
        "## Known rules",
        "",
        *_table(
            ("Name", "Rule", "How it is known"),
            rows(it for it in bases if it not in assumed and not it.undefined),
        ),
        "## Reasons for an undefined result",
        "",
        *_table(
            ("Name", "Reason", "Source"),
            ((f"`{it.name}`", it.statement, it.source) for it in bases if it.undefined),
        ),
    ]


def pages() -> dict[str, str]:
    """The text of each generated page, by its path under docs/."""
    bodies = {
        "assumptions.md": ("Assumptions and evidence", _bases_page()),
        "reference/rules.md": ("Rules", _rules_page()),
    }
    index = []
    for group, members in groupby(shipped().apis.values(), key=lambda api: api.group):
        apis, title = list(members), group.replace("-", " ").capitalize()
        bodies[f"reference/{group}.md"] = (title, [line for api in apis for line in _api_section(api)])
        index.append((f"[{title}]({group}.md)", ", ".join(api.name for api in apis)))
    preface = "Manual pages are named as in asc-devkit 9.1, under `docs/zh/api/SIMD-API/基础API/`."
    bodies["reference/README.md"] = (
        "API reference",
        [preface, "", *_table(("Page", "APIs"), [*index, ("[Rules](rules.md)", "all")])],
    )
    return {path: "\n".join([_GENERATED, f"# {title}", "", *body]) for path, (title, body) in bodies.items()}


if __name__ == "__main__":
    for name, text in pages().items():
        page = Path(sys.argv[1], name)
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_text(text, encoding="utf-8")
