import hashlib
from collections import Counter

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from conformance import ModelBackend, cases
from conformance.strategies.choices import Chooser
from conformance.strategies.draft import Aims
from conformance.strategies.recipes import RECIPES, Operands, random_words
from conformance.strategies.seeded import (
    FIRST_LATER,
    FromBytes,
    cases_per_structure,
    default_count,
    seeded_cases,
    seeded_template,
)
from conformance.strategies.variants import variants, variants_by_type
from reference_model import run_case
from reference_model.numerics import formats
from reference_model.record import Tensor
from reference_model.runner import run_cases
from specs import UsageError, get_api, get_dtype, list_apis
from specs.catalog import shipped

TARGETS = list(shipped().targets)


def reached(case, api):
    """What the calls really use. The case's label gives only the name of the form, which is checked too."""
    form = api.forms[case.form]
    for call in (it for core in case.cores for it in core.calls):
        tensors = [it for it in call.args.values() if isinstance(it, Tensor) and not call.staging]
        if api.name == "TensorTrait" and tensors and all(it.trait for it in tensors):
            return (min((it.dtype for it in tensors), key=lambda name: get_dtype(name).bits),), "", case.form
        if api.name == "ShapeInfo" and tensors and all(it.shape for it in tensors):
            return (), "", case.form
        if (call.api, call.overload) == (api.name, form.overload) and not (call.staging and api.operands):
            assert call.args.get("isSetMask", not api.facts.get("takes_mask_register")) != form.register
            types = {
                api.operands[name].type: it.dtype
                for name, it in call.args.items()
                if isinstance(it, Tensor) and name in api.operands
            }
            return (
                tuple(types.get(slot) or call.args.get(slot) or types["T"] for slot in api.slots if api.signatures),
                call.args.get(api.mode_parameter, ""),
                case.form,
            )
    raise AssertionError(f"no call of the form:\n{case!r}")


@pytest.mark.parametrize("target", TARGETS)
def test_every_api_type_and_form_is_reached(target):
    for api in (it for it in list_apis(target) if it.forms):
        wanted = {
            (tuple(row.types.values()) if row else (), mode, form)
            for row in api.signatures.get(target, [None])
            for mode in (row and row.modes) or [""]
            for form in api.forms_on(target, row)
        }
        step = 4 * len(RECIPES) if cases_per_structure(api.name) > 1 else 1
        groups = variants_by_type(api.name, target)
        first = max(default_count(api.name, target), FIRST_LATER)
        indices = range(first, first + step * len(groups) * max(map(len, groups)), step)
        assert {reached(case, api) for case in seeded_cases(api.name, target, 1, indices)} == wanted, api.name
        assert len(variants(api.name, target)) == len(wanted)


def test_a_case_can_be_made_alone():
    together = list(seeded_cases("Mul", "a2", 5, range(12)))
    assert [next(seeded_cases("Mul", "a2", 5, range(at, at + 1))) for at in (11, 6)] == [
        together[11],
        together[6],
    ]
    assert next(seeded_cases("Mul", "a2", 6, range(1))) != together[0]


@pytest.mark.parametrize("api", ["Exp", "MulAddDst", "AddDeqRelu"])
def test_sharing_the_checks_between_cases_changes_nothing(api):
    for case, outcome in run_cases(seeded_cases(api, "a2", 2, range(40))):
        assert outcome.expected == run_case(case, expectations=True).expected


def test_a_failure_shrinks_to_one_block_and_one_value():
    def fails(case):
        outputs = run_case(case, expectations=True).expected.values()
        return any(it.claim(at).bases for it in outputs for at in np.flatnonzero(it.values < -1000))

    # `find` gives the last failure that it met, so no phase may follow the shrinking.
    case = find(cases("Mul"), fails, settings=settings(max_examples=500, phases=[Phase.generate, Phase.shrink]))
    source = next(it for it in case.buffers if it.name == "src0")
    assert source.size == 3 * 32
    assert np.count_nonzero(np.frombuffer(source.data, get_dtype(source.dtype).numpy) != 1) <= 1


@settings(max_examples=30)
@given(st.data())
def test_the_model_backend_gives_bytes_for_each_output(data):
    case = data.draw(cases("MulAddRelu", target="Ascend310P3"))
    outputs = ModelBackend().run(case)
    assert (case.api, case.target) == ("FusedMulAddRelu", "310p")
    assert {name: (it.dtype, it.size) for name, it in outputs.items()} == {
        it.name: (np.uint8, it.size) for it in case.buffers if it.role != "in"
    }


def test_an_api_that_the_target_lacks_is_refused_at_once():
    with pytest.raises(UsageError, match="910a has no Copy"):
        cases("Copy", target="910a")


def test_an_input_of_the_wrong_length_is_refused():
    case = next(seeded_cases("Abs", "a2", 0, range(1)))
    with pytest.raises(UsageError, match="bytes of data"):
        run_case(replace(case, buffers=(replace(case.buffers[0], data=b"1"), *case.buffers[1:])))


def columns(recipe, source, result, count=2):
    source = get_dtype(source)
    drawn = RECIPES[recipe](random_words(0, 4000, count), Operands(source, get_dtype(result)))
    return formats.widen(formats.from_bits(drawn, source), source).T


def share_of_ties(exact, dtype):
    with np.errstate(all="ignore"):
        rounded = exact.astype(dtype)
        return np.mean(np.abs(exact - rounded) * 2 == np.spacing(np.abs(rounded)))


@pytest.mark.parametrize(("name", "dtype"), [("half", np.float16), ("float", np.float32)])
def test_the_recipes_give_what_they_are_named_for(name, dtype):
    info = np.finfo(dtype)
    a, b = columns("ties", name, name)
    assert share_of_ties(a + b, dtype) > 0.03
    assert share_of_ties(a * b, dtype) > 0.01
    a, b = columns("cancellation", name, name)
    assert np.mean(np.abs(a + b) <= np.abs(a) * info.eps) > 0.4
    a, b = columns("subnormal", name, name)
    assert np.mean((a != 0) & (np.abs(a) < info.smallest_normal)) > 0.15
    a, b = columns("overflow", name, name)
    assert (
        np.mean(
            np.isfinite(a)
            & np.isfinite(b)
            & (np.abs(np.nan_to_num(a, posinf=0, neginf=0) * np.nan_to_num(b, posinf=0, neginf=0)) > info.max)
        )
        > 0.1
    )
    a, _ = columns("boundary", name, name)
    assert {"0.0", "-0.0", "inf", "-inf", "nan", str(float(info.max))} <= Counter(map(str, a.tolist())).keys()


def test_the_ties_recipe_meets_the_midpoints_of_a_cast():
    assert share_of_ties(columns("ties", "float", "half", 1)[0], np.float16) > 0.3
    assert share_of_ties(columns("ties", "int32", "float", 1)[0].astype(float), np.float32) > 0.3
    assert np.mean(columns("ties", "half", "int8", 1)[0] % 1 == 0.5) > 0.3


def test_a_row_with_one_form_meets_every_recipe():
    drawn = seeded_cases("DataCopyEnhanced", "910a", 0, range(40))
    rounding = {it.recipe for it in drawn if reached(it, get_api(it.api))[0] == ("float", "half")}
    assert rounding == {"everyday", "ties", "overflow", "whole"}


def test_seeded_choices_are_those_that_hypothesis_makes_of_the_same_bytes():
    bounds, drawn = [1, 2, 3, 7, 8, 9, 255, 256, 257, 2000, 1 << 32, (1 << 40) + 1] * 20, []

    @settings(database=None, deadline=None)
    @given(st.data())
    def draw(data):
        drawn.extend(map(Chooser(data.draw).below, bounds))

    draw.hypothesis.fuzz_one_input(hashlib.shake_128(b"key").digest(4096))
    assert drawn == list(map(FromBytes("key").below, bounds))


@pytest.mark.parametrize(("api", "repeats"), [("ReduceSum", True), ("ReduceMax", False), ("ReduceMin", False)])
def test_long_data_repeats_unless_that_would_keep_the_extreme_near_the_start(api, repeats):
    variant = next(it for it in variants(api, "a2") if it.form_name == "count")
    case = seeded_template(variant, Aims({"count": 8000})).with_data("everyday", 0)
    source = next(it for it in case.buffers if it.name == "src")
    assert source.size >= 16000
    assert (source.data.count(source.data[:64]) > 1) == repeats
