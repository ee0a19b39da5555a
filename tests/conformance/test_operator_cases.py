"""Signatures, drawing, shrinking and tolerances, with no compiler."""

import random

import msgspec
import numpy as np
import pytest

from conformance.operators.drawing import Drawer
from conformance.operators.judging import Fault, unwritten
from conformance.operators.shrinking import Shrinker
from conformance.operators.space import RECIPES, Trial, space_of
from conformance.operators.tolerances import sensitivity
from golden.comparison import close_to
from reference_model.native.host.definition import Described, definition_of
from specs import UsageError, get_dtype, get_target

A2 = get_target("a2")


def tensor(name, *types, **more):
    plain = dict.fromkeys(("optional", "is_list", "types_combine", "is_read", "is_shaped_by_kernel"), False)
    return (
        plain
        | {"name": name, "types": [f"DT_{it}" for it in types], "formats": [], "follows": "", "initial": []}
        | more
    )


def defined(inputs, outputs, attributes=()):
    common = {"chip": "", "inputs": inputs, "outputs": outputs, "settings": {}}
    described = {"name": "Op", "common": common, "chips": [], "attributes": attributes, "inputs_read": []}
    return definition_of(msgspec.convert(described | {"has_tiling": True, "data_classes": []}, Described), A2)


OP = defined(
    [tensor("x", "FLOAT16", "FLOAT", "INT8"), tensor("w", "FLOAT16", "FLOAT", "BOOL", optional=True)],
    [tensor("y", follows="x")],
    [{"name": "k", "kind": "Int", "default": 1}],
)


def space(shapes="(m,n),(n)->(m,n)", dims=None, dtypes=(), attrs=None, ranges=None):
    return space_of(OP, shapes, dims or {}, dtypes, attrs or {}, ranges or {})


def test_type_lists_combine_and_plain_lists_go_by_position():
    inputs = [tensor("x", "FLOAT", "INT4"), tensor("at", "INT32", "INT64", types_combine=True)]
    definition = defined(inputs, [tensor("y", follows="at")])
    assert {it.types for it in definition.rows} == {("float", "int32_t", "int32_t"), ("float", "int64_t", "int64_t")}
    assert definition.rows_left_out == 2


@pytest.mark.parametrize(
    ("signature", "inputs", "outputs"),
    [
        (" (m, 3), () -> (k, m,) ", [(1, 3), ()], [(1, 1)]),
        ("(...,n),none", [(1, 1), None], None),
        ("(n*(n+6)/2),(n-1)", [(3,), (0,)], None),
        ("(n)", [(1,), None], None),
        (None, [(1,), (1,)], None),
    ],
)
def test_signatures(signature, inputs, outputs):
    it = space(signature)
    assert (it.input_shapes(least := it.smallest(OP.rows[0])), it.output_shapes(least)) == (inputs, outputs)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shapes": "(m,n"}, "not of the form"),
        ({"shapes": "(n),(n)->"}, "not of the form"),
        ({"shapes": "(n.x),(n)"}, "the dimension 'n.x'"),
        ({"shapes": "(n-2),(n)"}, "n-2 is no size where n is 1"),
        ({"shapes": "(n),(n),(n)"}, "has 3 inputs; Op has 2"),
        ({"shapes": "none,(n)"}, "leaves out x"),
        ({"shapes": "(n),(n)->(p)"}, "has p in an output"),
        ({"dims": {"n": (5, 2)}}, "0 <= LOW <= HIGH"),
        ({"dims": {"n": (1, 1 << 40)}}, "the limit is"),
        ({"dims": {"n": (1, 1 << 80)}}, "the limit is"),
        ({"ranges": {"x": (0.2, 0.4)}}, "no int8_t lies in it"),
        ({"ranges": {"x": (0, float("nan"))}}, "finite numbers"),
        ({"attrs": {"k": 1 << 70}}, "of type Int"),
        ({"dtypes": ["half", "w=bool"]}, "no such combination"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(UsageError, match=message):
        space(**options)


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize(("low", "high"), [(0.25, 1), (-90, -40), (3, 3), (0, 1e9)])
def test_data_keeps_to_its_range(recipe, low, high):
    it = space("(500),(9)", ranges={"x": (low, high)})
    for row in OP.rows:
        x = it.inputs(Trial(row, {}, {"k": 1}, recipe))[0].astype(np.float64)
        assert low <= x.min() <= x.max() <= high


def test_draws_keep_to_their_limits_and_meet_the_edges():
    it, pick = space(dims={"m": (1, 200), "n": (8, 1 << 17, 8)}), random.Random(0).randint
    trials = [Drawer(it, A2).trial(pick, OP.rows[0], lambda trial: it.elements(trial) <= 1 << 18) for _ in range(2000)]
    assert all(it.elements(trial) <= 1 << 18 and trial.sizes["n"] % 8 == 0 for trial in trials)
    assert {1, 47, 48, 49, 200} <= {trial.sizes["m"] for trial in trials}
    assert {8, 16, 120, 128, 136, A2.host_ub_size // 2} <= {trial.sizes["n"] for trial in trials}


@pytest.mark.parametrize(
    ("fails", "least"),
    [
        (lambda m, n, k: n % 16 != 0 and n > 5000, (1, 5001, 0)),
        (lambda m, n, k: m > 48 and m % 2 == 1, (49, 1, 0)),
        (lambda m, n, k: k > 0 and n > 128, (1, 129, 1)),
    ],
)
def test_shrinking_finds_the_least_case(fails, least):
    def fault_of(trial):
        return Fault("ours" if fails(*trial.sizes.values(), trial.attributes["k"]) else "another", "")

    start = Trial(OP.rows[0], {"m": 301, "n": 70_003}, {"k": 77})
    found = Shrinker(Drawer(space(attrs={"k": (-99, 99)}), A2), fault_of, start, "ours").shrunk()
    assert (*found.sizes.values(), found.attributes["k"], found.recipe) == (*least, "constant")


def test_closeness_of_special_values_and_large_integers():
    expected = np.array([np.nan, np.inf, 1e6, np.inf, 1, np.nan, 1])
    actual = np.float16([np.nan, np.inf, np.inf, 65504, np.nan, 1, 1.25])
    assert close_to(expected, actual, get_dtype("half"), 0.5, 0).tolist() == [1, 1, 1, 0, 0, 0, 1]
    large = np.int64([2**62, 2**62 + 1])
    assert close_to(large, large[:1].repeat(2), get_dtype("int64_t"), 0, 0).tolist() == [1, 0]
    assert not close_to(np.array(2**62), np.array(2**62 + 1), get_dtype("int64_t"), 0, 0)


def test_cancellation_earns_slack_and_a_jump_earns_none():
    x, y = np.array([1.0, 3.0]), np.array([1 - 2**-6, 1.0])
    ill, well = sensitivity(lambda it: 1 / (it[0] - it[1]), [x, y], ["half", "half"]) * (x - y)
    assert ill > 0.05 > 0.01 > well
    assert not sensitivity(lambda it: np.floor(it[0]), [x], ["half"]).any()


def test_poison_counts_as_written_only_among_raw_stores():
    poison, stored, close = np.uint8([0xCD, 0xCD]), np.array([True, False]), np.array([True, True])
    assert unwritten(poison, stored, close).tolist() == [False, True]
    assert unwritten(np.uint8([1, 0xCD]), ~close, close).tolist() == [False, False]
