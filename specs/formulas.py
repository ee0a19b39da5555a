"""The Python expressions with which a spec says what depends on the call, such as `T.size_of(count)`."""

import ast
import math
import struct
from collections.abc import Callable
from functools import cache
from typing import Any, Protocol, cast

FUNCTIONS = {
    "min": min,
    "max": max,
    "any": any,
    "bool": bool,
    "rank": len,
    "sum": sum,
    "prod": math.prod,
    "gcd": math.gcd,
    "ceil_div": lambda number, divisor: -(-number // divisor),
    "round_up": lambda number, unit: -(-number // unit) * unit,
    "largest_divisor": lambda number, most: next(it for it in range(max(most, 1), 0, -1) if number % it == 0),
    "power_of_two": lambda number: 1 << max(number.bit_length() - 1, 0),  # the largest that is no larger
    "halved_to": lambda number, most: next(it for shift in range(65) if (it := number >> shift) <= most),
    "float_bits": lambda number: int.from_bytes(struct.pack("<f", number), "little"),
}
# What every formula may name, beside the call's arguments and its spec's slots, facts and derived numbers.
CONTEXT = {"api": "api", "target": "target", "row": "signature", "registers": "registers", "lent_bytes": "lent_bytes"}
CONTEXT |= {it: it for it in ("overload", "args", "core_kind", "sets_mask", "mask_bits", "lane_count")}
# What a formula about the goals of `coverage` may name, beside the parameters.
GOAL_NAMES = {"target", "type", "form", "calls", "bits", "lanes", "start", "end", "memory", "element", "recipe"}
GOAL_NAMES |= {"saturation", "atomic", "call", "setting", "through", "inherits", "assumption"}
GOAL_NAMES |= {"after", "answer", "offsets", "order", "case_gm_bytes"}


class Names(Protocol):
    def __getitem__(self, name: str, /) -> Any: ...


@cache
def names_in(formula: str) -> frozenset[str]:
    nodes = ast.walk(ast.parse(formula, mode="eval"))
    return frozenset(it.id for it in nodes if isinstance(it, ast.Name) and it.id not in FUNCTIONS)


class _LookUp(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.expr:
        return node if node.id in FUNCTIONS else ast.Subscript(ast.Name("names"), ast.Constant(node.id))


@cache
def compiled(formula: str) -> Callable[[Any], Any]:
    """Formulas come from the shipped specs alone, never from a user's file."""
    body = ast.unparse(_LookUp().visit(ast.parse(formula, mode="eval")))
    return cast(Callable[[Any], Any], eval(f"lambda names: ({body})", {"__builtins__": FUNCTIONS}))


def value_of(formula: str, names: Names) -> Any:
    return compiled(formula)(names)
