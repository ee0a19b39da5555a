"""The Python expressions with which a spec says what depends on the call, such as `T.size_of(count)`."""

import ast
import math
import struct
from collections.abc import Mapping
from functools import cache
from types import CodeType
from typing import Any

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


@cache
def names_in(formula: str) -> frozenset[str]:
    nodes = ast.walk(ast.parse(formula, mode="eval"))
    return frozenset(it.id for it in nodes if isinstance(it, ast.Name)) - FUNCTIONS.keys()


@cache
def _compiled(formula: str) -> CodeType:
    return compile(formula, formula, "eval")


def value_of(formula: str, names: Mapping[str, Any]) -> Any:
    """Formulas come from the shipped specs alone, never from a user's file."""
    return eval(_compiled(formula), {"__builtins__": FUNCTIONS}, names)
