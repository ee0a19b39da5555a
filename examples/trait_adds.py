"""Adds on TensorTrait tensors, in the masked form: dst = src + 2 for 512 int16 values."""

import numpy as np

from reference_model import ascendc as ac

COUNT = 512
Element = ac.TensorTrait[ac.int16_t]


def kernel(src, dst):
    src_global, dst_global = ac.GlobalTensor[Element](), ac.GlobalTensor[Element]()
    src_global.SetGlobalBuffer(src)
    dst_global.SetGlobalBuffer(dst)
    pipe = ac.TPipe()
    incoming, outgoing = ac.TQue[ac.TPosition.VECIN, 1](), ac.TQue[ac.TPosition.VECOUT, 1]()
    pipe.InitBuffer(incoming, 1, COUNT * 2)
    pipe.InitBuffer(outgoing, 1, COUNT * 2)

    x = incoming.AllocTensor[Element]()
    ac.DataCopy(x, src_global, COUNT)
    incoming.EnQue(x)

    x, y = incoming.DeQue[Element](), outgoing.AllocTensor[Element]()
    ac.Adds(y, x, 2, 128, COUNT // 128, (1, 1, 8, 8))
    outgoing.EnQue(y)
    incoming.FreeTensor(x)

    y = outgoing.DeQue[Element]()
    ac.DataCopy(dst_global, y, COUNT)
    outgoing.FreeTensor(y)


if __name__ == "__main__":
    result = np.zeros(COUNT, np.int16)
    ac.launch(kernel, np.arange(COUNT, dtype=np.int16), result)
    print(result[:8])
