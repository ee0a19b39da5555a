"""Bounds are sound: a device that errs in every call, as far as that call may, stays inside those of the chain."""

from collections import Counter

import numpy as np
import pytest
from helpers import BARRIER, call, logarithms_in_two_bursts, ub, ub_after
from msgspec.structs import replace

from reference_model import run_case
from reference_model.expectations.ledger import Ledger
from reference_model.numerics import formats
from reference_model.numerics.literals import to_scalar
from reference_model.record import Scalar
from specs import get_api, get_dtype
from specs.catalog import shipped

COUNT, SLOT, SLOTS, STEPS = 128, 512, 16, 10
OFFSETS, SPACE = SLOT * (SLOTS - 1), SLOT * SLOTS
INEXACT = ["Exp", "Ln", "Sqrt", "Div"]
REDUCTIONS = [f"{scope}Reduce{what}" for scope in ("Whole", "Block") for what in ("Sum", "Max", "Min")]
OTHERS = [
    *REDUCTIONS,
    "PairReduceSum",
    "ReduceSum",
    "ReduceMax",
    "Mean",
    "Compare",
    "CompareScalar",
    "Select",
    "Gather",
]
OTHERS += ["Brcb", "CreateVecIndex"]


def near(rng, dtype):
    """A scalar as C++ might work it out from a bounded value."""
    scalar = to_scalar(float(rng.choice([-2.5, -1, 0.3, 1, 7])) if dtype.is_float else int(rng.integers(1, 9)), dtype)
    ends = formats.from_bits(np.array([scalar.bits - 1, scalar.bits + 1]), dtype)
    return replace(scalar, ends=tuple(formats.to_bits(ends[formats.ordinals(ends, dtype).argsort()], dtype).tolist()))


def drawn_call(rng, name, target, slots):
    """A call that reads what the latest calls wrote. It gives None if those have none of its types."""
    api = get_api(name)
    overload = next(it for it in ("count", "own-space", "mask", "plain") if it in api.overloads)
    rows = [it for it in api.signatures.get(target, ()) if not it.deq_scale and not it.forms]
    rows = [it for it in rows if all(8 <= get_dtype(dtype).bits <= 32 for dtype in it.types.values())]
    for row in rng.permutation(np.array(rows, object)):
        types = {name: row.types.get(it.type, it.type) for name, it in api.operands.items()}
        lanes = 2048 // max(get_dtype(it).bits for it in types.values())
        args = {
            "count": COUNT, "mask": lanes, "repeatTime": COUNT // lanes, "dstRepStride": 1, "srcBlkStride": 1,
            "srcRepStride": 8, "outter": 2, "inner": 64, "n": 50, "srcBaseAddr": 0,
            "selMode": "VSEL_CMPMASK_SPR" if target == "910a" else "VSEL_TENSOR_TENSOR_MODE",
            "cmpMode": str(rng.choice(row.modes or ["LT", "GE", "EQ", "NE"])),
            "roundMode": str(rng.choice(row.modes or [""])),
        }  # fmt: skip
        args |= {"dstRepStride": 8, "repeatTime": 2} if name == "Brcb" else {}
        for parameter in {"scalarValue", "firstValue"} & api.parameters.keys():
            declared = api.parameters[parameter].type
            args[parameter] = near(rng, get_dtype(row.types.get(declared, declared)))
        for operand, dtype in types.items():
            fitting = [at for at, it in enumerate(slots) if it == dtype][-3:]
            if operand == "srcOffset":
                args[operand] = ub(OFFSETS, dtype, SLOT)
            elif (access := api.operands[operand].access) == "scratch":
                args[operand] = ub(SPACE, dtype, 1 << 14)
            elif access == "write":
                args[operand] = ub(SLOT * len(slots), dtype, SLOT)
            elif fitting := [it for it in fitting if access == "update" or SLOT * it != args["dst"].offset]:
                args[operand] = ub(SLOT * int(rng.choice(fitting)), dtype, SLOT)
            else:
                break
        else:
            return call(name, overload, **{it: args[it] for it in api.arguments(overload) if it in args})
    return None


def any_allowed(rng, expected):
    """One result that the claims accept, most often at an end."""
    dtype, size = expected.dtype, expected.values.size
    bits = formats.to_bits(np.where(rng.random(size) < 0.5, expected.low, expected.high), dtype)
    bits = np.where(rng.random(size) < 0.2, formats.to_bits(expected.values, dtype), bits)
    noise = np.frombuffer(rng.bytes(bits.nbytes), bits.dtype)
    bits = np.where(expected.where("any-nan"), bits ^ (noise & (1 << dtype.bits - 1 | 3)), bits)
    return formats.from_bits(np.where(expected.where("undefined"), noise, bits), dtype)


def first_memory(rng):
    scale = rng.choice([0.01, 1, 1, 30, 1e4])
    numbers = np.where(rng.random((2, COUNT)) < 0.5, 1, rng.normal(0, scale, (2, COUNT)))
    special = rng.choice([0.0, -0.0, np.inf, -np.inf, np.nan, 6e-8, 65504], (2, COUNT))
    numbers = np.where(rng.random((2, COUNT)) < rng.choice([0, 0, 0.05]), special, numbers)
    memory = np.zeros((SLOTS, SLOT), np.uint8)
    for at, dtype in enumerate(("f2", "f4")):
        memory[at].view(dtype)[:COUNT] = numbers[at]
    memory[-1].view(np.uint32)[:] = 4 * rng.integers(0, 64, COUNT)
    return memory.ravel()


def follow_a_chain(seed, target):
    """Gives the kinds of claim that the chain's results had."""
    rng, slots, calls, kinds = np.random.default_rng(seed), ["half", "float"], [], Counter()
    by_lane = [it.name for it in shipped().apis.values() if it.executor == "vector" and "count" in it.overloads]
    device = first = first_memory(rng)
    while len(calls) < 2 * STEPS:
        names = INEXACT if rng.random() < 0.25 or len(calls) < 4 else by_lane if rng.random() < 0.6 else OTHERS
        if not (made := drawn_call(rng, str(rng.choice(names)), target, slots)):
            continue
        dst, calls = made.args["dst"], [*calls, made, BARRIER]
        slots += [dst.dtype] * (dst.offset == SLOT * len(slots))
        exact = {
            name: Scalar(it.dtype, int(rng.choice(it.ends))) for name, it in made.args.items() if isinstance(it, Scalar)
        }
        alone = ub_after(device, replace(made, args=made.args | exact), target=target, judged_as=dst.dtype)
        chain = ub_after(first, *calls, target=target, judged_as=dst.dtype)
        result = any_allowed(rng, alone)
        written = slice(*(alone.dtype.elements_in(dst.offset + it) for it in (0, SLOT)))
        assert chain.accepts(result)[written].all(), f"seed {seed}:\n" + "\n".join(map(str, calls[::2]))
        device = result.view(np.uint8)
        kinds.update(chain.claim(at).kind for at in range(written.start, written.start + COUNT, 8))
    return kinds


@pytest.mark.parametrize("target", ["a2", "310p", "910a"])
def test_an_erring_device_stays_inside_the_bounds_of_a_chain(target):
    kinds = sum((follow_a_chain(seed, target) for seed in range(30 if target == "a2" else 8)), Counter())
    assert kinds["bounded"] > kinds["undefined"]  # or the chains would prove little


def test_a_run_may_rest_on_any_number_of_bases():
    ledger, names = Ledger(), [name for name, it in shipped().bases.items() if not it.undefined]
    marks = ledger.marks(*names)
    assert len(names) > 64
    assert ledger.claim(int(marks), get_dtype("half")).bases == tuple(sorted(names))
    scalar = Scalar("half", 0x3C00, bases=tuple(names))
    expected = ub_after(
        np.ones(16, np.float16),
        call("Adds", "count", dst=ub(0, "half"), src=ub(0, "half"), scalarValue=scalar, count=16),
    )
    assert set(expected.claim(0).bases) >= set(names)
    assert expected.values[0] == 2


@pytest.mark.parametrize(("value", "kind"), [(3, "bounded"), (-1, "any-nan")])
def test_an_inexact_element_keeps_its_claim_only_if_it_moves_by_whole_elements(value, kind):
    def kinds(gap):
        expected = run_case(logarithms_in_two_bursts(value, gap), expectations=True).expected["y"]
        return [expected.claim(at).kind for at in range(8)]

    assert kinds(2) == [*[kind] * 3, "exact", *[kind] * 3, "exact"]
    assert kinds(1) == [*[kind] * 3, *["undefined"] * 4, "exact"]
