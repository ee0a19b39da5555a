"""The sorts against NumPy, what they claim of bounded scores, and their forms in Python and C++."""

import numpy as np
import pytest
from helpers import BARRIER, call, on_model, ub, ub_after

from reference_model import RuleError, tmp_space
from reference_model import ascendc as A
from reference_model.arithmetic.sorts import sort_rows
from reference_model.arithmetic.unit import Unit, constant
from reference_model.expectations.ledger import Ledger
from specs import UsageError, get_dtype, get_target

FLOAT, WORD = get_dtype("float"), get_dtype("uint32_t")
SCORES = np.random.default_rng(0).integers(-20, 20, 128).astype(np.float32)
ORDER = np.argsort(-SCORES, kind="stable")
WITH_INDICES = np.hstack([SCORES, np.arange(128, dtype=np.uint32).view(np.float32)])


def barrier():
    A.PipeBarrier[A.PIPE_ALL]()


def four_lists(local):
    A.Sort32(local[256], local, local[128].ReinterpretCast[A.uint32_t](), 4)
    barrier()
    return [local[256 + A.GetSortOffset["float"](32 * at)] for at in range(4)]


def claims_of(scores, low, high):
    unit, scores = Unit(get_target("a2"), ledger=Ledger("a2")), constant(scores[None], FLOAT)
    made = sort_rows(unit, unit.bounded(scores, (low < high)[None], low, high), constant([range(low.size)], WORD))
    return [unit.ledger.expected(it.dtype, it.data, it.marks, it.ends) for it in (it.reshape(-1) for it in made)]


@pytest.mark.parametrize("seed", range(20))
def test_the_claims_hold_in_every_order_that_the_bounds_allow(seed):
    rng = np.random.default_rng(seed)
    scores = rng.integers(-12, 12, 12)
    low, high = (scores + side * rng.choice([0, 0, 0, 1, 3], 12) for side in (-1, 1))
    values, indices = claims_of(scores, low, high)
    assert not values.where("undefined").any()
    for held in rng.integers(low, high + 1, (100, 12)):
        order = np.argsort(-held, kind="stable")
        assert values.accepts(held[order].astype(np.float32)).all()
        assert indices.accepts(order.astype(np.uint32)).all()


def test_only_the_indices_of_scores_that_may_meet_are_left_open():
    scores = np.array([1, 9, 5, 4.5, 1, 7])
    spread = np.array([0, 0.5, 1, 0, 0, 0])
    values, indices = claims_of(scores, scores - spread, scores + spread)
    assert indices.where("undefined").tolist() == [False, False, True, True, False, False]
    assert (values.low.tolist(), values.high.tolist()) == ([8.5, 7, 4.5, 4, 1, 1], [9.5, 7, 6, 4.5, 1, 1])


@pytest.mark.parametrize(("dtype", "open_in_pair"), [("half", [False, True, False, False]), ("float", [False] * 2)])
def test_of_a_sorted_pair_only_the_gap_is_left_open(dtype, open_in_pair):
    sort = call("Sort32", dst=ub(256, dtype, 256), src0=ub(0, dtype), src1=ub(128, "uint32_t"), repeatTime=1)
    undefined = ub_after(SCORES, sort, judged_as=dtype).where("undefined")
    assert undefined[undefined.size // 2 :].tolist() == open_in_pair * 32


def test_concat_sort_and_extract_in_python():
    def body(local, gm):
        concat, words = A.LocalTensor["float"](), local.ReinterpretCast[A.uint32_t]()
        A.Concat(concat, local, A.LocalTensor["float"](), 8)
        A.Sort["float", True](local[256], concat, words[128], local, 4)  # the sources lie in the temporary space
        barrier()
        A.Extract(local, words[128], local[256], 4)

    result = on_model(body, WITH_INDICES)
    assert (result[:128].tolist(), result[128:].view(np.uint32).tolist()) == (SCORES[ORDER].tolist(), ORDER.tolist())


def test_a_merge_that_stops_says_what_it_took():
    taken, asked = [0] * 4, []

    def body(local, gm):
        first, second, *_ = four_lists(local)
        lists = A.MrgSortSrcList(first, second, A.LocalTensor["float"](), A.LocalTensor["float"]())
        A.MrgSort["float", True](local, lists, [32, 5, 0, 0], taken, 3, 1)
        asked.extend(A.GetMrgSortResult())

    on_model(body, WITH_INDICES)
    last = np.sort(SCORES[32:64])[-5]
    assert taken == asked == [np.count_nonzero(SCORES[:32] >= last), 5, 0, 0]


@pytest.mark.parametrize(
    ("places", "info", "error", "text"),
    [
        ((256, 0), ([32, 8, 0, 0], False, 3, 1), RuleError, "merge-sorted.*pair 0 of src2"),
        ((256, 320, 448, 384), ([8] * 4, False, 15, 2), RuleError, "merge-repeats.*bytes apart"),
        ((256, 320), ([8] * 4, False, 7, 1), UsageError, "src3 has been given no memory"),
        ((256, 320), ([8, 0, 0, 0], True, 3, 1), UsageError, "has an empty one is not modelled"),
    ],
)
def test_a_wrong_merge_is_named(places, info, error, text):
    def body(local, gm):
        four_lists(local)
        local.SetValue(0, -99)
        barrier()
        A.MrgSort(local[1024], A.MrgSortSrcList(*(local[it] for it in places)), A.MrgSort4Info(*info))

    with pytest.raises(error, match=f"(?s){text}"):
        on_model(body, WITH_INDICES)


def top_k(k, tiled_k):
    def body(local, gm):
        tiling = tmp_space.TopKTilingFunc(64, 2, tiled_k, 4, False, "TOPK_NORMAL", False)
        none = A.LocalTensor[A.int32_t](), A.LocalTensor[A.uint8_t]()
        results = local[128], local[144].ReinterpretCast[A.int32_t]()
        A.TopK(*results, local, *none, local[256].ReinterpretCast[A.uint8_t](), k, tiling, A.TopKInfo(2, 64, 64), False)

    return on_model(body, WITH_INDICES)


def test_top_k_gives_the_least_of_each_row():
    values, indices = top_k(5, 5)[128:160].reshape(2, 2, 8)[:, :, :5]
    assert values.tolist() == np.sort(SCORES.reshape(2, 64))[:, :5].tolist()
    assert indices.view(np.int32).tolist() == np.argsort(SCORES.reshape(2, 64), kind="stable")[:, :5].tolist()


def test_a_tiling_for_another_k_is_refused():
    with pytest.raises(RuleError, match="made for another k"):
        top_k(5, 4)


def test_the_sizes_and_the_patterns_of_the_host():
    assert (tmp_space.GetSortTmpSize(128, 2), tmp_space.GetConcatTmpSize(128, 2)) == (1024, 0)
    assert tmp_space.tmp_size("Sort", (128,), "half").min == 1024
    assert tmp_space.tmp_size("TopK", (2, 60), "float").min == 20 * 64
    assert tmp_space.GetTopKMaxMinTmpSize(32, 3, False, False, "TOPK_NSMALL", False, 2) == (16 * 96 + 64,) * 2
    tiling = tmp_space.TopKTilingFunc(32, 3, 18, 2, True, "TOPK_NSMALL", True)
    assert (tiling.vreduceIdxMask0, tiling.vreduceIdxMask1) == (0xAAAAAAAA, 0xA)
    assert [getattr(tiling, f"vreducehalfValMask{at}") for at in range(8)] == [0x1111] * 4 + [0x11, 0, 0, 0]


KERNEL = """
#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __vector__ void merge(GM_ADDR x, GM_ADDR y) {
    InitSocState();
    GlobalTensor<float> in;
    GlobalTensor<uint32_t> out;
    in.SetGlobalBuffer((__gm__ float*)x), out.SetGlobalBuffer((__gm__ uint32_t*)y);
    LocalTensor<float> local(TPosition::VECIN, 0, 2048), concat, none;
    const auto words = local.ReinterpretCast<uint32_t>();
    DataCopy(local, in, 256), PipeBarrier<PIPE_ALL>();
    Concat(concat, local, none, 8);
    Sort<float, false>(local[256], concat, words[128], none, 4), PipeBarrier<PIPE_V>();
    MrgSortSrcList lists = MrgSortSrcList(local[256], local[256 + GetSortLen<float>(32)], none, none);
    const uint16_t lengths[4] = {32, 5, 0, 0};
    uint32_t taken[4];
    MrgSort<float, true>(local[512], lists, lengths, taken, 0b11, 1);
    for (int at = 0; at < 8; ++at) words.SetValue(at, taken[at % 4]);
    PipeBarrier<PIPE_ALL>(), DataCopy(out, words, 8);
}
"""


def test_the_library_forms_in_cpp(ascheck, tmp_path):
    (tmp_path / "merge.cpp").write_text(KERNEL)
    WITH_INDICES.tofile(tmp_path / "x.bin")
    result = ascheck("run", "merge.cpp", "in:x.bin", "out:y.bin:32")
    assert result.status == 0, result.err
    first = np.count_nonzero(SCORES[:32] >= np.sort(SCORES[32:64])[-5])
    assert np.fromfile(tmp_path / "y.bin", np.uint32).tolist() == [first, 5, 0, 0] * 2


@pytest.mark.parametrize("is_close", [False, True])
def test_a_merge_of_bounded_scores_stops_at_a_known_place_only_if_the_last_pair_is_known(is_close):
    """The lists end at Exp(1) and at Exp(2) or Exp(1), each within 2 ulp."""
    pairs = np.zeros(64, np.float32)
    pairs[:8:2] = 5, 1 if is_close else 2, 4, 1
    lists = {"src1": ub(64, "float", 16), "src2": ub(80, "float", 16), "elementLengths": (2, 2, 0, 0), "validBit": 3}
    exp = call("Exp", "bits", dst=ub(64, "float"), src=ub(0, "float"), maskWords=(0x55, 0), repeatTime=1)
    merge = call("MrgSort", dst=ub(128, "float", 32), ifExhaustedSuspension=True, **lists)
    after = ub_after(pairs, exp, BARRIER, merge)
    assert after.where("bounded")[32:38:2].tolist() == [not is_close] * 3
    assert after.where("undefined")[32:40].tolist() == [is_close] * 6 + [True] * 2


def test_the_sorts_of_an_older_chip_are_not_modelled():
    with pytest.raises(UsageError, match="310p has this call; it is not modelled"):
        on_model(
            lambda local, gm: A.Extract(local, local.ReinterpretCast[A.uint32_t](), local, 1), SCORES, target="310p"
        )
