"""The library's reductions, filters and changes of shape, as a kernel calls them."""

import json

import numpy as np
import pytest

from conformance.judges import disagreements
from conformance.strategies.draft import Aims
from conformance.strategies.seeded import seeded_cases, seeded_template
from conformance.strategies.variants import variants
from reference_model import RuleError, run_case, tmp_space
from reference_model import ascendc as ac
from reference_model.numerics import formats
from specs import UsageError, list_apis

APIS = [it.name for it in list_apis("a2") if it.family in ("shapes", "filters", "axis_reductions")]
AR, RA = ac.Pattern.Reduce.AR, ac.Pattern.Reduce.RA
X = np.arange(-20, 28, dtype=np.float32).reshape(6, 8)


def result(call, size, *sources, space=2048):
    """`call` gets dst, the sources and temporary space."""
    found = []

    def kernel():
        pipe, tensors = ac.TPipe(), []
        for dtype, count in [(sources[0].dtype, size), *((it.dtype, it.size) for it in sources), (np.uint8, space)]:
            pipe.InitBuffer(buffer := ac.TBuf[ac.TPosition.VECCALC](), count * np.dtype(dtype).itemsize + 32)
            tensors.append(buffer.Get[dtype]())
            tensors[-1].SetSize(count)
        for tensor, source in zip(tensors[1:], sources, strict=False):
            for at, value in enumerate(source.ravel()):
                tensor.SetValue(at, value)
        ac.PipeBarrier[ac.PIPE_ALL]()
        call(*tensors)
        ac.PipeBarrier[ac.PIPE_ALL]()
        found.extend(tensors[0].GetValue(at) for at in range(size))

    ac.launch(kernel)
    return found


@pytest.mark.parametrize(
    ("name", "reference"),
    [("ReduceSum", np.sum), ("ReduceMax", np.max), ("ReduceMin", np.min), ("ReduceMean", np.mean)],
)
@pytest.mark.parametrize(("pattern", "axis"), [(AR, 1), (RA, 0)])
def test_a_pattern_picks_the_axis_and_leaves_the_padding_out(name, reference, pattern, axis):
    wanted, reduce = reference(X[:, :5], axis), getattr(ac, name)["float", pattern]
    assert result(lambda *it: reduce(*it, (6, 5), True), wanted.size, X) == pytest.approx(wanted)


def test_broadcast_packs_rows_that_are_not_whole_blocks():
    found = result(lambda y, x, space: ac.BroadCast["float", 2, 1](y, x, (8, 3), (8, 1), space), 24, X[0])
    assert found == list(X[0].repeat(3))


@pytest.mark.parametrize("select", [ac.Select, ac.SelectWithBytesMask])
def test_select_keeps_the_first_source_where_the_mask_is_zero(select):
    mask = (np.arange(192, dtype=np.uint8) % 3).reshape(6, 32)
    found = result(lambda y, x, m, space: select(y, 7.0, x, m, space, (6, 8, 32)), 48, X, mask)
    assert found == list(np.where(mask[:, :8], X, 7).ravel())


def test_drop_out_takes_the_lowest_bit_first():
    found = result(lambda *it: ac.DropOut(*it, 0.5, (1, 8, 1)), 8, X[3], np.array([0b1101], np.uint8))
    assert found == [8, 0, 12, 14, 0, 0, 0, 0]


def test_fill_is_also_the_new_name_of_init_global_memory():
    def kernel(address):
        _pipe, gm = ac.TPipe(), ac.GlobalTensor["float"]()
        gm.SetGlobalBuffer(address, 8)
        ac.Fill(gm, 8, 1.5)

    ac.launch(kernel, y := np.zeros(8, np.float32))
    assert (y == 1.5).all()


def test_pad_refuses_a_tiling_of_another_type():
    def pad(type_size):
        tiling = tmp_space.PadTilingFunc((8, 6), (8, 6), 2048, type_size)
        return result(lambda y, x, space: ac.Pad(y, x, (1, 1, 9), space, tiling), 64, X)

    assert pad(4) == list(np.pad(X.reshape(8, 6), ((0, 0), (1, 1)), constant_values=9).ravel())
    with pytest.raises(RuleError, match="pad-tiling"):
        pad(2)


@pytest.mark.parametrize(
    ("call", "source"),
    [
        (lambda *it: ac.ReduceAny["uint8_t", AR](*it, (1, 20), True), np.zeros(32, np.uint8)),
        (lambda *it: ac.ReduceSum["float", AR, True](*it, (249, 72), True), X),
        (lambda y, x, space: ac.DropOut["float", True](y, x, space, 0.5, (1, 8, 1)), X),
    ],
)
def test_calls_that_are_not_modelled_say_so(call, source):
    with pytest.raises(UsageError, match="is not modelled"):
        result(call, 8, source)


def test_the_basic_transpose_refuses_a_kind_of_the_librarys():
    params = ac.TransposeParamsExt(1, 2, 4, 4, ac.TransposeType.TRANSPOSE_NZ2ND_0213)
    with pytest.raises(UsageError, match="transposeType"):
        result(lambda *it: ac.Transpose(*it, params), 32, X, space=4096)


@pytest.mark.parametrize(
    ("arguments", "sizes"),
    [
        ("Broadcast --shape 4x1 --dtype half --set dstShape=4x32", (256, 512, 512)),
        ("ReduceSum --shape 4x128 --dtype float --set pattern=AR", (1024, 1024, 1024)),
        ("ReduceMax --shape 5x9 --dtype half --set pattern=RA", (128, 128, 128)),
        ("ReduceXorSum --shape 130 --dtype int16", (780, 780, 960)),
        ("Select --shape 2x4096 --dtype half", (16896, 8704, 8704)),
        ("Transpose --shape 1x2x64x32 --dtype half --set scene=1", (2048, 512, 512)),
        ("Sum --shape 2x2000 --dtype float", (128, 128, 128)),
    ],
)
def test_sizes_that_were_worked_out_by_hand(ascheck, arguments, sizes):
    found = json.loads(ascheck("tmp-size", *arguments.split(), "--json").out)
    assert (found["max"], found["min"], found["needed"]) == sizes


@pytest.mark.parametrize("api", APIS)
def test_the_oracle_agrees_and_a_wrong_bit_fails_the_golden(api):
    accepted = []
    for case in seeded_cases(api, "a2", 0, range(6)):
        golden = run_case(case, expectations=True).expected
        assert not disagreements(case, golden)
        for it in golden.values():
            step = 1 << max(it.dtype.precision - 4, 0)
            wrong = formats.from_bits(formats.to_bits(it.values, it.dtype) ^ step, it.dtype)
            accepted += list(it.accepts(wrong)[~formats.is_nan(it.values, it.dtype)])  # a NaN may have any payload
    assert np.mean(accepted) < 0.02


def folded(terms):
    """The source first adds the terms past the largest power of two to the first ones."""
    kept = 1 << (terms.shape[1] - 1).bit_length() - 1
    return terms[:, :kept] + np.pad(terms[:, kept:], ((0, 0), (0, 2 * kept - terms.shape[1])))


@pytest.mark.parametrize(("pattern", "shape"), [("AR", (8, 300)), ("RA", (100, 8))])
def test_the_vendors_orders_of_a_sum_pass(pattern, shape):
    aims = Aims({"pattern": pattern, "srcShape": shape, "isReuseSource": False})
    case = seeded_template(variants("ReduceSumByPattern", "a2")[0], aims).with_data("everyday", 0)
    call = next(it for it in case.cores[0].calls if it.api == "ReduceSumByPattern")
    stored = next(np.frombuffer(it.data, np.float32) for it in case.buffers if it.name.startswith("src") and it.data)
    golden = run_case(case, expectations=True).expected["dst"]
    guard = (golden.values.size - call.args["dst"].size // 4) // 2
    rows = stored[guard : guard + call.args["src"].size // 4].reshape(shape[0], -1)[:, : shape[1]]
    terms = folded(rows if pattern == "AR" else rows.T)
    while terms.shape[1] > 1:
        terms = terms[:, ::2] + terms[:, 1::2] if pattern == "AR" else folded(terms)
    found = golden.values.copy()
    found[guard : guard + 8] = terms[:, 0]
    assert golden.accepts(found).all()
    assert not np.array_equal(found[guard : guard + 8], golden.values[guard : guard + 8])
