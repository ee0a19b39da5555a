"""Values, claims and mismatches in words."""

from collections.abc import Mapping, Sequence

import numpy as np

from reference_model import Claim, Expected
from reference_model.numerics import formats
from reference_model.numerics.formats import Array, Bytes
from specs.schema import DType

_SHOWN = 5


def value_text(values: Array, at: int, dtype: DType) -> str:
    """One element in decimal, with digits enough to tell it from its neighbours, and in hex."""
    one = values.reshape(-1)[at : at + 1]
    bits = int(formats.to_bits(one, dtype)[0])
    if dtype.is_float:
        digits = 17 if dtype.bits == 64 else 9
        decimal = f"{formats.widen(one, dtype)[0]:.{digits}g}"
    else:
        decimal = str(int(one[0]))
    return f"{decimal} (0x{bits:0{dtype.bits // 4}x})"


def claim_text(claim: Claim) -> str:
    if not claim.bases:
        return "left alone"
    if claim.kind == "undefined":
        return ", ".join(claim.bases)
    return f"{claim.evidence}: {', '.join(claim.assumptions or claim.bases)}"


def accepted_text(expected: Expected, at: int) -> str:
    kind, dtype = expected.claim(at).kind, expected.dtype
    if kind == "bounded":
        return f"{value_text(expected.low, at, dtype)} to {value_text(expected.high, at, dtype)}"
    return {"exact": value_text(expected.values, at, dtype), "any-nan": "any NaN", "undefined": "undefined"}[kind]


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(len(row[column]) for row in rows) for column in range(len(rows[0]))]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows]


def mismatches(expected: Mapping[str, Expected], outputs: Mapping[str, Bytes]) -> list[str]:
    """Lines that tell how output bytes miss their expectations; none if they meet them."""
    lines = []
    for name, wanted in expected.items():
        size = wanted.dtype.size_of(wanted.values.size)
        if name not in outputs:
            lines.append(f"{name}: missing")
        elif (data := np.ascontiguousarray(outputs[name]).reshape(-1).view(np.uint8)).size != size:
            lines.append(f"{name}: {data.size} bytes, not {size}")
        else:
            lines += _element_mismatches(name, wanted, formats.unpack(data, wanted.dtype))
    return lines


def _element_mismatches(name: str, expected: Expected, actual: Array) -> list[str]:
    wrong = np.flatnonzero(~expected.accepts(actual))
    if not wrong.size:
        return []
    rows = [("element", "observed", "accepted", "rests on")]
    rows += [
        (
            str(at),
            value_text(actual, at, expected.dtype),
            accepted_text(expected, at),
            claim_text(expected.claim(at)),
        )
        for at in wrong[:_SHOWN].tolist()
    ]
    lines = [f"{name}: {wrong.size} of {actual.size} elements differ", *(f"  {line}" for line in table(rows))]
    claims = [expected.claims[number] for number in np.unique(expected.claim_index[wrong])]
    if all(claim.assumptions for claim in claims):
        names = ", ".join(sorted({name for claim in claims for name in claim.assumptions}))
        lines.append(f"  Each of these rests on an assumption ({names}), so the error may be the model's.")
    return lines
