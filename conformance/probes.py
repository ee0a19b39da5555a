"""For each assumption, a few cases that tell it and its alternatives apart."""

from collections.abc import Iterator
from itertools import chain, combinations, islice

import numpy as np

from conformance.strategies.seeded import cases_per_structure, seeded_cases
from conformance.strategies.sweeps import long_call, sweep
from conformance.strategies.variants import variants
from golden import Golden
from golden.export.printing import needs_newer_cann
from golden.verdicts.reruns import PROBE_PREFIX, expected_under, rejected, resting_on, values_of
from reference_model import Case, Expected, RuleError
from reference_model.numerics import formats
from reference_model.runner import run_cases
from specs import get_api
from specs.catalog import shipped
from specs.schema import Basis, Calls

_FIRST_INDEX = 1 << 20  # past every ordinary case
_MOST_TRIED = 1200
_LANES = 2048
_LARGEST = 1 << 15  # bytes of buffers
_WITHOUT_ALTERNATIVES = 3
# For the assumptions about calls that no ordinary case makes.
_SETTINGS: dict[str, list[dict[str, object]]] = {
    "integer-saturation-switch": [{"saturation": (switch, True)} for switch in ("INT", "FLOAT")],
    "counter-ignores-repeats": [{"lanes": _LANES, "repeatTime": 0}],
}


def assumptions(target: str) -> list[str]:
    """Those that a probe may reach on this target."""
    return [it.name for it in shipped().bases.values() if _apis(it, target)]


def _apis(basis: Basis, target: str) -> list[str]:
    on_target = not basis.targets or target in basis.targets
    return [name for name in basis.probed_by if on_target and target in get_api(name).targets]


def probes(assumption: str, target: str) -> list[Golden]:
    """The same whatever the seed of the file."""
    basis = shipped().bases[assumption]
    found = _whole_tables(basis, target) if assumption == "estimate-table" else _telling(basis, target)
    return [Golden(f"{PROBE_PREFIX}{assumption}-{at:02d}", *it) for at, it in enumerate(found)]


def _with_expectations(cases: Iterator[Case]) -> Iterator[tuple[Case, dict[str, Expected]]]:
    for case, outcome in run_cases(cases):
        if isinstance(outcome, RuleError):
            raise outcome
        yield case, outcome.expected


def _whole_tables(basis: Basis, target: str) -> Iterator[tuple[Case, dict[str, Expected]]]:
    """Both ends of every cell, in two neighbouring binades."""
    cases = []
    for variant in (it for api in basis.probed_by for it in variants(api, target) if it.form_name == "count"):
        dtype = variant.dtype("dst")
        one, cell = int(formats.to_bits(np.ones(1, formats.numpy_type(dtype)), dtype)[0]), 1 << dtype.precision - 9
        starts = one + cell * np.arange(512)
        cases.append(sweep(variant, [np.stack([starts, starts + cell - 1], axis=1).ravel()], "table"))
    return _with_expectations(iter(cases))


def _long_calls(basis: Basis, api: str, target: str) -> Iterator[Case]:
    settings = _SETTINGS.get(basis.name, [{}])
    form = "counter" if any("lanes" in it for it in settings) else "count"
    for variant in variants(api, target) if get_api(api).executor == "vector" else ():
        for values in settings if variant.form_name == form else ():
            template = long_call(variant, _LANES, **values)
            yield from (template.with_data(recipe, 0) for recipe in ("boundary", "ties"))


def _drawn(api: str, target: str) -> Iterator[Case]:
    """They build with CANN 8.1, unless that lacks the whole API."""
    is_newer = Calls() in get_api(api).after_cann_8
    step = 5 if cases_per_structure(api) > 1 else 1  # a few recipes of each structure, and so more structures
    for case in seeded_cases(api, target, 0, range(_FIRST_INDEX, _FIRST_INDEX + step * _MOST_TRIED, step)):
        if (is_newer or not needs_newer_cann(case)) and sum(it.size for it in case.buffers) <= _LARGEST:
            yield case


def _telling(basis: Basis, target: str) -> Iterator[tuple[Case, dict[str, Expected]]]:
    """Takes cases until, of every two readings, one refuses a result of the other."""
    apis = _apis(basis, target)
    cases = chain(*(_long_calls(basis, it, target) for it in apis), *(_drawn(it, target) for it in apis))
    candidates = (
        it for it in _with_expectations(cases) if any(resting_on(e, basis.name).any() for e in it[1].values())
    )
    if not basis.alternatives:
        yield from islice(candidates, _WITHOUT_ALTERNATIVES)
        return
    # A narrower reading is tried against the other readings, as the assumption itself accepts it.
    pairs = combinations(["", *basis.alternatives_on(target)], 2)
    left = {it for it in pairs if it[0] or it[1] not in basis.narrower}
    for case, expected in candidates:
        keys = {key for pair in left for key in pair}
        readings = {it: (expected_under(case, {basis.name: it}) if it else expected) or {} for it in keys}
        if all(readings.values()) and (told := {it for it in left if _tells(readings[it[0]], readings[it[1]])}):
            yield case, expected
            left -= told
        if not left:
            return


def _tells(one: dict[str, Expected], other: dict[str, Expected]) -> bool:
    return bool(rejected(one, values_of(other)).any() or rejected(other, values_of(one)).any())
