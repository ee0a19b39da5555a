"""The high-level Matmul against NumPy: its sums, its Python and C++ objects, its races and its host's tiler."""

import random
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from reference_model import RuleError
from reference_model import ascendc as ac
from reference_model.alternatives import assuming
from reference_model.native import run_kernel, run_program
from reference_model.numerics.exact_sums import rounded_once
from specs import UsageError

KERNELS = Path(__file__).parent / "kernels"
WAYS = (
    "whole", "by-tiles", "through-workspace", "from-ub", "from-l1", "twice-with-one-bias", "split-k",
    "without-waiting", "org-shape-too-late", "without-workspace", "tile-before-iterate", "unregistered", "same-rows",
)  # fmt: skip


def whole_numbers(*shape, dtype=np.float16, seed=0):
    return np.random.default_rng([seed, *shape]).integers(-9, 10, shape).astype(dtype)


def nearest_float(exact):
    guess = np.float32(float(exact))
    around = [np.nextafter(guess, np.float32(-np.inf)), guess, np.nextafter(guess, np.float32(np.inf))]
    return min(around, key=lambda it: (abs(Fraction(float(it)) - exact), int(it.view(np.uint32)) & 1))


def hard_sums(kind):
    rng = np.random.default_rng(1)
    a, b = rng.normal(size=(12, 24)).astype(np.float32), rng.normal(size=(24, 12)).astype(np.float32)
    if kind == "cancelling":  # the large terms cancel, and float64 loses the small ones beside them
        a[:, 0], a[:, -1], b[0], b[-1] = 2.0**40, -(2.0**40), 2.0**20, 2.0**20
    elif kind == "near ties":  # a tie, and a term far below it that decides
        a[:, 3:], a[:, :3], b[:2] = 0, (1, 2.0**-24, 2.0**-90), 1
    elif kind == "ties":
        a[:, 2:], a[:, :2], b = 0, (2.0**24, 1), np.rint(b * 2)
    return a.astype(np.float64), b.astype(np.float64)


@pytest.mark.parametrize("kind", ["everyday", "cancelling", "near ties", "ties"])
def test_a_sum_is_the_true_one_rounded_once(kind):
    a, b = hard_sums(kind)
    exact = np.vectorize(Fraction)(a) @ np.vectorize(Fraction)(b)
    expected = np.vectorize(nearest_float)(exact)
    np.testing.assert_array_equal(rounded_once(a, b, np.zeros(exact.shape)), expected)
    assert ((a @ b).astype(np.float32) != expected).any() == (kind in ("cancelling", "near ties"))


def test_long_sums_at_every_distance_from_a_tie():
    rng = np.random.default_rng(2)
    a, b = np.zeros((40, 1000)), np.ones((1000, 1))
    a[:, :499] = rng.normal(size=(40, 499)).astype(np.float32) * 2.0 ** rng.integers(-40, 0, (40, 499))
    a[:, 499:998] = -a[:, :499]
    a[:, 998:] = 1, 2.0**-24
    start = (-2.0) ** -np.arange(30, 70)[:, None]
    order = rng.permutation(1000)
    np.testing.assert_array_equal(rounded_once(a[:, order], b, start), 1 + (start > 0) * 2.0**-23)


def test_inf_and_nan_reach_only_their_own_sums():
    a, b = hard_sums("cancelling")
    finite = rounded_once(a, b, np.zeros((12, 12)))
    a[2, 5], b[5, 3], b[7, 9] = np.inf, 0, np.nan
    with np.errstate(invalid="ignore"):
        total, terms = rounded_once(a, b, np.zeros((12, 12))), (a[:, :, None] * b).sum(axis=1)
    others = np.ix_(np.arange(12) != 2, ~np.isin(np.arange(12), (3, 9)))
    np.testing.assert_array_equal(total[others], finite[others])
    np.testing.assert_array_equal(total[~np.isfinite(terms)], terms[~np.isfinite(terms)])


def on_gm(element, address):
    tensor = ac.GlobalTensor[element]()
    tensor.SetGlobalBuffer(address)
    return tensor


def python_matmul(c_type=float, **tiling):
    halves, result = ac.MatmulType["GM", "ND", ac.half, True], ac.MatmulType["GM", "ND", c_type]
    mm = ac.Matmul[halves, halves, result, ac.MatmulType["GM", "ND", float]]()
    ac.REGIST_MATMUL_OBJ(ac.TPipe(), None, mm, ac.TCubeTiling(baseM=16, baseN=16, **tiling))
    return mm


@pytest.mark.parametrize(
    ("order", "corners"),
    [
        (0, [(0, 0), (0, 1), (1, 0), (1, 1), (2, 0), (2, 1), (0, 2), (1, 2), (2, 2)]),
        (1, [(0, 0), (1, 0), (0, 1), (1, 1), (0, 2), (1, 2), (2, 0), (2, 1), (2, 2)]),
    ],
)
def test_iterate_gives_the_tiles_in_bands_and_packs_their_tails(order, corners):
    def kernel(a, b, bias, c):
        mm, tiles = python_matmul(M=40, N=35, Ka=21, isBias=1, stepM=2, stepN=2, iterateOrder=order), 0
        mm.SetTensorA(on_gm(ac.half, a))
        mm.SetTensorB(on_gm(ac.half, b), True)
        mm.SetBias(on_gm(float, bias))
        while mm.Iterate():
            mm.GetTensorC(on_gm(float, c)[tiles * 256], 0, True)
            tiles += 1

    a, b, bias, c = whole_numbers(40, 21), whole_numbers(35, 21), whole_numbers(35, dtype="f"), np.zeros((9, 256), "f")
    ac.launch(kernel, a, b, bias, c, core="cube")
    for held, (row, column) in zip(c, corners, strict=True):
        tile = (a.astype("f") @ b.T + bias)[16 * row :, 16 * column :][:16, :16]
        np.testing.assert_array_equal(held, np.pad(tile.ravel(), (0, 256 - tile.size)))


def test_under_a_named_order_the_sums_go_one_mmad_at_a_time():
    def kernel(a, b, c):
        mm = python_matmul(M=1, N=1, Ka=32, baseK=16)
        mm.SetTensorA(on_gm(ac.half, a))
        mm.SetTensorB(on_gm(ac.half, b))
        mm.IterateAll(on_gm(float, c))

    factors, found = np.ones(32, np.float16), {}
    factors[0] = 4096  # beside 2^24 a 1 is lost, but not the 16 that the second Mmad sums first
    for order in ("", "fused", "c-last"):
        with assuming({"cube-accumulator": order} if order else {}):
            ac.launch(kernel, factors, factors.copy(), c := np.zeros(1, "f"), core="cube")
        found[order] = int(c[0]) - 2**24
    assert found == {"": 32, "fused": 0, "c-last": 16}


def chained(x, between, y, flags):
    mm = python_matmul(ac.half, M=16, N=16, Ka=16)
    for origin, to in ((x, between), (between, y)):
        mm.SetTensorA(on_gm(ac.half, origin))
        mm.SetTensorB(on_gm(ac.half, x))
        mm.IterateAll(on_gm(ac.half, to))
        for call in (ac.SetFlag, ac.WaitFlag) * flags:
            call[ac.HardEvent.FIX_MTE2](0)


def test_on_a_cube_core_a_product_of_a_product_needs_a_flag():
    x, between, y = np.sign(whole_numbers(16, 16)), *np.zeros((2, 16, 16), np.float16)
    with pytest.raises(RuleError, match=r"pipe-race.*MTE2 reads between.*needs a FIX_MTE2 flag"):
        ac.launch(chained, x, between, y, False, core="cube")
    ac.launch(chained, x, between, y, True, core="cube")
    np.testing.assert_array_equal(y, x @ x @ x)


def test_a_core_or_a_target_that_cannot_run_it_is_told_apart():
    arrays = np.zeros((3, 16, 16), np.float16)
    with pytest.raises(RuleError, match="matmul-core"):
        ac.launch(chained, *arrays, True)
    with pytest.raises(UsageError, match="310p has this call; it is not modelled there"):
        ac.launch(chained, *arrays, True, core="cube", target="310p")


def test_fill_on_a_cube_core_is_refused_as_it_does_nothing_there():
    def kernel(c):
        ac.TPipe()
        ac.InitGlobalMemory(on_gm(float, c), 8, 0)

    with pytest.raises(RuleError, match=r"core-kind.*works through UB"):
        ac.launch(kernel, np.ones(8, "f"), core="cube")


def mixed(way):
    a, b, bias, c = whole_numbers(64, 32), whole_numbers(32, 48), whole_numbers(48, dtype="f"), np.zeros((64, 48), "f")
    run = run_kernel(KERNELS / "matmul.cpp", a, b, bias, c, np.zeros(4096, "f"), WAYS.index(way))
    assert not run.warnings
    return c, a.astype("f") @ b, bias


@pytest.mark.parametrize("way", WAYS[:7])
def test_a_cube_core_serves_the_vector_cores_of_a_mixed_kernel(way):
    c, product, bias = mixed(way)
    np.testing.assert_array_equal(c, product * (2 if way == "twice-with-one-bias" else 1) + bias)


@pytest.mark.parametrize(
    ("way", "message"),
    [
        ("without-waiting", r"pipe-race.*MTE2 reads .* which FIX writes in IterateAll"),
        ("org-shape-too-late", r"matmul-call-order.*SetOrgShape must come before"),
        ("without-workspace", r"matmul-call-order.*needs SetWorkspace"),
        ("tile-before-iterate", r"matmul-call-order.*no tile"),
        ("unregistered", r"matmul-core.*no cube core serves"),
        ("same-rows", r"cores-overlap"),
    ],
)
def test_a_mixed_kernels_mistakes_are_named(way, message):
    with pytest.raises(RuleError, match=rf"matmul.cpp:\d+: error: \[{message}"):
        mixed(way)


@pytest.mark.slow
def test_the_tiler_keeps_the_manuals_limits_and_what_the_caller_set(tmp_path, monkeypatch):
    dice, bits = random.Random(0), {0: 32, 1: 16, 2: 8, 29: 4}
    requests = [
        (
            dice.choice(list(bits)), *(dice.randint(64, dice.choice((200, 9000))) for _ in "mnk"), dice.randint(1, 48),
            dice.choice((-1, 16, 64)), dice.choice((-1, 64)), dice.choice((-1, 40_000)), dice.randint(0, 1),
        )
        for _ in range(300)
    ]  # fmt: skip
    monkeypatch.chdir(tmp_path)
    np.savetxt("requests.txt", [*requests, (1, 64, 64, 64, 1, 24, -1, -1, 0), (1, 64, 64, 64, 1, -1, -1, 99, 0)], "%d")
    run_program(KERNELS / "matmul_tiler.cpp")
    tilings = np.fromfile("tilings.bin", np.int32).reshape(-1, 50)
    assert not tilings[-2:].any()  # no fractal has 24 rows, and no tile fits 99 bytes
    for (dtype, m, n, k, cores, fixed_m, multiple, l1, splits), it in zip(requests, tilings[:-2].tolist(), strict=True):
        used, *whole, single_m, single_n, single_k, base_m, base_n, base_k, depth_a, depth_b = it[:13]
        a, b = (side * base_k * bits[dtype] // 8 for side in (base_m, base_n))
        assert whole == [m, n, k, k]
        assert used == -(-m // single_m) * -(-n // single_n) * -(-k // single_k) <= cores
        assert splits or single_k == k
        assert fixed_m in (-1, base_m)
        assert single_n % multiple == base_m % 16 == base_n % 16 == base_k % max(16, 256 // bits[dtype]) == 0
        assert max(a * it[30], b * it[31], base_m * base_n * 2 * it[32], base_n * 256) <= 65536
        assert a * depth_a + b * depth_b + 4 * base_n <= (l1 if l1 > 0 else 524288)


def test_a_fixpipe_of_a_few_rows_clears_the_unit_flags_of_whole_fractals():
    def kernel(a, c):
        ac.SetAtomicNone()
        left, right = (ac.LocalTensor[ac.half](it, 0, 512) for it in ("A2", "B2"))
        product = ac.LocalTensor[float]("CO1", 0, 512)
        for to in (left, right):
            ac.LoadData(to, on_gm(ac.half, a), ac.LoadData2DParams(0, 2, 1))
        ac.PipeBarrier[ac.PIPE_ALL]()
        for turn in range(2):
            ac.Mmad(product, left, right, ac.MmadParams(m=8, n=32, k=16, unitFlag=3))
            ac.Fixpipe(on_gm(float, c)[turn * 256], product, ac.FixpipeParamsV220(32, 8, 16, 32, False, unitFlag=3))

    a, c = whole_numbers(32, 16), np.zeros((2, 8, 32), "f")
    ac.launch(kernel, a, c, core="cube")
    np.testing.assert_array_equal(c, [a[:8].astype("f") @ a.T] * 2)
