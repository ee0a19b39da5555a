"""A 256 x 256 x 256 half product on the model, beside NumPy's half matmul.

Run: python benchmarks/mmad.py

The result does not fit L0C, so the kernel makes it in four tiles. Its time includes every copy and check.
"""

import timeit

import numpy as np

from reference_model import ascendc as ac
from reference_model import cube

SIZE, TILE = 256, 128


def kernel(a, b, c):
    a_global, b_global, c_global = ac.GlobalTensor[ac.half](), ac.GlobalTensor[ac.half](), ac.GlobalTensor[float]()
    for tensor, address in ((a_global, a), (b_global, b), (c_global, c)):
        tensor.SetGlobalBuffer(address)
    left, right = (ac.LocalTensor[ac.half](it, 0, TILE * SIZE) for it in ("A2", "B2"))
    product, whole = ac.LocalTensor[float]("CO1", 0, TILE * TILE), ac.LoadData2DParams(0, TILE * SIZE // 256, 1)
    for row, column in np.ndindex(2, 2):
        ac.LoadData(left, a_global[row * TILE * SIZE], whole)
        ac.LoadData(right, b_global[column * TILE * SIZE], whole)
        ac.PipeBarrier[ac.PIPE_ALL]()
        ac.Mmad(product, left, right, (TILE, TILE, SIZE))
        ac.PipeBarrier[ac.PIPE_ALL]()
        ac.Fixpipe(c_global[(row * SIZE + column) * TILE], product, (TILE, TILE, TILE, SIZE))


def main() -> None:
    a, b = np.random.default_rng(0).normal(size=(2, SIZE, SIZE)).astype(np.float16)
    packed = cube.pack(a, "Zz"), np.concatenate([cube.pack(it, "Zn") for it in np.hsplit(b, 2)])
    c = np.zeros((SIZE, SIZE), np.float32)
    ours = min(timeit.repeat(lambda: ac.launch(kernel, *packed, c, core="cube"), number=1, repeat=9))
    theirs = min(timeit.repeat(lambda: a @ b, number=1, repeat=9))
    np.testing.assert_allclose(c, a.astype(np.float64) @ b, atol=1e-3)
    print(
        f"NumPy's half matmul: {theirs * 1e3:.1f} ms; the model: {ours * 1e3:.1f} ms; {theirs / ours:.1f} times as fast"
    )


if __name__ == "__main__":
    main()
