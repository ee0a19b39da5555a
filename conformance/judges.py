"""Holds the model to the oracles. Each judge gives lines that describe what is wrong; none if all is well."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from conformance.oracles import twin, twin_cube, twin_vector
from conformance.oracles.elements import Open, Setting
from conformance.oracles.relations import RELATIONS
from conformance.strategies.variants import Variant
from golden.describe import accepted_text, mismatches, value_text
from reference_model import Case, Expected, RuleError, evaluate, run_case
from reference_model.evaluation import array_operands, scalar_type
from reference_model.expectations.claims import claimed
from reference_model.numerics import formats
from reference_model.numerics.formats import Array
from reference_model.runner import broken_rules
from specs import get_api

_SHOWN = 5


def _resting_on(expected: Expected, basis: str) -> Array:
    return claimed(expected, lambda claim: basis in claim.bases)


def _disagreements(expected: Expected, oracle: Sequence[int | Open]) -> list[tuple[int, str]]:
    """The model must have the oracle's bits, accept them, and leave open just what the oracle does."""
    dtype = expected.dtype
    nan, undefined = (np.array([it is kind for it in oracle], np.bool_) for kind in (Open.NAN, Open.UNDEFINED))
    bits = np.array([it if isinstance(it, int) else 0 for it in oracle], np.uint64)
    values = formats.from_bits(bits, dtype)
    same = (formats.to_bits(expected.values, dtype) == bits) & expected.accepts(values)
    agreed = np.where(nan, formats.is_nan(expected.values, dtype), same | undefined)
    agreed &= (expected.where("any-nan") == nan) & (expected.where("undefined") == undefined)
    # The twin adds in one order, and so cannot see that another would overflow.
    agreed |= _resting_on(expected, "sum-overflow")
    # Where the sources say nothing, only the bits are compared.
    agreed |= _resting_on(expected, "not-described") & (same | nan | undefined)
    found = []
    for at in np.flatnonzero(~agreed)[:_SHOWN].tolist():
        theirs = verdict.value if isinstance(verdict := oracle[at], Open) else value_text(values, at, dtype)
        ours = f"{value_text(expected.values, at, dtype)}, accepting {accepted_text(expected, at)}"
        found.append((at, f"the model gives {ours}; the oracle gives {theirs}"))
    return found


def against_twin(case: Case) -> list[str]:
    expected = run_case(case, expectations=True, auto_sync=False).expected
    if get_api(case.api).executor == "cube":
        return mismatches(expected, twin_cube.run(case))
    return [
        f"{name}[{at}]: {text}"
        for name, oracle in twin.run(case).items()
        for at, text in _disagreements(expected[name], oracle)
    ]


def against_other_order(case: Case) -> list[str]:
    """What the twin gives with the cores in reverse must be accepted too."""
    found = []
    for name, expected in run_case(case, expectations=True).expected.items():
        oracle = twin.run(replace(case, cores=case.cores[::-1]))[name]
        # All ones is a NaN in every float type.
        bits = np.array([it if isinstance(it, int) else (1 << expected.dtype.bits) - 1 for it in oracle], np.uint64)
        found += mismatches(
            {name: expected}, {name: formats.pack(formats.from_bits(bits, expected.dtype), expected.dtype)}
        )
    return found


def against_relations(case: Case) -> dict[str, list[str]]:
    """For each relation that applies to the case."""
    found = {}
    for relation in RELATIONS:
        if pair := relation(case):
            first, second = (run_case(it, expectations=True) for it in pair)
            differing = [name for name, data in first.outputs.items() if not np.array_equal(data, second.outputs[name])]
            found[relation.__name__] = mismatches(first.expected, second.outputs) or [
                f"{it} differs" for it in differing
            ]
    return found


def against_rule(case: Case) -> list[str]:
    """An illegal case is refused under its own rule, and breaks no other."""
    try:
        run_case(case)
    except RuleError as refusal:
        broken = broken_rules(case) | {refusal.rule}
        return [] if broken == {case.broken_rule} else [f"it breaks {', '.join(sorted(broken))}"]
    return [f"the model does not refuse it under {case.broken_rule}"]


def has_relations(api: str, target: str) -> bool:
    spec = get_api(api)
    # What AddDeqRelu leaves in its sources on a2 depends on the form.
    return (
        spec.executor in ("vector", "move")
        and {"count"} < set(spec.overloads)
        and (api, target) != ("AddDeqRelu", "a2")
    )


def against_all(case: Case) -> list[str]:
    """Every judge that applies to the case."""
    if case.broken_rule:
        return against_rule(case)
    problems = against_twin(case)
    if has_relations(case.api, case.target) and case.form != "staging":
        problems += [f"{name}: {line}" for name, lines in against_relations(case).items() for line in lines]
    if len(case.cores) > 1 and get_api(case.api).executor == "program":
        problems += against_other_order(case)
    return problems


def against_oracle(
    variant: Variant, columns: Sequence[Array], scalar_bits: int = 0, *, saturate: bool = False
) -> list[str]:
    """Judges `evaluate` on columns of bit patterns, one for each array that the API reads."""
    api, target, signature = variant.api, variant.target, variant.signature
    assert signature is not None
    names = array_operands(api)
    source, result = (
        variant.dtype(next((it for it in api.operands if it != "dst"), "dst")),
        variant.dtype("dst"),
    )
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
    rows = zip(
        *(formats.to_bits(arrays[name], it).tolist() for name, it in zip(names, dtypes, strict=True)),
        strict=True,
    )
    oracle = [twin_vector.result_of(api.name, setting, [*zip(row, dtypes, strict=True), *scalars]) for row in rows]
    return [
        f"{', '.join(value_text(arrays[name], at, it) for name, it in zip(names, dtypes, strict=True))}: {text}"
        for at, text in _disagreements(golden.expected, oracle)
    ]
