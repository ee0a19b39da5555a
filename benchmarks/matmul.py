"""A half Matmul of 1,024 cubed as a whole kernel, beside NumPy's float32 product.

Run: python benchmarks/matmul.py

The model's time includes every copy and check, and no claims. The three take turns, and each time is the least CPU time
of fifteen runs. BLAS has one thread, as the waits of its others would count as CPU time.
"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")

import resource
import time
import timeit
from functools import partial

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


def main() -> None:
    a, b = np.random.default_rng(0).normal(size=(2, SIZE, SIZE)).astype(np.float16)
    product = partial(np.matmul, a.astype(np.float32), b.astype(np.float32), out=np.zeros((SIZE, SIZE), np.float32))
    results = {side: np.zeros((SIZE, SIZE), np.float32) for side in (1, 4)}
    launches = [partial(ac.launch, kernel, a, b, c, it, it, core="cube", block_dim=it**2) for it, c in results.items()]
    turns = [[timeit.timeit(it, timer=time.process_time, number=1) for it in (product, *launches)] for _ in range(15)]
    theirs, *times = np.min(turns, axis=0)
    print(f"NumPy's float32 product: {theirs * 1e3:.1f} ms")
    for (side, c), ours in zip(results.items(), times, strict=True):
        np.testing.assert_allclose(c, product(), atol=1e-3)
        print(f"the model, with block_dim {side**2}: {ours * 1e3:.0f} ms; {ours / theirs:.1f} times as long")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MiB")


if __name__ == "__main__":
    main()
