"""A half Matmul of 1,024 cubed as a whole kernel, beside NumPy's float32 product.

Run: python benchmarks/matmul.py

The model's time includes every copy and check, and no claims. Both are CPU time, the least of five runs.
"""

import resource
import time
import timeit

import numpy as np

from reference_model import ascendc as ac

SIZE = 1024
HALVES, FLOATS = (ac.MatmulType[ac.TPosition.GM, ac.CubeFormat.ND, it] for it in (ac.half, float))


def kernel(a, b, c, down, across):
    rows, columns = SIZE // down, SIZE // across
    row, column = ac.GetBlockIdx() % down * rows, ac.GetBlockIdx() // down * columns
    a_global, b_global, c_global = ac.GlobalTensor[ac.half](), ac.GlobalTensor[ac.half](), ac.GlobalTensor[float]()
    for tensor, address in ((a_global, a), (b_global, b), (c_global, c)):
        tensor.SetGlobalBuffer(address)
    pipe, mm = ac.TPipe(), ac.Matmul[HALVES, HALVES, FLOATS]()
    mm.Init(ac.TCubeTiling(M=SIZE, N=SIZE, Ka=SIZE, singleCoreM=rows, singleCoreN=columns, baseM=128, baseN=256), pipe)
    mm.SetTensorA(a_global[row * SIZE])
    mm.SetTensorB(b_global[column])
    mm.IterateAll(c_global[row * SIZE + column])
    mm.End()


def seconds(run, *args, **keywords):
    return min(timeit.repeat(lambda: run(*args, **keywords), timer=time.process_time, number=1, repeat=5))


def main() -> None:
    a, b = np.random.default_rng(0).normal(size=(2, SIZE, SIZE)).astype(np.float16)
    singles = a.astype(np.float32), b.astype(np.float32)
    theirs = seconds(np.matmul, *singles)
    print(f"NumPy's float32 product: {theirs * 1e3:.0f} ms")
    for down, across in ((1, 1), (4, 4)):
        c = np.zeros((SIZE, SIZE), np.float32)
        ours = seconds(ac.launch, kernel, a, b, c, down, across, core="cube", block_dim=down * across)
        np.testing.assert_allclose(c, np.matmul(*singles), atol=1e-3)
        print(f"the model, with block_dim {down * across}: {ours * 1e3:.0f} ms; {ours / theirs:.1f} times as long")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MiB")


if __name__ == "__main__":
    main()
