"""tiling/tiling_api.h: the specs' formulas for sizes and tilings, put into C++."""

import ast
import json
from collections.abc import Iterator
from typing import Any

from reference_model.native.declarations import declared_in
from specs.catalog import list_apis, shipped
from specs.errors import SpecError
from specs.formulas import names_in, value_of
from specs.host import HostFunction, HostNames, HostParameter, host_functions
from specs.schema import Api

_OPERATORS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "/", ast.Mod: "%", ast.LShift: "<<", ast.RShift: ">>",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.USub: "-", ast.Not: "!",
}  # fmt: skip


def tiling_api() -> str:
    functions = dict.fromkeys(_function(api, it) for api in list_apis() for it in host_functions(api))
    tilings = dict.fromkeys(_host_tiling(api, it) for api in list_apis() for it in api.tilings)
    lines = ["#pragma once", '#include "ascheck/host/formulas.h"', *_targets(), *tilings]
    return "\n".join([*lines, "namespace AscendC {", *functions, "}", ""])


def _host_tiling(api: Api, name: str) -> str:
    """It has the kernel's bytes, so one host function fills either."""
    fields = ((api.parameters[it].type, api.member_name(it)) for it in api.structs[name])
    accessors = (f"    ASCHECK_TILING_FIELD({declared}, {field})" for declared, field in fields)
    lines = [f"struct {name} : AscendC::tiling::{name} {{", *accessors, "    ASCHECK_SAVING", "};"]
    return declared_in("optiling", name, "\n".join(lines))


def _targets() -> Iterator[str]:
    for it in shipped().targets.values():
        value = f'constexpr Target target{{"{it.name}", {it.host_ub_size}}};'
        yield f"#if __NPU_ARCH__ == {it.npu_arch}\nnamespace ascheck::formulas {{ {value} }}\n#endif"


def _function(api: Api, function: HostFunction) -> str:
    inputs = [it.name for it in function.parameters if not it.is_result]
    formulas = _Formulas(api, inputs)
    steps = [step for it in function.parameters if it.is_result for step in _results(formulas, it)]
    steps += [f"return {formulas.of(function.returns)};"] if function.returns else []
    declared = (f"{it.type} {it.name}In{f' = {it.default}' * bool(it.default)}" for it in function.parameters)
    taken = [f"const auto {it} = f::Taken({it}In);" for it in inputs if it in formulas.used]
    lines = ["namespace f = ascheck::formulas;", *taken, *formulas.definitions.values(), *steps]
    return "\n    ".join([f"inline {function.type} {function.name}({', '.join(declared)}) {{", *lines]) + "\n}"


def _results(formulas: "_Formulas", result: HostParameter) -> Iterator[str]:
    api = formulas.api
    if result.struct not in api.structs:
        yield f"{result.name}In = {formulas.of(result.name)};"
    for field in (it for it in api.structs.get(result.struct, ()) if it in api.derived):
        yield f"{result.name}In.{api.member_name(field)} = {formulas.of(field)};"


class _Formulas:
    """Each derived number becomes a lambda, so that it is worked out only on the branch that needs it."""

    def __init__(self, api: Api, inputs: list[str]) -> None:
        self.api, self.inputs = api, inputs
        self.used: set[str] = set()
        self.definitions: dict[str, str] = {}

    def of(self, formula: str) -> str:
        return self._text(ast.parse(formula, mode="eval").body)

    def _name(self, name: str) -> str:
        if name in self.inputs:
            self.used.add(name)
            return name
        if name == "target":
            return "f::target"
        if name not in self.api.derived:
            return _literal(HostNames(self.api, {})[name])
        if name not in self.definitions:
            self.definitions[name] = f"const auto {name} = [&] {{ return {self.of(self.api.derived[name])}; }};"
        return f"{name}()"

    def _text(self, node: ast.expr | None) -> str:
        text = self._text
        match node:
            case None:
                return "{}"
            case ast.Constant(value):
                return _literal(value)
            case ast.Name(name):
                return self._name(name)
            case ast.Attribute() | ast.Subscript() if names_in(ast.unparse(node)) == {"api"}:
                return _literal(value_of(ast.unparse(node), {"api": self.api}))
            case ast.Attribute(value, name):
                return f"f::Taken({text(value)}.{name})"
            case ast.Subscript(value, ast.Slice(lower, upper)):
                return f"f::Slice({text(value)}, {text(lower)}, {text(upper)})"
            case ast.Subscript(value, index):
                return f"f::At({text(value)}, {text(index)})"
            case ast.Tuple(elements):
                return f"f::Numbers{{{', '.join(map(text, elements))}}}"
            case ast.Call(ast.Name(name), arguments):
                return f"f::{name}_({', '.join(map(text, arguments))})"
            case ast.Call(ast.Attribute(value, name), arguments):
                return f"{text(value)}.{name}({', '.join(map(text, arguments))})"
            case ast.UnaryOp(operator, operand):
                return f"({_OPERATORS[type(operator)]}{text(operand)})"
            case ast.BinOp(left, ast.Div(), right):
                return f"(double({text(left)}) / {text(right)})"
            case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
                return f"({text(left)} {_OPERATORS[type(operator)]} {text(right)})"
            case ast.IfExp(test, chosen, other):
                return f"({text(test)} ? {text(chosen)} : {text(other)})"
            case ast.BoolOp(operator, [first, *rest]):
                one, two = text(first), text(ast.BoolOp(operator, rest) if rest[1:] else rest[0])
                return f"({one} ? {two} : 0)" if isinstance(operator, ast.And) else f"({one} ? {one} : {two})"
        raise SpecError(f"{self.api.name}: a host function's formula cannot have '{ast.unparse(node)}'")


def _literal(value: Any) -> str:
    if isinstance(value, str):
        return f"std::string_view({json.dumps(value)})"
    return repr(value) if isinstance(value, float) else f"int64_t{{{int(value)}}}"
