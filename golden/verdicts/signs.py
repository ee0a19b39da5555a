"""What can be said of a case, and of the way that it failed, in words that other cases can share."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from golden.comparison import ulp_distances
from golden.store.encoding import Golden
from golden.verdicts.counting import defined_results
from reference_model import Expected
from reference_model.numerics import formats
from reference_model.numerics.formats import Array, Mask
from reference_model.record import Scalar, Tensor, Value
from specs.catalog import position_names, shipped

_BLOCK_BYTES = 32
_THRESHOLDS = (0, 1, 8, 16, 64, 128, 255, 2047, 32767)
_MULTIPLES = (2, 8, 16, 64, 128)
_GUARDS = "only elements that the call must leave alone are changed"
_LAST, _FIRST = (f"only the {it} {_BLOCK_BYTES} bytes of the results are wrong" for it in ("last", "first"))
OF_PLACE = frozenset([_GUARDS, _LAST, _FIRST])  # the symptoms that say where the wrong elements lie
TELLING = math.log(1000)  # a surprise that chance gives once in a thousand times


def api_trait(api: str) -> str:
    return f"the API is {api}"


def calls_trait(api: str) -> str:
    return f"it calls {api}"


def traits_of(golden: Golden) -> set[str]:
    """Anything that a defect may hang on."""
    case = golden.case
    traits = {api_trait(case.api), f"the form is {case.form}", f"the data is {case.recipe}"}
    traits.add("it has several cores" if len(case.cores) > 1 else "it has one core")
    for call in (call for core in case.cores for call in core.calls if not call.staging):
        traits.add(calls_trait(call.api))
        for name, value in call.args.items():
            if isinstance(value, Tensor):
                traits.update(_tensor_traits(name, value.dtype, value.base))
            elif not isinstance(value, Scalar):
                traits.update(_argument_traits(call.api, name, value))
    for expected in golden.expected.values():
        traits.update(f"it rests on {basis}" for claim in expected.claims for basis in claim.bases)
    return traits


@lru_cache(maxsize=1 << 12)
def _tensor_traits(name: str, dtype: str, base: str) -> tuple[str, ...]:
    traits = [f"{name} is {dtype}", *[f"{name} is in {base}"] * (base in position_names())]
    if known := shipped().dtypes.get(dtype):
        traits += [f"{name} has {known.bits} bits", f"{name} is {'a float' if known.is_float else 'an integer'}"]
    return tuple(traits)


@lru_cache(maxsize=1 << 14, typed=True)
def _argument_traits(api: str, name: str, value: Value) -> tuple[str, ...]:
    if isinstance(value, bool):
        return (f"{name} is {str(value).lower()}",)
    if isinstance(value, int):
        above = (f"{name} > {it}" for it in _THRESHOLDS if value > it)
        below = (f"{name} <= {it}" for it in _THRESHOLDS if value <= it < 256)
        return (
            f"{name} is given",
            *above,
            *below,
            *(f"{name} is no multiple of {it}" for it in _MULTIPLES if value % it),
        )
    spec = shipped().apis.get(api)
    is_choice = spec and name in spec.parameters and spec.parameters[name].choices
    return (f"{name} is {value}",) if is_choice else ()


@dataclass(frozen=True, slots=True)
class Signs:
    """How a case failed.

    `bases` has those that every wrong element rests on, each with its surprise: minus the logarithm of the chance that
    as many results, picked at random, would all do so. `assumptions` has those of each kind of wrong element.
    """

    symptoms: frozenset[str]
    bases: dict[str, float]
    assumptions: frozenset[tuple[str, ...]]


NO_SIGNS = Signs(frozenset(), {}, frozenset([()]))
UNREADABLE = Signs(frozenset(["an output cannot be read"]), {}, frozenset([()]))


def signs_of(expected: Mapping[str, Expected], observed: Mapping[str, Array], wrong: Mapping[str, Mask]) -> Signs:
    """`wrong` has the outputs with a wrong element, and at least one."""
    symptoms = frozenset.intersection(*(_symptoms(expected[name], observed[name], it) for name, it in wrong.items()))
    claims = [
        expected[name].claims[it]
        for name, lanes in wrong.items()
        for it in set(expected[name].claim_index[lanes].tolist())
    ]
    results, resting = 0, Counter[str]()
    for name in wrong:
        for claim, count in zip(expected[name].claims, np.bincount(expected[name].claim_index).tolist(), strict=False):
            results += count * bool(claim.bases and claim.kind != "undefined")
            resting.update(dict.fromkeys(claim.bases, count))
    misses = sum(int(it.sum()) for it in wrong.values())
    shared = set.intersection(*(set(it.bases) for it in claims))
    bases = {it: misses * math.log(max(results / resting[it], 1)) for it in sorted(shared)}
    return Signs(symptoms, bases, frozenset(it.assumptions for it in claims))


def shared_bases(each: Iterable[dict[str, float]]) -> dict[str, float]:
    """Of several failures. Their surprises add up."""
    first, *rest = each
    return {name: sum((it[name] for it in rest), first[name]) for name in first if all(name in it for it in rest)}


def _symptoms(expected: Expected, actual: Array, wrong: Mask) -> frozenset[str]:
    dtype, results, places = expected.dtype, np.flatnonzero(defined_results(expected)), np.flatnonzero(wrong)
    among_results = np.isin(places, results)
    if not among_results.any():
        return frozenset([_GUARDS])
    block, bits = dtype.elements_in(_BLOCK_BYTES), formats.to_bits(actual[places], dtype)
    found = {
        _LAST: np.isin(places, results[-block:]).all(),
        _FIRST: np.isin(places, results[:block]).all(),
        "the wrong elements are one step off": ulp_distances(expected.values[places], actual[places], dtype).max() <= 1,
        "only signs are wrong": (bits ^ formats.to_bits(expected.values[places], dtype) == 1 << dtype.bits - 1).all(),
        "the wrong elements are zero": not bits.any(),
    }
    return frozenset(name for name, holds in found.items() if holds)
