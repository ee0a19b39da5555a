"""Add over tiles with queues of depth 0, whose tensors are made once and reused."""

import numpy as np

from reference_model import ascendc as ac


def kernel(x, y, z, tile=256, tiles=8):
    x_global, y_global, z_global = (ac.GlobalTensor[ac.half]() for _ in range(3))
    for tensor, address in ((x_global, x), (y_global, y), (z_global, z)):
        tensor.SetGlobalBuffer(address)
    pipe = ac.TPipe()
    x_queue, y_queue = ac.TQue[ac.TPosition.VECIN, 0](), ac.TQue[ac.TPosition.VECIN, 0]()
    z_queue = ac.TQue[ac.TPosition.VECOUT, 0]()
    for queue in (x_queue, y_queue, z_queue):
        pipe.InitBuffer(queue, 1, tile * 2)
    x_local, y_local, z_local = (ac.LocalTensor[ac.half]() for _ in range(3))

    for start in range(0, tiles * tile, tile):
        for queue, local, source in ((x_queue, x_local, x_global), (y_queue, y_local, y_global)):
            queue.AllocTensor(local)
            ac.DataCopy(local, source[start], tile)
            queue.EnQue(local)

        x_queue.DeQue(x_local)
        y_queue.DeQue(y_local)
        z_queue.AllocTensor(z_local)
        ac.Add(z_local, x_local, y_local, tile)
        z_queue.EnQue(z_local)
        x_queue.FreeTensor(x_local)
        y_queue.FreeTensor(y_local)

        z_queue.DeQue(z_local)
        ac.DataCopy(z_global[start], z_local, tile)
        z_queue.FreeTensor(z_local)


if __name__ == "__main__":
    values, result = np.arange(2048).astype(np.float16), np.zeros(2048, np.float16)
    ac.launch(kernel, values, values / 2, result)
    print(result[:8])
