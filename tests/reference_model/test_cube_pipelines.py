"""Whole kernels from GM to GM, against NumPy statements that know nothing of fractals."""

import json

import numpy as np
import pytest
from cube_kernels import at, c0, in_gm, multiply, numpy_type, result_of, small, sync, to_l0, to_l1, up

from reference_model import ascendc as ac
from reference_model import cube
from specs import get_api

pytestmark = pytest.mark.filterwarnings("ignore:.*uninitialised-to-gm")

TRIPLES = [(target, *row.types.values()) for target, rows in get_api("Mmad").signatures.items() for row in rows]
SHAPES = [(1, 20, 34), (16, 16, 64), (17, 35, 70), (40, 3, 2)]


def direct(a, b):
    return a.astype(np.float64) @ b.astype(np.float64)


@pytest.mark.parametrize(("target", "left", "right", "dtype"), TRIPLES)
@pytest.mark.parametrize(("m", "n", "k"), SHAPES)
def test_packed_operands(target, left, right, dtype, m, n, k):
    rng = np.random.default_rng(m)
    a, b = small(rng, (m, k), left), small(rng, (k, n), right)
    fm = cube.pack(a, "Zz", fill=1) if m > 1 else np.resize(a, up(k, 16 * c0(left)))
    filter_ = cube.pack(b, "Zn", fill=1)

    def body(x, y):
        return multiply(to_l0("A2", x, left, fm.size), to_l0("B2", y, right, filter_.size), dtype, m, n, k)

    assert (result_of(body, target, dtype, m, n, fm, filter_) == direct(a, b)).all()


def as_nz(address, dtype, rows, columns, pitch):
    """A row-major matrix in L1, in strips of `pitch` rows, over zeros."""
    size = pitch * up(columns, max(c0(dtype), 16))
    nibbles = dtype == "int4b_t"
    ac.Fill(at("A1", "half", size * 16 // c0(dtype)), (size * 16 // c0(dtype) // 256, 16, 0, 0))
    sync()
    tensor, length = at("A1", dtype, size), columns // 2 if nibbles else columns
    ac.DataCopy(tensor, in_gm(address, dtype), ac.Nd2NzParams(1, rows, length, 0, length, pitch, 1, 0))
    sync()
    return tensor


def load(position, address, dtype, across, k, k_is_inner):
    """An operand from a row-major matrix, either [across, k] or [k, across]."""
    width = c0(dtype)
    side, fractal = max(width, 16), 16 * width
    tall, deep = up(across, 16) // 16, up(k, width) // width
    down, along = (deep, 1) if position == "A2" else (1, tall)
    to = at(position, dtype, 8192)
    if k_is_inner:
        origin = as_nz(address, dtype, across, k, 16 * tall)
        for i, j in np.ndindex(tall, deep):
            ac.LoadData(to[(i * down + j * along) * fractal], origin, (j * tall + i, 1))
            sync()
        return to
    origin = as_nz(address, dtype, k, across, up(k, side))
    if dtype == "half":  # on 310p only the packed overload takes several C0
        ac.SetFmatrix(1, up(k, side), (0, 0, 0, 0), ac.FmatrixMode.FMATRIX_LEFT)
        extent = up(k, side) << 16 | up(across, 16)
        ac.LoadData(to, origin, ac.LoadData3DParamsV2Pro(up(across, 16), enTranspose=True, extConfig=extent))
    elif width <= 16:
        params = ac.LoadData3DParamsV2(l1H=1, l1W=up(k, side), channelSize=up(across, 16), enTranspose=True)
        params.mExtension, params.kExtension = up(k, side), up(across, 16)
        ac.LoadData(to, origin, params)
    else:
        # Each square becomes several fractals, so `across` must be whole squares.
        for i, j in np.ndindex(up(across, side) // side, deep):
            first = (i * side // 16 * down + j * along) * fractal
            ac.LoadDataWithTranspose(to[first], origin, ac.LoadData2dTransposeParams(i * deep + j, 1, 0, 0, down - 1))
            sync()
    sync()
    return to


@pytest.mark.parametrize(("target", "left", "right", "dtype"), [it for it in TRIPLES if it[0] != "910a"])
@pytest.mark.parametrize(("turn_a", "turn_b"), [(False, False), (False, True), (True, False), (True, True)])
def test_row_major_operands_and_their_transposes(target, left, right, dtype, turn_a, turn_b):
    if (target == "310p" and left != "half") or (left == "int4b_t" and turn_a):
        pytest.skip("the target has no such load")
    m, n, k = (27, 58, 70) if c0(left) > 16 else (19, 37, 21)
    rng = np.random.default_rng(1)
    a, b = small(rng, (m, k), left), small(rng, (k, n), right)
    # 310p reads whole blocks, so it needs room after the last row.
    stored = [np.resize(np.ravel(it), it.size + 64) for it in (a.T if turn_a else a, b.T if turn_b else b)]

    def body(x, y):
        fm, filter_ = load("A2", x, left, m, k, not turn_a), load("B2", y, right, n, k, turn_b)
        return multiply(fm, filter_, dtype, m, n, k, kDirectionAlign=turn_a)

    assert (result_of(body, target, dtype, m, n, *stored) == direct(a, b)).all()


def convolve(image, weights, stride, dilation, padding, pad_value=0):
    """[C, H, W] by [N, C, Kh, Kw], as [Ho Wo, N]."""
    padded = np.pad(image.astype(float), ((0, 0), padding[2:], padding[:2]), constant_values=pad_value)
    reach = [d * (size - 1) + 1 for d, size in zip(dilation, weights.shape[2:], strict=True)]
    return np.array(
        [
            np.tensordot(
                weights.astype(float), padded[:, h : h + reach[0] : dilation[0], w : w + reach[1] : dilation[1]], 3
            )
            for h in range(0, padded.shape[1] - reach[0] + 1, stride[0])
            for w in range(0, padded.shape[2] - reach[1] + 1, stride[1])
        ]
    )


@pytest.mark.parametrize(
    ("target", "way", "source", "dtype"),
    [
        *(("a2", "v2", *it) for it in [("half", "float"), ("bfloat16_t", "float"), ("float", "float")]),
        *((target, "v2", it, "int32_t") for target, it in [("a2", "int8_t"), ("a2", "int4b_t"), ("310p", "int4b_t")]),
        *(
            (target, way, *types)
            for target in ("910a", "310p")
            for way in ("v1", "Conv2D")
            for types in [("int8_t", "int32_t"), ("half", "float"), ("half", "half")]
        ),
    ],
)
def test_convolution(target, way, source, dtype):
    rng, width = np.random.default_rng(2), c0(source)
    stride, dilation, padding, pad_value = (2, 1), (1, 2), (1, 0, 2, 1), int(way != "Conv2D" and width < 64)
    image, weights = small(rng, (2 * width, 7, 8), source), small(rng, (32, 2 * width, 3, 2), source)
    wanted = convolve(image, weights, stride, dilation, padding, pad_value)
    (m, n), k = wanted.shape, 12 * width
    planes = np.ravel(image.reshape(2, width, 7, 8).transpose(0, 2, 3, 1))
    filters = np.ravel(weights.reshape(32, 2, width, 3, 2).transpose(1, 3, 4, 0, 2))
    shape = {"padList": padding, "l1H": 7, "l1W": 8, "strideH": 2, "filterH": 3, "filterW": 2, "dilationFilterW": 2}

    def body(x, y):
        if way == "Conv2D":
            params, product = (
                ac.Conv2dParams((7, 8), (3, 2), stride, 2 * width, n, padding, dilation),
                at("CO1", dtype, up(m, 16) * n),
            )
            operands = to_l1(x, source, planes.size), to_l1(y, source, filters.size, 8192)
            ac.Conv2D(product, *operands, params, ac.GetConv2dTiling[source](params))
            return product
        b, origin, a = (
            to_l0("B2", y, source, filters.size),
            to_l1(x, source, planes.size),
            at("A2", source, up(m, 16) * k),
        )
        if way == "v2":
            ac.LoadData(
                a,
                origin,
                ac.LoadData3DParamsV2[source](
                    channelSize=2 * width, kExtension=k, mExtension=m, padValue=pad_value, **shape
                ),
            )
        for row in range(0, m * (way == "v1"), 16):
            corner = {"leftTopH": row // 7 * 2 - 2, "leftTopW": row % 7 - 1}
            ac.LoadData(a[row * k], origin, ac.LoadData3DParamsV1(repeatTime=12, padValue=pad_value, **corner, **shape))
        sync()
        return multiply(a, b, dtype, m, n, k)

    assert m % 16
    assert (result_of(body, target, dtype, m, n, planes, filters) == wanted).all()


@pytest.mark.parametrize("position", ["CO1", "CO2"])
def test_gemm_overwrites_and_then_accumulates(position):
    rng, (m, k, n) = np.random.default_rng(3), (17, 40, 20)
    a, b, out = small(rng, (m, k), "half"), small(rng, (k, n), "half"), np.zeros(1024, np.float32)

    def kernel(x, y, z):
        ac.TPipe()
        operands, product = (to_l1(x, "half", 1536), to_l1(y, "half", 1536, 4096)), at(position, float, 1024)
        for initial in (0, 1):
            ac.Gemm(product, *operands, m, k, n, ac.GetGemmTiling[ac.half](m, k, n), False, initial)
            sync()
        if position == "CO1":
            ac.DataCopy(at("CO2", float, 1024), product, (1, 4), ("BLOCK_MODE_MATRIX",))
            sync()
        ac.DataCopy(in_gm(z, float), at("CO2", float, 1024), 1024)

    ac.launch(kernel, cube.pack(a, "Nz"), cube.pack(b, "Zn"), out, target="310p")
    assert (cube.unpack(out, "Nz", (m, n), width=16) == 2 * direct(a, b)).all()


@pytest.mark.parametrize(("m", "n", "k"), [(1, 16, 64), (21, 37, 128), (5, 9, 44)])
def test_sparse_equals_dense(m, n, k):
    rng = np.random.default_rng(4)
    kept = rng.permuted(np.broadcast_to([[1], [1], [0], [0]], (k // 4, 4, n)), axis=1) * (
        rng.random((k // 4, 4, n)) < 0.7
    )
    a, b = small(rng, (m, k), "int8_t"), small(rng, (k, n), "int8_t") * kept.reshape(k, n).astype(np.int8)
    fm, (weights, indices) = cube.pack(a, "Zz"), cube.sparsify(b)

    def body(x, y, z):
        left, right = to_l0("A2", x, "int8_t", fm.size), at("B2", "int8_t", weights.size)
        sources = to_l1(y, "int8_t", weights.size), to_l1(z, "uint8_t", indices.size, 8192)
        ac.LoadDataWithSparse(right, *sources, (0, weights.size // 512))
        sync()
        ac.MmadWithSparse(product := at("CO1", "int32_t", 2048), left, right, (m, n, k))
        return product

    assert (result_of(body, "a2", "int32_t", m, n, fm, weights, indices) == direct(a, b)).all()


@pytest.mark.parametrize(("density", "high"), [(0.1, True), (0.3, False), (1, False)])
def test_unzip_undoes_zip(density, high):
    rng = np.random.default_rng(5)
    a, b = small(rng, (16, 64), "int8_t"), small(rng, (64, 32), "int8_t") * (rng.random((64, 32)) < density)
    entry, stream = cube.compress(cube.pack(b, "Zn").tobytes(), high_sparsity=high)
    assert (len(stream) < b.size) == (density < 1)

    def body(x, index, y):
        ac.LoadUnzipIndex(in_gm(index, "int8_t"), 1)
        ac.LoadDataUnzip(right := at("B2", "int8_t", b.size), in_gm(y, "int8_t"))
        return multiply(to_l0("A2", x, "int8_t", a.size), right, "int32_t", 16, 32, 64)

    arrays = cube.pack(a, "Zz"), np.frombuffer(entry.ljust(512, b"\0"), np.int8), np.frombuffer(stream, np.int8)
    assert (result_of(body, "310p", "int32_t", 16, 32, *arrays) == direct(a, b)).all()


@pytest.fixture(scope="module")
def examples(vendor_data):
    return {it["id"]: it for it in json.loads((vendor_data / "cube_examples.json").read_text())["examples"]}


@pytest.mark.parametrize("name", ["fixpipe_f322f16_32x32x16", "fixpipe_vdeqf16_32x32x32"])
def test_the_manuals_pipelines(examples, name):
    example = examples[name]
    types = example["dtypes"]
    arrays = {name: np.array(it, numpy_type(types[name])) for name, it in example["inputs"].items()}
    out = np.zeros((example["m"], example["n"]), np.float16)
    structs = {"DataCopy": ac.Nd2NzParams, "LoadData": ac.LoadData2DParams, "Mmad": ac.MmadParams}
    structs |= {"LoadDataWithTranspose": ac.LoadData2dTransposeParams, "Fixpipe": ac.FixpipeParamsV220}

    def kernel(c, a, b, quant=None):
        held = {it: at(it, types["a"], 1024, 4096 * (it == "B1")) for it in ("A1", "B1", "A2", "B2")}
        held |= {"CO1": at("CO1", types["l0c"], 1024), "C1": at("C1", "uint64_t", 32, 8192)}
        for step in example["steps"]:
            origin, _, to = step.get("path", "").partition("->")
            params = structs[step["api"]](**step["params"]) if "params" in step else step["count"]
            if origin == "GM":
                tensors = held[to], in_gm({"A1": a, "B1": b, "C1": quant}[to], held[to].element)
            elif to == "GM":
                tensors = in_gm(c, "half"), held["CO1"], *[held["C1"]] * ("workspace" in step)
            elif to:
                tensors = held[to][step.get("dst_offset_elems", 0)], held[origin][step.get("src_offset_elems", 0)]
            else:
                tensors = held["CO1"], held["A2"], held["B2"]
            getattr(ac, step["api"])(*tensors, params)
            sync()

    ac.launch(kernel, out, *arrays.values(), core="cube")
    assert (out == example["outputs"]["c"]).all()


def test_the_manuals_encodings(examples):
    from reference_model.cube.sparse import pack_indices, unpack_indices
    from reference_model.numerics import formats

    nibbles = np.array(examples["int4_pack"]["inputs"]["int4"], numpy_type("int4"))
    assert formats.pack(nibbles, formats.dtype_of(nibbles)).tolist() == examples["int4_pack"]["outputs"]["bytes"]
    packing, table, word = (examples[it] for it in ("sparse_index_pack", "sparse_index_table", "deq8_word"))
    assert pack_indices(np.array(packing["inputs"]["uint2"])).tolist() == packing["outputs"]["bytes"]
    for rows, pair in zip(table["inputs"]["nonzero_positions"], table["outputs"]["index_pairs"], strict=True):
        column = np.isin(np.arange(4), rows).astype(np.int8)[:, None]
        assert unpack_indices(cube.sparsify(column)[1])[:2].tolist() == pair
    given = word["inputs"]
    assert (
        cube.quant_word(given["scale"], offset=given["offset"], signed=given["signed"]) == word["outputs"]["deqValue"]
    )
