"""Single facts about the loads into L1, L0A and L0B, with values worked out by hand."""

import hashlib

import numpy as np
import pytest
from cube_kernels import at, in_gm, sync
from hypothesis import given
from hypothesis import strategies as st

from reference_model import ascendc as ac
from reference_model import cube
from specs import UsageError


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
