"""Python launches: the bytes of an output that nothing wrote, and more blocks than cores."""

import numpy as np
import pytest

from reference_model import ascendc as ac

pytestmark = pytest.mark.filterwarnings("ignore::reference_model.ascendc.KernelWarning")


def rows(y, skipped, filled=True):
    ac.TPipe()
    row, out = ac.LocalTensor[ac.int32_t](ac.TPosition.VECOUT, 0, 8), ac.GlobalTensor[ac.int32_t]()
    out.SetGlobalBuffer(y)
    if filled:
        ac.Duplicate(row, ac.GetBlockIdx(), 8)
    ac.PipeBarrier[ac.PIPE_ALL]()
    if ac.GetBlockIdx() not in skipped:
        ac.DataCopy(out[8 * ac.GetBlockIdx()], row, 8)


@pytest.mark.parametrize(
    ("skipped", "details"),
    [
        ((), []),
        ((0, 2, 3), ["nothing wrote 96 of the 128 bytes: y[0:32], y[64:128]"]),
        (range(4), ["nothing wrote to y"]),
    ],
)
def test_the_unwritten_bytes_of_an_output_are_named(skipped, details):
    run = ac.launch(rows, ac.Output(y := np.zeros((4, 8), np.int32)), skipped, block_dim=4)
    assert [it.detail for it in run.warnings] == details
    assert y[:, 0].view(np.uint32).tolist() == [0xCDCDCDCD if at in skipped else at for at in range(4)]


def test_an_output_that_got_unwritten_data_was_still_written():
    run = ac.launch(rows, ac.Output(np.zeros(8, np.int32)), (), False)
    assert [it.rule.name for it in run.warnings] == ["uninitialised-to-gm"]


def test_more_blocks_than_cores():
    assert not ac.launch(rows, ac.Output(y := np.zeros((100, 8), np.int32)), (), block_dim=100).warnings
    assert (np.arange(100) == y.T).all()
