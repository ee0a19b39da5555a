"""Atomic copies, whose order is open."""

import csv
from itertools import permutations

import numpy as np
import pytest
from helpers import BARRIER, array, call, ub

from reference_model import Case, RuleError, run_case
from reference_model.numerics import formats
from reference_model.record import Buffer, CoreProgram, Tensor


def combined(api, initial, *terms, setup=(), after=()):
    """The expectation for GM, after one core for each term has combined it into `initial`."""
    dtype, size = formats.dtype_of(initial).name, initial.nbytes
    buffers = (
        Buffer("x", "in", dtype, size * len(terms), np.array(terms).tobytes()),
        Buffer("y", "inout", dtype, size, initial.tobytes()),
    )
    cores = tuple(
        CoreProgram(
            "vector",
            (
                *setup,
                call("DataCopy", "count", dst=ub(0, dtype), src=Tensor("x", dtype, core * size), count=initial.size),
                BARRIER,
                call(api, T=dtype),
                call("DataCopy", "count", dst=Tensor("y", dtype), src=ub(0, dtype), count=initial.size),
                call("SetAtomicNone"),
                *after,
            ),
        )
        for core in range(len(terms))
    )
    return run_case(Case("a2", api, "", buffers, cores), expectations=True).expected["y"]


def test_the_vendors_atomic_rows(vendor_data):
    with (vendor_data / "boundary.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["api"].startswith("SetAtomic")]
    assert len(rows) == 168
    for row in rows:
        old, new, printed = (np.full(16, float(row[name]), np.float16) for name in ("src0", "src1", "expected"))
        mode = call("SetSaturationFlag", mode="FLOAT", enableSat=row["mode"] == "saturate")
        expected = combined(row["api"], old, new, setup=[mode])
        assert expected.claim(0).kind in ("exact", "any-nan"), row
        assert expected.accepts(printed).all(), row


def test_three_cores_may_give_0_or_1():
    expected = combined("SetAtomicAdd", *(np.full(8, it, np.float32) for it in (0, 2**24, 1, -(2**24))))
    assert expected.accepts(np.float32([0, 1, 2, -1, 0, 1, 0, 1])).tolist() == [True, True, False, False, *[True] * 4]
    assert "atomic-any-order" in expected.claim(0).bases


@pytest.mark.parametrize("cores", [2, 4, 6])
def test_every_order_is_accepted_and_few_orders_are_bounded_tightly(cores):
    rng = np.random.default_rng(cores)
    initial, *terms = (rng.standard_normal((cores + 1, 64)) * 10.0 ** rng.integers(-2, 3, (cores + 1, 64))).astype(
        np.float16
    )
    expected = combined("SetAtomicAdd", initial, *terms)
    results = np.array([np.add.accumulate([initial, *order])[-1] for order in permutations(terms)])
    assert all(expected.accepts(it).all() for it in results)
    assert expected.where("bounded").any()
    if cores <= 5:
        assert (expected.low == results.min(axis=0)).all()
        assert (expected.high == results.max(axis=0)).all()
    assert not expected.accepts(np.add.accumulate([initial, *terms[1:]])[-1]).all()


def test_sums_that_never_round_are_exact_for_any_number_of_cores():
    expected = combined("SetAtomicAdd", np.zeros(8, np.float32), *[np.full(8, 1.5, np.float32)] * 40)
    assert (expected.claim(0).kind, expected.values[0]) == ("exact", 60)


def test_a_sum_that_may_overflow_is_undefined():
    expected = combined("SetAtomicAdd", *(np.full(16, it, np.float16) for it in (60000, 60000, -60000)))
    assert expected.claim(0).bases == ("sum-overflow",)


def test_integer_overflow_rests_on_an_assumption():
    expected = combined("SetAtomicAdd", array([100, 1] * 16, "int8"), array([100, 1] * 16, "int8"))
    assert [expected.claim(at).assumptions for at in (0, 1)] == [("atomic-arithmetic",), ()]


def test_a_plain_copy_starts_the_sum_again():
    def copy():
        return call("DataCopy", "count", dst=Tensor("y", "float"), src=ub(0, "float"), count=8)

    again = [BARRIER, copy(), BARRIER, call("SetAtomicAdd", T="float"), copy(), call("SetAtomicNone")]
    expected = combined("SetAtomicAdd", np.full(8, 1e9, np.float32), np.full(8, 0.1, np.float32), after=again)
    assert (expected.claim(0).kind, expected.values[0]) == ("exact", np.float32(0.2))


@pytest.mark.parametrize(
    ("mode", "start", "bursts", "length", "gap", "message"),
    [
        ("half", 0, 2, 2, 7, r"(?s)atomic-whole-elements.*dstStride is 7.*assumed"),
        ("half", 0, 3, 32, 1, r"atomic-whole-elements.*dstStride is 1"),
        ("float", 0, 1, 6, 0, r"atomic-whole-elements.* at byte 6, within an atomic float"),
        ("float", 0, 2, 2, 4, r"atomic-whole-elements.* at byte 2, within an atomic float"),
        ("float", 2, 1, 4, 0, r"operand-alignment.* at byte 2, within an atomic float"),
        ("half", 2, 3, 2, 6, None),
        ("half", 2, 1, 2, 7, None),
        ("float", 4, 2, 2, 0, None),
    ],
)
def test_each_atomic_burst_holds_whole_elements(mode, start, bursts, length, gap, message):
    ones = np.ones(64, np.float16)
    sizes = {"blockCount": bursts, "blockLen": length, "srcStride": 0, "dstStride": gap}
    calls = (
        call("DataCopy", "count", dst=ub(0, "half"), src=Tensor("y", "half"), count=64),
        BARRIER,
        call("SetAtomicAdd", T=mode),
        call("DataCopyPad", "pad-out", dst=Tensor("y", "half", start), src=ub(0, "half"), **sizes),
        call("SetAtomicNone"),
    )
    case = Case("a2", "", "", (Buffer("y", "inout", "half", 128, ones.tobytes()),), (CoreProgram("vector", calls),))
    if message is None:
        assert (run_case(case).outputs["y"].view(np.float16) != 1).any()
    else:
        with pytest.raises(RuleError, match=message):
            run_case(case)
