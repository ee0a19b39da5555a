"""The quick ways to a case's expectations give what the plain way does."""

import numpy as np
import pytest

from conformance.strategies.seeded import seeded_cases
from reference_model import RuleError, run_case
from reference_model.arithmetic.unit import COMPOSITIONS
from reference_model.execution.stacking import Stack
from reference_model.record import Buffer, Call, Case, CoreProgram, Tensor
from reference_model.runner import expectations_of
from specs.catalog import get_api, list_apis

BY_LANE = [
    (it.name, chip)
    for chip in ("a2", "310p", "910a")
    for it in list_apis(chip)
    if it.executor in ("vector", "function")
]
QUICK = [("Exp", "310p"), ("Axpy", "910a"), *((it, "a2") for it in ("Add", "Cast", "Log", "Power", "ClampMax"))]


def alone(case):
    return run_case(case, expectations=True).expected


@pytest.fixture
def stacked(monkeypatch):
    rows, run = [], Stack.run
    monkeypatch.setattr(Stack, "run", lambda self, *given: (rows.append(given[0]), run(self, *given))[1])
    return rows


@pytest.mark.parametrize(
    ("api", "target"), [it if it in QUICK else pytest.param(*it, marks=pytest.mark.slow) for it in BY_LANE]
)
def test_cases_that_run_at_once_expect_what_they_do_alone(api, target):
    for case, expected in expectations_of(seeded_cases(api, target, 3, range(32))):
        assert expected == alone(case)


@pytest.mark.parametrize("api", ["Add", "Tanh", "ReduceSum", "DataCopyPad", "GetValue", "LayerNorm", "TQue", "Mmad"])
def test_a_case_that_is_known_to_have_no_race_expects_the_same(api):
    for case, expected in expectations_of(seeded_cases(api, "a2", 3, range(8)), have_no_race=True):
        assert expected == alone(case)


def test_only_work_that_goes_by_lane_runs_at_once(stacked):
    list(expectations_of(seeded_cases("ReduceSum", "a2", 0, range(16))))
    assert not stacked
    list(expectations_of(seeded_cases("Mul", "a2", 0, range(16))))
    assert max(stacked) == 4


def test_the_calls_of_a_library_function_take_its_steps_together(monkeypatch):
    taken, steps = [], COMPOSITIONS["Tanh"]
    monkeypatch.setitem(COMPOSITIONS, "Tanh", lambda v, x: (taken.append(x.dtype.name), steps(v, x))[1])
    list(expectations_of(seeded_cases("Tanh", "a2", 0, range(16))))
    assert set(taken) == {"half", "float"}
    assert len(taken) <= 4  # one for each structure, at worst


def kernel(api, *calls):
    """Each call waits for the one before it. `x` has 16 floats."""
    x = Buffer("x", "in", "float", 64, np.linspace(-2, 2, 16, dtype=np.float32).tobytes())
    barrier = Call("PipeBarrier", "plain", {"pipe": "PIPE_ALL"}, staging=True)
    program = CoreProgram("vector", tuple(it for call in calls for it in (call, barrier)))
    return Case("a2", api, "", (x, Buffer("y", "out", "float", 64)), (program,))


def floats(base, offset=0, size=64):
    return Tensor(base, "float", offset, size)


def copy(dst, src, count=16):
    return Call("DataCopy", "count", {"dst": dst, "src": src, "count": count})


def test_a_function_of_a_function_gets_the_real_result_and_not_that_of_the_rehearsal():
    a, b, c = (floats("VECCALC", 64 * it) for it in range(3))
    space = Tensor("VECCALC", "uint8_t", 1024, 8192)
    (overload,) = (
        it for it in get_api("Sign").overloads if {"sharedTmpBuffer", "count"} < set(get_api("Sign").arguments(it))
    )
    signs = [
        Call("Sign", overload, {"dst": dst, "src": src, "sharedTmpBuffer": space, "count": 16})
        for dst, src in ((b, a), (c, b))
    ]
    case = kernel("Sign", copy(a, floats("x")), *signs, copy(floats("y"), c))
    ((_, expected),) = expectations_of([case])
    assert expected == alone(case)
    assert expected["y"].values.tolist() == [-1] * 8 + [1] * 8


@pytest.mark.parametrize(
    ("dst", "src", "rule"),
    [
        (floats("VECIN", 16), floats("x", 0, None), "operand-alignment"),
        (floats("VECIN", 192 * 1024 - 32), floats("x", 0, None), "memory-capacity"),
        (floats("VECIN", -32), floats("x", 0, None), "memory-capacity"),
        (floats("VECIN"), floats("x", 32, None), "tensor-extent"),
        (floats("VECIN", 0, 32), floats("x", 0, None), "tensor-extent"),
    ],
)
def test_a_copy_like_a_legal_one_is_refused_where_it_breaks_a_rule(dst, src, rule):
    run_case(kernel("DataCopy", copy(floats("VECIN", 64), floats("x", 0, None))))
    with pytest.raises(RuleError) as refusal:
        run_case(kernel("DataCopy", copy(dst, src)))
    assert refusal.value.rule == rule


@pytest.mark.parametrize("api", ["DataCopy", "DataCopyPad", "DataCopyL1", "SetVectorMask"])
def test_what_earlier_cases_have_decoded_changes_no_result(api, monkeypatch):
    cases = list(seeded_cases(api, "a2", 5, range(24)))
    recalling = [alone(it) for it in cases * 2]
    monkeypatch.setattr("reference_model.execution.executor.recalled", lambda *_: None)
    assert recalling == [alone(it) for it in cases] * 2


@pytest.mark.parametrize("api", ["Add", "Tanh"])
def test_each_of_several_illegal_cases_that_are_alike_gets_its_error(api):
    (case,) = seeded_cases(api, "a2", 0, range(1), illegal=True)
    outcomes = [it for _, it in expectations_of([case, case])]
    assert [(type(it), it.rule) for it in outcomes] == [(RuleError, case.broken_rule)] * 2


@pytest.mark.parametrize("api", ["Exp", "Cast"])
def test_a_long_output_has_the_same_claims_when_it_is_taken_in_stretches(api, monkeypatch):
    cases = list(seeded_cases(api, "a2", 0, range(0, 60, 5)))
    whole = [alone(it) for it in cases]
    monkeypatch.setattr("reference_model.checked_case._STRETCH_BYTES", 32)
    assert [alone(it) for it in cases] == whole


@pytest.mark.parametrize("api", ["Add", "Sub", "Muls", "Div", "WholeReduceSum", "SoftMax"])
def test_the_bits_are_the_same_whether_or_not_claims_are_wanted(api):
    for case in seeded_cases(api, "a2", 0, range(48)):
        quick, full = (run_case(case, expectations=it).outputs for it in (False, True))
        assert {name: it.tobytes() for name, it in quick.items()} == {name: it.tobytes() for name, it in full.items()}
