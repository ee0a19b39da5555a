"""Each core adds the same 256 floats into GM.

One pass has no race. A second has: FreeTensor on a VECIN queue waits for the vector pipe, not for the
copy out, so the next copy in may overwrite what is still being read.
"""

import numpy as np

from reference_model import ascendc as ac

COUNT = 256


def kernel(src, dst, passes=1):
    src_global, dst_global = ac.GlobalTensor[float](), ac.GlobalTensor[float]()
    src_global.SetGlobalBuffer(src)
    dst_global.SetGlobalBuffer(dst)
    pipe = ac.TPipe()
    queue = ac.TQue[ac.TPosition.VECIN, 1]()
    pipe.InitBuffer(queue, 1, COUNT * 4)

    for _ in range(passes):
        local = queue.AllocTensor[float]()
        ac.DataCopy(local, src_global, COUNT)
        ac.SetFlag[ac.HardEvent.MTE2_MTE3](0)
        ac.WaitFlag[ac.HardEvent.MTE2_MTE3](0)
        ac.SetAtomicAdd[float]()
        ac.DataCopy(dst_global, local, COUNT)
        ac.SetAtomicNone()
        queue.FreeTensor(local)


if __name__ == "__main__":
    result = np.zeros(COUNT, np.float32)
    ac.launch(kernel, np.ones(COUNT, np.float32), result, block_dim=3)
    print(result[:8])
