"""Signatures such as `(m,n),(n)->(m,n)`, which say how the shapes of an operator's tensors go together."""

import ast
import operator
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from reference_model.native.host.definition import Definition
from reference_model.native.host.program import Shape
from specs import UsageError

# The dimensions that `...` stands for. Each of the first two is left out where it is 0.
LEADING = ("...0", "...1", "...2")
ABSENT = "none"
_TERM = re.compile(rf"\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)|{ABSENT}")
_NAME = re.compile(r"\b[^\W\d]\w*")
_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.floordiv}
_MOST_DIMENSIONS, _LONGEST = 8, 1000

Term = tuple[str, ...]  # a formula for each dimension


@dataclass(frozen=True)
class Signature:
    """None is an optional input that is left out, or outputs that InferShape decides."""

    inputs: tuple[Term | None, ...]
    outputs: tuple[Term, ...] | None

    @property
    def names(self) -> list[str]:
        formulas = (it for term in (*self.inputs, *(self.outputs or ())) for it in term or ())
        return list(dict.fromkeys(name for it in formulas for name in ([it] if it in LEADING else _NAME.findall(it))))


def shape_of(term: Term, sizes: Mapping[str, int]) -> Shape:
    return tuple(_size(it, sizes) for it in term if it not in LEADING or sizes[it])


def _size(formula: str, sizes: Mapping[str, int]) -> int:
    def value(node: ast.expr) -> int:
        if isinstance(node, ast.BinOp):
            return int(_OPERATORS[type(node.op)](value(node.left), value(node.right)))
        return sizes[node.id] if isinstance(node, ast.Name) else int(ast.literal_eval(node))

    try:
        if (size := sizes[formula] if formula in sizes else value(_parsed(formula))) >= 0:
            return size
    except ZeroDivisionError:
        pass
    given = ", ".join(f"{it} is {sizes[it]}" for it in _NAME.findall(formula))
    raise UsageError(f"the dimension {formula} is no size where {given}; narrow that with --dim")


@cache
def _parsed(formula: str) -> ast.expr:
    tree = ast.parse(formula.replace("//", "/"), mode="eval").body
    for node in ast.walk(tree):
        is_number = isinstance(node, ast.Constant) and type(node.value) is int
        if not is_number and not isinstance(node, (ast.Name, ast.Load, ast.BinOp, *_OPERATORS)):
            raise SyntaxError
    return tree


def parse_signature(text: str | None, definition: Definition) -> Signature:
    if text is None:
        return Signature((LEADING,) * len(definition.inputs), None)
    if len(text) > _LONGEST:
        raise UsageError(f"the signature has {len(text)} characters; the limit is {_LONGEST}")
    left, arrow, right = "".join(text.split()).partition("->")
    inputs, outputs = _terms(left, text), _terms(right, text) if arrow else None
    if all(it.optional for it in definition.inputs[len(inputs) :]):
        inputs += [None] * (len(definition.inputs) - len(inputs))
    for side, terms, tensors in (("input", inputs, definition.inputs), ("output", outputs, definition.outputs)):
        if terms is not None and len(terms) != len(tensors):
            names = ", ".join(it.name for it in tensors)
            count = f"{len(terms)} {side}{'s' * (len(terms) != 1)}"
            raise UsageError(f"the signature '{text}' has {count}; {definition.name} has {len(tensors)}: {names}")
        for term, tensor in zip(terms or (), tensors, strict=False):
            if term is None and (side == "output" or not tensor.optional):
                raise UsageError(f"the signature '{text}' leaves out {tensor.name}, which is no optional input")
    signature = Signature(tuple(inputs), tuple(it or () for it in outputs) if outputs else None)
    known = {*Signature(signature.inputs, None).names, *(it.name for it in definition.attributes if it.kind == "Int")}
    if unknown := [it for it in signature.names if it not in known]:
        name = "..." if unknown[0] in LEADING else unknown[0]
        raise UsageError(f"the signature '{text}' has {name} in an output, but in no input and as no attribute")
    return signature


def _terms(side: str, text: str) -> list[Term | None]:
    found = list(_TERM.finditer(side))
    if not found or ",".join(it[0] for it in found) != side:
        raise UsageError(f"the signature '{text}' is not of the form (m,n),(n)->(m,n)")
    return [None if it[0] == ABSENT else _term(it[1], text) for it in found]


def _term(listed: str, text: str) -> Term:
    term: list[str] = []
    for it in listed.removesuffix(",").split(",") if listed else ():
        try:
            if it != "..." and not it.isidentifier():
                _parsed(it)
        except (SyntaxError, ValueError):
            allowed = "a name, a number, a formula of those with + - * /, or ..."
            raise UsageError(f"the signature '{text}' has the dimension '{it}'; allowed: {allowed}") from None
        term += LEADING if it == "..." else [it]
    if len(term) > _MOST_DIMENSIONS:
        raise UsageError(f"the signature '{text}' has a shape of more than {_MOST_DIMENSIONS} dimensions")
    return tuple(term)
