"""The compiled loops give the plain path's bits."""

import sys

import numpy as np
import pytest

from conformance.strategies.recipes import RECIPES, Operands, draw_bits, random_words
from reference_model import evaluate
from reference_model.alternatives import assuming
from reference_model.numerics import compiled, formats
from specs import UsageError, get_dtype

pytestmark = pytest.mark.skipif(compiled._llvm() is None, reason="the extra `fast` is absent, or this CPU has no F16C")


@pytest.fixture
def done(monkeypatch):
    """How many elements the loops computed in each call. They take arrays of any length here."""
    counts, fill_front = [], compiled.fill_front
    monkeypatch.setattr(compiled, "WORTHWHILE", 16)
    monkeypatch.setattr(compiled, "fill_front", lambda *it: counts.append(fill_front(*it)) or counts[-1])
    return counts


def columns(source, result):
    """Every recipe, and for half every value against every recipe. The length leaves a tail."""
    dtype, rows = get_dtype(source), 1 << 16
    parts = [draw_bits(it, random_words(7, rows, 2), Operands(dtype, get_dtype(result))) for it in RECIPES]
    parts += [np.stack([np.arange(rows) << dtype.bits - 16, it[:, 1]], axis=1) for it in parts[:4]]
    return [formats.from_bits(it[:-3], dtype) for it in np.concatenate(parts).T]


def both_ways(monkeypatch, done, api, **arguments):
    quick = evaluate(api, **arguments).values
    with monkeypatch.context() as patch:
        patch.setenv("ASCHECK_COMPILED", "0")
        plain = evaluate(api, **arguments).values
    assert done[-2:] == [plain.size - plain.size % 16, 0]
    assert np.array_equal(quick.view(np.uint8), plain.view(np.uint8))


@pytest.mark.parametrize("saturate", [False, True])
@pytest.mark.parametrize("dtype", ["half", "float"])
@pytest.mark.parametrize("api", ["Add", "Sub", "Mul", "Div", "Adds", "Muls"])
def test_arithmetic(monkeypatch, done, api, dtype, saturate):
    a, b = columns(dtype, dtype)
    for other in [{"scalar": it} for it in b[[0, 1 << 16]]] if api.endswith("s") else [{"src1": b}]:
        both_ways(monkeypatch, done, api, src0=a, saturate=saturate, **other)


@pytest.mark.parametrize("saturate", [False, True])
@pytest.mark.parametrize(
    ("source", "result", "mode"),
    [
        ("float", "half", "CAST_RINT"),
        ("float", "half", "CAST_NONE"),
        ("float", "bfloat16_t", "CAST_RINT"),
        ("half", "float", "CAST_NONE"),
    ],
)
def test_casts(monkeypatch, done, source, result, mode, saturate):
    x = columns(source, result)[0]
    both_ways(monkeypatch, done, "Cast", src0=x, dst_dtype=result, round_mode=mode, saturate=saturate)


def test_a_strided_view_on_a_target_that_always_saturates(monkeypatch, done):
    a, b = columns("half", "half")
    both_ways(monkeypatch, done, "Mul", target="310p", src0=a[::-2], src1=b[::2])


def test_the_plain_path_serves_an_alternative_and_a_cpu_without_half_conversions(monkeypatch, done):
    x = np.full(64, 2.0**-20, np.float16)
    with assuming({"subnormals-kept": "both"}):
        assert not evaluate("Add", src0=x, src1=x).values.any()
    monkeypatch.setattr("llvmlite.binding.get_host_cpu_features", dict)
    monkeypatch.setattr(compiled, "_llvm", compiled._llvm.__wrapped__)
    assert (evaluate("Add", src0=x, src1=x).values == 2.0**-19).all()
    assert done == [0, 0]


def test_the_bits_are_the_same_without_llvmlite(monkeypatch, done):
    a, b = columns("half", "half")
    quick = evaluate("Div", src0=a, src1=b).values
    for name in ("llvmlite", "llvmlite.binding"):
        monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.setattr(compiled, "_llvm", compiled._llvm.__wrapped__)
    assert evaluate("Div", src0=a, src1=b).values.tobytes() == quick.tobytes()
    assert done == [a.size - a.size % 16, 0]


def test_a_long_operand_that_changes_is_noticed(done):
    x = np.ones(64, np.float16)
    golden = evaluate("Add", src0=x, src1=x)
    x[5] = 3
    with pytest.raises(UsageError, match="has changed since evaluate"):
        golden.accepts(golden.values)
