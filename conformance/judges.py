"""Holds the model to the oracles. Each judge gives lines that describe what is wrong; none if all is well."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from conformance.oracles import machine
from conformance.oracles.elements import NAN, UNDEFINED, UNKNOWN, Open, Setting, lifted
from conformance.oracles.relations import rewrites
from conformance.strategies.variants import Variant
from golden.describe import accepted_text, mismatches, value_text
from reference_model import Case, Expected, RuleError, evaluate, run_case
from reference_model.evaluation import array_operands, scalar_type
from reference_model.expectations.claims import claimed
from reference_model.numerics import formats
from reference_model.numerics.formats import Array, Bytes
from reference_model.runner import broken_rules
from specs import get_dtype
from specs.schema import DType

_SHOWN = 5
# Reasons to claim nothing that the oracle cannot see. It follows one order of sums and one value within each bound,
# and knows nothing of what the sources leave out.
_BITS_ALONE = {"not-described", "follows-inexact"}
_NOT_JUDGED = {"sum-overflow", "cube-overflow", "cube-open"}


def _resting_on(expected: Expected, bases: set[str]) -> Array:
    return claimed(expected, lambda claim: not bases.isdisjoint(claim.bases))


def _values(oracle: Array, dtype: DType) -> Array:
    """An open element has all ones, which is a NaN in every float type."""
    bits = [(1 << dtype.bits) - 1 if isinstance(it, Open) else it for it in oracle.tolist()]
    return formats.from_bits(np.array(bits, np.uint64), dtype)


def as_bytes(case: Case, outputs: dict[str, Array]) -> dict[str, Bytes]:
    """What the oracle gave, as a backend would return it."""
    types = {it.name: get_dtype(it.dtype) for it in case.buffers}
    return {name: formats.pack(_values(it, types[name]), types[name]) for name, it in outputs.items()}


def _disagreements(expected: Expected, oracle: Array) -> list[tuple[int, str]]:
    """The model must have the oracle's bits, accept them, and leave open just what the oracle does."""
    dtype, values = expected.dtype, _values(oracle, expected.dtype)
    same = (formats.to_bits(expected.values, dtype) == formats.to_bits(values, dtype)) & expected.accepts(values)
    nan, undefined, unknown = (np.array([it is kind for it in oracle], np.bool_) for kind in (NAN, UNDEFINED, UNKNOWN))
    for at, element in enumerate(oracle):
        if isinstance(element, Open) and element.ends:
            same[at] = element.ends[0] <= float(expected.values[at]) <= element.ends[1]
    agreed = np.where(nan, formats.is_nan(expected.values, dtype), same | undefined)
    agreed &= (expected.where("any-nan") == nan) & (expected.where("undefined") == undefined)
    agreed |= _resting_on(expected, _BITS_ALONE) & (same | nan | undefined)
    agreed |= _resting_on(expected, _NOT_JUDGED) | unknown
    found = []
    for at in np.flatnonzero(~agreed)[:_SHOWN].tolist():
        theirs = element.text if isinstance(element := oracle[at], Open) else value_text(values, at, dtype)
        ours = f"{value_text(expected.values, at, dtype)}, accepting {accepted_text(expected, at)}"
        found.append((at, f"the model gives {ours}; the oracle gives {theirs}"))
    return found


def disagreements(case: Case, expected: Mapping[str, Expected]) -> list[str]:
    """Holds a golden, fresh or stored, to the oracle."""
    outputs = machine.run(case).items()
    if {it is UNKNOWN for _, elements in outputs for it in elements} == {True}:
        return ["the oracle can tell nothing of any output"]
    return [f"{name}[{at}]: {text}" for name, it in outputs for at, text in _disagreements(expected[name], it)]


def against_oracle(case: Case) -> list[str]:
    return disagreements(case, run_case(case, expectations=True, auto_sync=False).expected)


def against_other_order(case: Case) -> list[str]:
    """What the oracle gives with the cores in reverse must be accepted too."""
    return mismatches(run_case(case, expectations=True).expected, as_bytes(case, machine.run(case, backwards=True)))


def against_relations(case: Case) -> dict[str, list[str]]:
    """For each relation that applies to the case."""
    found: dict[str, list[str]] = {}
    for relation, *pair in rewrites(case):
        first, second = (run_case(it, expectations=True) for it in pair)
        differing = [name for name, data in first.outputs.items() if not np.array_equal(data, second.outputs[name])]
        lines = mismatches(first.expected, second.outputs) or [f"{it} differs" for it in differing]
        found[relation] = found.get(relation, []) + lines
    return found


def against_rule(case: Case) -> list[str]:
    """An illegal case is refused under its own rule, and breaks no other."""
    try:
        run_case(case)
    except RuleError as refusal:
        broken = broken_rules(case) | {refusal.rule}
        return [] if broken == {case.broken_rule} else [f"it breaks {', '.join(sorted(broken))}"]
    return [f"the model does not refuse it under {case.broken_rule}"]


def against_all(case: Case) -> list[str]:
    """Every judge that applies to the case."""
    if case.broken_rule:
        return against_rule(case)
    problems = against_oracle(case)
    problems += [f"{name}: {line}" for name, lines in against_relations(case).items() for line in lines]
    if len(case.cores) > 1:
        problems += against_other_order(case)
    return problems


def against_mpfr(
    variant: Variant, columns: Sequence[Array], scalar_bits: int = 0, *, saturate: bool = False
) -> list[str]:
    """Judges `evaluate` on columns of bit patterns, one for each array that the API reads."""
    api, target, signature = variant.api, variant.target, variant.signature
    assert signature is not None
    names = array_operands(api)
    source, result = variant.source, variant.dtype("dst")
    dtypes = [result if name == "dst" else source for name in names]
    arrays = {name: formats.from_bits(bits, dtype) for name, bits, dtype in zip(names, columns, dtypes, strict=False)}
    scalars = [(scalar_bits % (1 << dtype.bits), dtype)] if (dtype := scalar_type(api, signature)) else []
    golden = evaluate(
        api.name, target=target.name, src0=arrays.get("src0"), src1=arrays.get("src1"), dst=arrays.get("dst"),
        scalar=formats.from_bits(np.array([scalars[0][0]]), scalars[0][1]) if scalars else None,
        dst_dtype=result.name, round_mode=variant.mode or None, saturate=saturate or None,
    )  # fmt: skip
    setting = Setting(
        source,
        result,
        variant.mode or "CAST_RINT",
        saturate or target.saturates_half,
        saturate,
        through_int32=target.name == "310p",
    )
    function = partial(machine.FUNCTIONS[api.name], setting)
    operands = [formats.to_bits(arrays[name], it).astype(object) for name, it in zip(names, dtypes, strict=True)]
    with np.errstate(all="ignore"):
        apply = lifted(function, result, *dtypes, *(it for _, it in scalars))
        oracle = apply(*operands, *(bits for bits, _ in scalars))
    return [
        f"{', '.join(value_text(arrays[name], at, it) for name, it in zip(names, dtypes, strict=True))}: {text}"
        for at, text in _disagreements(golden.expected, oracle)
    ]
