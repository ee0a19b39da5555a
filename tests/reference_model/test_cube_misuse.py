"""Kernels that misuse the cube unit as some of the vendor's samples do, each beside its correct form."""

import numpy as np
import pytest
from cube_kernels import at, in_gm, sync

from reference_model import RuleError
from reference_model import ascendc as ac


def scales_then_copy(gm, wrong):
    ac.DataCopy(table := at("C2PIPE2GM", "uint64_t", 16), at("C1", "uint64_t", 16), 16)
    ac.SetFixPipeConfig(table)
    if not wrong:
        ac.PipeBarrier[ac.PIPE_FIX]()
    ac.DataCopy(at("A1", "half", 256, 512), at("CO1", "int32_t", 256), (16, 16, 16, 16, ac.QuantMode_t.VDEQF16))


def two_small_products(gm, wrong):
    for fresh in (True, False):
        ac.Mmad(at("CO1", float, 1536), at("A2", "half", 512), at("B2", "half", 768), (30, 40, 16, 0, False, fresh))
        if not wrong:
            ac.PipeBarrier[ac.PIPE_M]()


def one_load_twice(gm, wrong):
    for _ in range(2):
        ac.LoadData(at("A2", "half", 256), at("A1", "half", 256), (0, 1))
        if not wrong:
            sync()


def half_a_fractal_of_floats(gm, wrong):
    ac.InitSocState()
    params = ac.LoadData3DParamsV2(l1H=1, l1W=16, channelSize=24, kExtension=24, mExtension=16)
    ac.LoadData(at("B2", float, 16 * (24 if wrong else 32)), at("B1", float, 16 * 24), params)


def n_rounded_up(gm, wrong):
    ac.Mmad(
        at("CO1", "int32_t", 16 * 48), at("A2", "int8_t", 512), at("B2", "int8_t", 2048), (16, 64 if wrong else 40, 32)
    )


def whole_groups_of_rows(gm, wrong):
    ac.DataCopy(at("A1", float, 256), in_gm(gm, float), ac.Nd2NzParams(2, 16 if wrong else 10, 8, 80, 8, 16, 1, 128))


@pytest.mark.parametrize(
    ("kernel", "rule"),
    [
        *((it, "pipe-race") for it in (scales_then_copy, two_small_products, one_load_twice)),
        *((it, "tensor-extent") for it in (half_a_fractal_of_floats, n_rounded_up, whole_groups_of_rows)),
    ],
)
def test_the_sample_is_wrong(kernel, rule):
    gm = np.zeros(160, np.float32)
    assert not ac.launch(kernel, gm, False, core="cube").warnings
    with pytest.raises(RuleError, match=rule):
        ac.launch(kernel, gm, True, core="cube")


def test_unit_flags_are_cleared_through_a_float_tensor_in_l0c():
    assert not ac.launch(lambda: ac.SetFixPipeConfig(at("CO1", float, 256), True), core="cube").warnings
    with pytest.raises(RuleError, match="type-supported"):
        ac.launch(lambda: ac.SetFixPipeConfig(at("C2PIPE2GM", float, 32)), core="cube")
