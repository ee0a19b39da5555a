"""Single facts about the loads into L1, L0A and L0B, with values worked out by hand."""

import hashlib

import numpy as np
import pytest
from cube_kernels import at, in_gm, sync
from hypothesis import given
from hypothesis import strategies as st

from reference_model import RuleError, cube, instructions
from reference_model import ascendc as ac
from reference_model.arithmetic.unit import Unit
from reference_model.arithmetic.values import Values
from reference_model.machine.core import Device
from reference_model.machine.memory import Region
from reference_model.record import Call, Tensor
from specs import UsageError, get_dtype, get_target


def test_910a_warns_that_it_drops_the_gap():
    with pytest.warns(ac.KernelWarning, match="load-ignored-field"):
        ac.launch(lambda: ac.LoadData(at("A2", "half", 512), at("A1", "half", 512), (0, 2, 1, 0, 1)), target="910a")


@pytest.mark.parametrize("params", [ac.LoadData3DParamsV1(), ac.LoadData3DParamsV2()])
def test_a_load_that_the_vendor_allows_and_the_model_lacks_breaks_no_rule(params):
    with pytest.raises(UsageError, match="not modelled"):
        ac.launch(lambda: ac.LoadData(at("B2", "int8_t", 512), at("B1", "int8_t", 512), params), target="310p")


def test_an_image_is_cropped_swapped_centred_and_mirrored():
    image, out = np.arange(2 * 8 * 3, dtype=np.uint8).reshape(2, 8, 3), np.zeros((2, 8, 4), np.int8)

    def kernel(source, result):
        ac.InitSocState()
        config = ac.AippParams[ac.int8_t]()
        config.paddingParams.paddingMode, config.swapParams.isSwapRB, config.dtcParams.dtcMeanCh0 = 3, True, 200
        config.cPaddingParams = (1, -7)
        ac.SetAippFunctions[ac.uint8_t, ac.int8_t](in_gm(source, "uint8_t"), ac.AippInputFormat.RGB888_U8, config)
        ac.LoadImageToLocal(loaded := at("A1", "int8_t", 64), (6, 2, 2, 0, 8, 0, 0, 2, 0))
        sync()
        ac.DataCopy(in_gm(result, "int8_t"), loaded, 64)

    ac.launch(kernel, image, out, core="cube")
    assert out[0, :4].tolist() == [[-128, 10, 9, -7], [-128, 7, 6, -7], [-128, 7, 6, -7], [-128, 10, 9, -7]]


@given(st.integers(1, 6), st.floats(0, 1), st.integers(1, 256), st.booleans())
def test_decompress_undoes_compress(size, density, spread, high):
    rng = np.random.default_rng(size)
    block = (rng.integers(0, spread, 512 * size) * (rng.random(512 * size) < density)).astype(np.uint8).tobytes()
    assert cube.decompress(*cube.compress(block, high_sparsity=high)) == block


def test_no_damaged_stream_gives_other_bytes_of_another_length_or_crashes():
    rng = np.random.default_rng(0)
    block = (rng.integers(0, 60, 1024) * (rng.random(1024) < 0.2)).astype(np.uint8).tobytes()
    entry, stream = cube.compress(block)
    refusals = 0
    for at_ in range(len(stream)):
        try:
            assert len(cube.decompress(entry, stream[:at_] + bytes([stream[at_] ^ 16]) + stream[at_ + 1 :])) == 1024
        except UsageError:
            refusals += 1
    assert refusals > len(stream) // 2


@pytest.mark.parametrize(("high", "digest"), [(False, "7a58880071e0eef7"), (True, "dedcc02304343f1a")])
def test_compress_writes_what_the_vendors_encoder_wrote(high, digest):
    block = np.repeat(np.arange(37) * 5, [1382, *range(36, 0, -1)]).astype(np.uint8)[np.arange(2048) * 77 % 2048]
    assert hashlib.sha256(b"".join(cube.compress(block.tobytes(), high_sparsity=high))).hexdigest().startswith(digest)


def window(**changes):
    """3 by 3 taps over a map of 6 by 6 by 16, so the unrolled matrix has 16 rows and 144 columns."""
    fields = {
        "l1H": 6,
        "l1W": 6,
        "channelSize": 16,
        "filterH": 3,
        "filterW": 3,
        "kExtension": 144,
        "mExtension": 16,
    } | changes
    return ac.LoadData3DParamsV2(**fields)


def packed(params):
    extent = params.kExtension | params.mExtension << 16 | params.kStartPt << 32 | params.mStartPt << 48
    steps = bytes([params.strideW, params.strideH, params.filterW, params.filterH, 1, 1])
    return ac.LoadData3DParamsV2Pro(params.channelSize, extConfig=extent, filterConfig=int.from_bytes(steps, "little"))


@pytest.mark.parametrize("form", [lambda it: it, packed], ids=["fields", "packed"])
@pytest.mark.parametrize(
    ("rule", "legal", "illegal"),
    [
        ("window-shape", {"filterW": 6}, {"filterW": 7}),
        ("window-shape", {"strideH": 1}, {"strideH": 0}),
        ("window-shape", {"kStartPt": 128}, {"kStartPt": 144}),
        ("window-shape", {"mStartPt": 15}, {"mStartPt": 16}),
        ("window-multiple", {"kStartPt": 16}, {"kStartPt": 8}),
        ("window-multiple", {"kExtension": 128}, {"kExtension": 136}),
        ("window-multiple", {"mStartPt": 1, "mExtension": 15}, {"mExtension": 15}),
        ("window-multiple", {"channelSize": 4}, {"channelSize": 12}),
    ],
)
def test_the_edges_of_a_3d_load(form, rule, legal, illegal):
    def kernel(changes):
        ac.InitSocState()
        ac.SetFmatrix(6, 6, (0, 0, 0, 0), ac.FmatrixMode.FMATRIX_LEFT)
        ac.LoadData(at("A2", "half", 4096), at("A1", "half", 576), form(window(**changes)))

    assert not ac.launch(lambda: kernel(legal), core="cube").warnings
    with pytest.raises(RuleError, match=rule):
        ac.launch(lambda: kernel(illegal), core="cube")


@pytest.mark.parametrize(
    ("target", "error", "text"), [("a2", RuleError, "api-on-target"), ("910a", UsageError, "not mod")]
)
def test_a_form_that_the_target_lacks_is_not_blamed_on_the_model(target, error, text):
    with pytest.raises(error, match=text):
        ac.launch(
            lambda: ac.LoadData(at("B2", "half", 256), at("B1", "half", 256), ac.LoadData3DParamsV1()), target=target
        )


@pytest.mark.parametrize(
    ("overload", "fields", "arranged"),
    [
        ("2d", {"repeatTimes": 1, "ifTranspose": True}, lambda it: it.T),
        ("v2", {"l1H": 1, "l1W": 16, "channelSize": 16, "kExtension": 16, "mExtension": 16, "strideW": 2,
                "padList": (0, 15, 0, 0)}, lambda it: np.vstack([it[::2], np.zeros((8, 16))])),
    ],
)  # fmt: skip
def test_bounds_and_gaps_move_with_their_elements(overload, fields, arranged):
    half, square = get_dtype("half"), np.arange(256, dtype=np.float16).reshape(16, 16)
    device = Device(get_target("a2"), lambda step: step(), expectations=True)
    core, unit = device.add_core("cube"), Unit(device.target, ledger=device.ledger)
    given = Values(half, square.ravel(), square.ravel() != 37)
    given = unit.bounded(given, given.data % 3 == 1, given.wide, 2 * given.wide)
    Region(core.memory("L1"), slice(0, 512)).store(given)
    operands = {"dst": Tensor("A2", "half", 0, 512), "src": Tensor("A1", "half", 0, 512)}
    instructions.execute(core, Call("LoadData", overload, operands | fields), "here")
    loaded, expected = Region(core.memory("L0A"), slice(0, 512)).load(half), arranged(square).ravel()
    assert loaded.low.tolist() == expected.tolist()
    assert loaded.high.tolist() == np.where(expected % 3 == 1, 2 * expected, expected).tolist()
    assert loaded.is_written.tolist() == (expected != 37).tolist()
