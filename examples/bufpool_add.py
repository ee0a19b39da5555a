"""Add in two rounds, from two pools that share their memory.

A pool's Reset is no barrier. This kernel has no race only because both rounds put input and output at
the same addresses. With `swap`, the second round's copy-in lands on what the first still copies out.
"""

import numpy as np

from reference_model import ascendc as ac

ROUND = 16384


def kernel(x, y, z, swap=False):
    x_global, y_global, z_global = (ac.GlobalTensor[ac.half]() for _ in range(3))
    for tensor, address in ((x_global, x), (y_global, y), (z_global, z)):
        tensor.SetGlobalBuffer(address)
    pipe = ac.TPipe()
    outer, first, second = (ac.TBufPool[ac.TPosition.VECCALC]() for _ in range(3))
    x_queue = ac.TQue[ac.TPosition.VECIN, 1]()
    pipe.InitBufPool(outer, 131072)
    outer.InitBuffer(x_queue, 1, 65536)
    outer.InitBufPool(first, 65536)
    outer.InitBufPool(second, 65536, first)

    for start, pool in ((0, first), (ROUND, second)):
        y_queue, z_queue = ac.TQue[ac.TPosition.VECIN, 1](), ac.TQue[ac.TPosition.VECOUT, 1]()
        for queue in (z_queue, y_queue) if swap and pool is second else (y_queue, z_queue):
            pool.InitBuffer(queue, 1, 32768)

        for queue, source in ((x_queue, x_global), (y_queue, y_global)):
            local = queue.AllocTensor[ac.half]()
            ac.DataCopy(local, source[start], ROUND)
            queue.EnQue(local)

        a, b, total = x_queue.DeQue[ac.half](), y_queue.DeQue[ac.half](), z_queue.AllocTensor[ac.half]()
        ac.Add(total, a, b, ROUND)
        z_queue.EnQue(total)
        x_queue.FreeTensor(a)
        y_queue.FreeTensor(b)

        total = z_queue.DeQue[ac.half]()
        ac.DataCopy(z_global[start], total, ROUND)
        z_queue.FreeTensor(total)
        pool.Reset()

    outer.Reset()
    pipe.Reset()


if __name__ == "__main__":
    ones, result = np.ones(2 * ROUND, np.float16), np.zeros(2 * ROUND, np.float16)
    ac.launch(kernel, ones, ones * 2, result)
    print(result[:8])
