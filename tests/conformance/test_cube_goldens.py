"""The generated cube cases accept every honest summation, and reject the usual faults."""

import numpy as np
import pytest
from msgspec.structs import replace

from conformance.judges import as_bytes
from conformance.oracles import machine
from conformance.strategies.seeded import default_count, one_of_each_variant, seeded_cases
from golden.describe import mismatches
from reference_model import RuleError, run_case
from reference_model.record import Tensor
from specs import get_api, get_dtype, list_apis
from specs.catalog import shipped

TARGETS = list(shipped().targets)


def rounded(x, dtype):
    return x.astype(dtype.numpy).astype(np.float64)


def summed_by(case, summation):
    return as_bytes(case, machine.run(case, summation))


def sequential(terms, dtype):
    total = np.zeros(terms.shape[1:])
    for term in terms:
        total = rounded(total + rounded(term, dtype), dtype)
    return total


def pairwise(terms, dtype):
    if len(terms) == 1:
        return rounded(terms[0], dtype)
    return rounded(pairwise(terms[: len(terms) // 2], dtype) + pairwise(terms[len(terms) // 2 :], dtype), dtype)


def groups_of_four(terms, dtype):
    return sequential(np.array([terms[0], *(terms[at : at + 4].sum(axis=0) for at in range(1, len(terms), 4))]), dtype)


def truncating(terms, dtype):
    total = np.zeros(terms.shape[1:])
    for term in terms[::-1]:
        fraction, twos = np.frexp(total + term)
        total = rounded(np.ldexp(np.trunc(np.ldexp(fraction, dtype.precision)), twos - dtype.precision), dtype)
    return total


def float_cases(target):
    for case in seeded_cases("Mmad", target, 0, range(default_count("Mmad", target))):
        call = next(it for it in case.cores[0].calls if it.api == "Mmad" and not it.staging)
        if get_dtype(call.args["dst"].dtype).is_float:
            yield case, call


def rejects(case, summation):
    return bool(mismatches(run_case(case, expectations=True).expected, summed_by(case, summation)))


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("summation", [sequential, pairwise, groups_of_four, truncating])
def test_the_bound_accepts_every_order(target, summation):
    drawn = [case for case, _ in float_cases(target)]
    assert not [case for case in drawn if rejects(case, summation)]
    # Without this the test would pass with no bound at all.
    assert any((summed_by(case, summation)["dst"] != run_case(case).outputs["dst"]).any() for case in drawn)


def only_under_test(call, fault):
    """The products that stage the data stay right."""
    shape = tuple(call.args[it] + (it == "k") for it in "kmn")
    return lambda terms, dtype: (fault if terms.shape == shape else sequential)(terms, dtype)


@pytest.mark.parametrize("target", TARGETS)
def test_float_cases_of_small_values_reject_a_dropped_term(target):
    drawn = [it for it in float_cases(target) if it[0].recipe != "ties"]
    assert len(drawn) >= 15
    missed = [
        (case.recipe, call.args["dst"].dtype, call.args["m"])
        for case, call in drawn
        if not rejects(case, only_under_test(call, lambda terms, dtype: sequential(terms[:-1], dtype)))
    ]
    # With one row, one small factor can put every dropped term below what a half sum may err by.
    assert missed in ([], [("everyday", "half", 1)])


@pytest.mark.parametrize("target", TARGETS)
def test_a_half_accumulator_is_rejected_where_the_output_is_float(target):
    drawn = [it for it in float_cases(target) if it[1].args["dst"].dtype == "float" and it[0].recipe != "whole"]
    assert len(drawn) >= 6
    for case, call in drawn:
        assert rejects(case, only_under_test(call, lambda terms, _: sequential(terms, get_dtype("half")))), repr(case)


@pytest.mark.parametrize("target", TARGETS)
def test_cases_in_which_no_step_rounds_are_exact(target):
    drawn = [case for case, _ in float_cases(target) if case.recipe == "whole"]
    assert drawn
    for case in drawn:
        expected = run_case(case, expectations=True).expected["dst"]
        assert (expected.low == expected.high)[~expected.where("undefined")].all()


def with_traits(case):
    def converted(call):
        return replace(
            call, args={k: replace(v, trait=True) if isinstance(v, Tensor) else v for k, v in call.args.items()}
        )

    return replace(case, cores=(replace(case.cores[0], calls=tuple(map(converted, case.cores[0].calls))),))


CUBE = [(target, api.name) for target in TARGETS for api in list_apis(target) if api.executor == "cube"]


@pytest.mark.parametrize(("target", "api"), CUBE)
def test_trait_equals_plain(target, api):
    assert get_api(api).traits in ("both", "older")
    for case in list(one_of_each_variant(api, target))[::3]:
        if all(it.dtype != "double" for it in case.buffers):
            plain, trait = (run_case(it, expectations=True) for it in (case, with_traits(case)))
            assert plain.expected == trait.expected


SETTERS = [(target, name) for target, name in CUBE if get_api(name).governs and not name.startswith("SetMM")]


@pytest.mark.parametrize(("target", "api"), SETTERS)
def test_a_setters_case_shows_its_effect(target, api):
    def needs_it(case):
        calls = tuple(it for it in case.cores[0].calls if it.api != api)
        try:
            without = run_case(replace(case, cores=(replace(case.cores[0], calls=calls),)))
        except RuleError as error:
            return error.rule in ("register-set", "deadlock", "unit-flag-left-set")
        return bool(mismatches(run_case(case, expectations=True).expected, without.outputs)) or (
            api == "SetHF32TransMode" and (without.outputs["dst"] != run_case(case).outputs["dst"]).any()
        )

    shown = [needs_it(case) for case in seeded_cases(api, target, 0, range(24))]
    # The two HF32 setters also have cases that set the default back.
    assert sum(shown) >= (4 if "HF32" in api else 18)
