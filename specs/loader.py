"""Reads a folder of spec files and checks every name that they mention."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import yaml

from specs.errors import SpecError, unknown_name
from specs.formulas import CONTEXT, GOAL_NAMES, names_in
from specs.host import parsed
from specs.schema import MODE_PARAMETERS, Api, Basis, DType, Entry, Group, Parameter, Row, Rule, Signature, Target

_SECTIONS: dict[str, type[msgspec.Struct]] = {
    "dtypes": DType,
    "targets": Target,
    "bases": Basis,
    "rules": Rule,
    "families": Entry,
    "apis": Entry,
    "groups": Group,
}
_ADDED_TO_THE_FAMILY = ("rules", "cpu_checks", "notes")
_WORD = Parameter(type="uint32_t", default=0)


@dataclass
class Specs:
    """Every spec, by name."""

    dtypes: dict[str, DType] = field(default_factory=dict)
    targets: dict[str, Target] = field(default_factory=dict)
    bases: dict[str, Basis] = field(default_factory=dict)
    rules: dict[str, Rule] = field(default_factory=dict)
    apis: dict[str, Api] = field(default_factory=dict)


def load(folder: Path) -> Specs:
    return _Loader(folder).resolve()


def _mapping_without_repeats(loader: Any, node: yaml.MappingNode) -> Any:
    # YAML keeps the last of two equal keys, which would drop a spec without a word.
    seen = set()
    for key, _ in node.value:
        if key.value in seen:
            raise yaml.MarkedYAMLError(problem=f"key '{key.value}' is repeated", problem_mark=key.start_mark)
        seen.add(key.value)
    return loader.construct_mapping(node, deep=True)


_Yaml: Any = type("_Yaml", (getattr(yaml, "CSafeLoader", yaml.SafeLoader),), {})
_Yaml.add_constructor(yaml.resolver.BaseResolver.DEFAULT_MAPPING_TAG, _mapping_without_repeats)


class _Loader:
    def __init__(self, folder: Path) -> None:
        self.records: dict[str, dict[str, Any]] = {section: {} for section in _SECTIONS}
        self.files: dict[str, Path] = {}
        self.folder = folder
        for path in sorted(folder.rglob("*.yaml")):
            self._read(path)

    def _read(self, path: Path) -> None:
        try:
            document = yaml.load(path.read_bytes(), _Yaml)
            sections = msgspec.convert(document, dict[str, dict[str, Any]])
        except (yaml.YAMLError, msgspec.ValidationError) as error:
            raise SpecError(f"{path}: {error}") from None
        for section, entries in sections.items():
            if section not in _SECTIONS:
                raise SpecError(f"{path}: {unknown_name('section', section, _SECTIONS)}")
            for name, raw in entries.items():
                key = f"{section}.{name}"
                if key in self.files:
                    raise SpecError(f"{path}: {key} is also defined in {self.files[key]}")
                self.files[key] = path
                try:
                    record = msgspec.convert(raw, _SECTIONS[section])
                except msgspec.ValidationError as error:
                    raise self._error(key, str(error)) from None
                if not isinstance(record, Entry):
                    record = msgspec.structs.replace(record, name=name)
                self.records[section][name] = record

    def _error(self, key: str, problem: str) -> SpecError:
        return SpecError(f"{self.files[key]}: {key}: {problem}")

    def _require(self, key: str, what: str, names: Iterable[str], known: Iterable[str]) -> None:
        for name in names:
            if name and name not in known:
                raise self._error(key, str(unknown_name(what, name, known)))

    def resolve(self) -> Specs:
        records = self.records
        specs = Specs(records["dtypes"], records["targets"], records["bases"], records["rules"])
        for name, target in specs.targets.items():
            self._require(f"targets.{name}", "memory", target.positions.values(), ["GM", *target.memories])
        for section in ("families", "apis"):
            for name, entry in records[section].items():
                self._check_names(f"{section}.{name}", entry)
        specs.apis = {name: self._api(name) for name in records["apis"]}
        for rule in specs.rules.values():
            self._check_rule(rule, specs)
        for name, basis in specs.bases.items():
            if basis.is_assumption and not (
                (basis.alternatives or basis.otherwise) and (basis.probed_by or basis.of_kernels)
            ):
                raise self._error(f"bases.{name}", "an assumption lists its alternatives, and the APIs that probe it")
            self._require(f"bases.{name}", "target", basis.targets + basis.observed_on, specs.targets)
            self._require(f"bases.{name}", "API", basis.probed_by, specs.apis)
            self._require(f"bases.{name}", "alternative", basis.narrower + basis.refuted, basis.alternatives)
        return specs

    def _check_rule(self, rule: Rule, specs: Specs) -> None:
        """Refuses a rule, or a part of one, that nothing would check."""
        key, apis = f"rules.{rule.name}", [it for it in specs.apis.values() if rule in it.rules]
        self._require(
            key, "target", [*rule.targets, *(name for it in rule.clauses for name in it.targets)], specs.targets
        )
        self._require(key, "type", rule.types, specs.dtypes)
        if not (rule.is_general or rule.all_clauses or rule.forbids or rule.left_on or rule.checked_by):
            raise self._error(key, "nothing would check it: give it parameters, or name its module in `checked_by`")
        if not (apis or rule.for_every_api or rule.left_on or rule.checked_by):
            raise self._error(key, "nothing would check it: no API lists it")
        for clause in rule.all_clauses:
            has_limit = any(it is not None for it in (clause.min, clause.max, clause.choices)) or clause.multiple != 1
            if not has_limit and not all(it.startswith("registers.") for it in clause.parameters):
                raise self._error(key, f"nothing would check {clause.parameters[0]}: it has no limit")
            calls = [api.names(it) for api in apis for it in api.overloads if it in (clause.overloads or [it])]
            for subject in clause.parameters:
                names = self._names_in(key, subject, *clause.formulas)
                self._require(key, "parameter", names, {name for known in calls for name in known})
                if not any(names <= known for known in calls):
                    raise self._error(key, f"nothing would check {subject}: no overload has {', '.join(sorted(names))}")

    def _names_in(self, key: str, *formulas: str) -> set[str]:
        try:
            return {name for it in formulas for name in names_in(it)}
        except SyntaxError as error:
            raise self._error(key, f"'{error.text}' is no formula: {error.msg}") from None

    def _check_names(self, key: str, entry: Entry) -> None:
        records = self.records
        targets = [*entry.targets, *(name for group in entry.types for name in _split(group))]
        targets += [name for it in entry.forms.values() for name in it.targets]
        targets += [name for it in entry.effects for name in it.targets]
        targets += [name for it in entry.parameters.values() for name in (*it.ignored_on, *it.kept_bits)]
        targets += entry.unmodelled_on
        targets += [*entry.unmodelled, *(name for it in entry.exempt_from.values() for name in it)]
        memories = {"GM", *(name for target in records["targets"].values() for name in target.memories)}
        self._require(key, "family", [entry.family], records["families"])
        self._require(key, "target", targets, records["targets"])
        self._require(key, "rule", entry.rules, records["rules"])
        self._require(key, "accuracy", [entry.accuracy], ["exact", *records["bases"]])
        self._require(key, "API", [*entry.governs, entry.written_as], records["apis"])
        if entry.shares_name:
            names = [name for own, it in records["apis"].items() for name in (own, *it.aliases)]
            self._require(key, "API", [entry.shares_name], names)
        self._require(key, "type", [*entry.accumulates, *entry.tmp_factors], records["dtypes"])
        for operand in entry.operands.values():
            self._require(key, "memory", operand.memory, memories)
        for routes in entry.unmodelled.values():
            self._require(key, "memory", (name for it in routes for name in _split(it)), memories)
        for form in entry.forms.values():
            self._require(key, "type", form.types, records["dtypes"])
            self._require(key, "memory", (form.route.src, form.route.dst) if form.route else (), memories)

    def _inherit(self, key: str, entry: Entry, path: tuple[str, ...] = ()) -> Entry:
        if not entry.family:
            return entry
        if entry.family in path:
            raise self._error(key, f"family '{entry.family}' inherits from itself")
        family = self._inherit(key, self.records["families"][entry.family], (*path, entry.family))
        merged: dict[str, Any] = {}
        for name, own in msgspec.structs.asdict(entry).items():
            inherited = getattr(family, name)
            if isinstance(own, Mapping) and name != "types":
                merged[name] = {**inherited, **own}
            elif name in _ADDED_TO_THE_FAMILY:
                merged[name] = inherited + own
            else:
                merged[name] = own or inherited
        return Entry(**merged)

    def _api(self, name: str) -> Api:
        key = f"apis.{name}"
        entry = self._inherit(key, self.records["apis"][name])
        for required in ("summary", "page", "overloads"):
            if not getattr(entry, required):
                raise self._error(key, f"missing key `{required}`")
        words = {it: _WORD for struct in entry.tilings for it in entry.structs.get(struct, ())}
        entry = msgspec.structs.replace(entry, parameters=words | entry.parameters)
        signatures: dict[str, tuple[Signature, ...]] = {}
        for group, rows in entry.types.items():
            for target in _split(group):
                added = tuple(self._signature(key, entry, row) for row in rows)
                signatures[target] = signatures.get(target, ()) + added
        targets = entry.targets or signatures or self.records["targets"]
        self._check_parts(key, entry)
        self._check_formulas(key, name, entry)
        fields = msgspec.structs.asdict(entry)
        del fields["family"], fields["types"], fields["exempt_from"]
        fields["targets"] = tuple(target for target in self.records["targets"] if target in targets)
        self._require(key, "rule", entry.exempt_from, entry.rules)
        fields["rules"] = tuple(self._rules(entry))
        family = Path(self.files[key].relative_to(self.folder).parts[:2][-1]).stem
        fields["executor"] = entry.executor or family
        group = next((it.name for it in self.records["groups"].values() if name in it.apis), family)
        return Api(name=name, family=family, group=group, signatures=signatures, **fields)

    def _rules(self, entry: Entry) -> Iterator[Rule]:
        for rule in (self.records["rules"][name] for name in dict.fromkeys(entry.rules)):
            if (exempt := entry.exempt_from.get(rule.name)) is None:
                yield rule
            elif exempt:
                targets = tuple(it for it in rule.targets or self.records["targets"] if it not in exempt)
                yield from [msgspec.structs.replace(rule, targets=targets)] * bool(targets)

    def _check_parts(self, key: str, entry: Entry) -> None:
        for arguments in entry.overloads.values():
            self._require(key, "argument", arguments, [*entry.operands, *entry.parameters, *entry.structs])
        formulas = [it for check in entry.cpu_checks for it in (*check.parameters, *check.formulas)]
        self._require(key, "name", self._names_in(key, *formulas), [*entry.operands, *entry.parameters, "widest"])
        known = [*entry.operands, *entry.parameters, *entry.slots, *entry.facts, *entry.derived, "overload"]
        formulas = [it for some in entry.out_of_reach.values() for it in some]
        self._require(key, "name", self._names_in(key, *formulas), [*known, *GOAL_NAMES])
        self._require(key, "parameter", (name for it in entry.forms.values() for name in it.args), entry.parameters)
        self._require(key, "parameter", (name for it in entry.no_goals.values() for name in it), entry.parameters)
        self._require(key, "name", (name for it in entry.axes.values() for name in it), known)
        self._require(key, "alias", [entry.in_cann_8], entry.aliases)
        for fields in entry.structs.values():
            self._require(key, "parameter", fields, [*entry.parameters, *entry.members, *entry.operands])
        named = [*entry.members.values(), *entry.struct_aliases.values(), *entry.constructors]
        named += [*entry.configs, *entry.optional_structs, *entry.tilings]
        self._require(key, "struct", named, entry.structs)
        for struct, constructors in entry.constructors.items():
            self._require(key, "field", (name for it in constructors for name in it), entry.structs[struct])
        for operand in entry.operands.values():
            self._require(key, "slot", [operand.type], [*entry.slots, *self.records["dtypes"]])
            self._require(key, "parameter", [operand.block_stride, operand.repeat_stride], entry.parameters)
        self._require(key, "overload", (form.overload for form in entry.forms.values()), entry.overloads)
        self._require(key, "overload", (name for it in entry.effects for name in it.overloads), entry.overloads)

    def _check_formulas(self, key: str, api: str, entry: Entry) -> None:
        try:
            host = [parsed(it, entry.written_as or api) for it in entry.host.values() if it]
        except ValueError as error:
            raise self._error(key, str(error)) from None
        known = [*entry.operands, *entry.parameters, *entry.slots, *entry.facts, *entry.derived, *CONTEXT]
        known += [it.name for function in host for it in function.parameters if not it.is_result]
        formulas = [*entry.derived.values(), *entry.unmodelled_calls.values(), *entry.size_notes.values()]
        formulas += [
            text for it in entry.operands.values() for text in (it.shape, it.pitches, it.lost_if, it.used_if, it.may_be)
        ]
        formulas += [it.name for function in host for it in function.parameters if it.type == "uint32_t&"]
        self._require(key, "name", self._names_in(key, *filter(None, [*formulas, *(it.returns for it in host)])), known)

    def _signature(self, key: str, entry: Entry, written: str | Row) -> Signature:
        row = Row(types=written) if isinstance(written, str) else written
        types = _split(row.types)
        self._require(key, "type", [*types, row.runs_as], self.records["dtypes"])
        self._require(key, "form", row.forms, entry.forms)
        modes = [mode for it in MODE_PARAMETERS if it in entry.parameters for mode in entry.parameters[it].choices]
        self._require(key, "rounding mode", row.modes, modes)
        if len(types) == 1:
            types *= len(entry.slots)
        if len(types) != len(entry.slots):
            raise self._error(key, f"'{row.types}' does not fill the slots {', '.join(entry.slots)}")
        fields = msgspec.structs.asdict(row)
        fields["types"] = dict(zip(entry.slots, types, strict=True))
        return Signature(**fields)


def _split(text: str) -> list[str]:
    return re.split(r"\s*(?:,|->)\s*", text)
