"""A 16 x 32 by 32 x 16 product of ones, on TensorTrait tensors that InitConstValue fills.

The fill counts 32-byte blocks, as a2 does. On 310p each repeat is 512 bytes, so the same call overruns its tensor.
"""

import numpy as np

from reference_model import ascendc as ac

M, K, N = 16, 32, 16
Half, Float = ac.TensorTrait[ac.half], ac.TensorTrait[float]


def kernel(c):
    c_global = ac.GlobalTensor[Float]()
    c_global.SetGlobalBuffer(c)
    pipe = ac.TPipe()
    a1, a2, b1, b2, co1 = (ac.TQue[ac.TPosition[it], 1]() for it in ("A1", "A2", "B1", "B2", "CO1"))
    for queue, size in ((a1, M * K * 2), (a2, M * K * 2), (b1, K * N * 2), (b2, K * N * 2), (co1, M * N * 4)):
        pipe.InitBuffer(queue, 1, size)

    for in_l1, in_l0, size in ((a1, a2, M * K * 2), (b1, b2, K * N * 2)):
        ones = in_l1.AllocTensor[Half]()
        ac.InitConstValue(ones, (size // 32, 1, 0, 1))
        in_l1.EnQue(ones)
        ones, loaded = in_l1.DeQue[Half](), in_l0.AllocTensor[Half]()
        ac.LoadData(loaded, ones, ac.LoadData2dParams(repeatTimes=size // 512, srcStride=1))
        in_l0.EnQue(loaded)
        in_l1.FreeTensor(ones)

    a, b, product = a2.DeQue[Half](), b2.DeQue[Half](), co1.AllocTensor[Float]()
    ac.Mmad(product, a, b, ac.MmadParams(m=M, n=N, k=K, isBias=False))
    co1.EnQue(product)
    a2.FreeTensor(a)
    b2.FreeTensor(b)

    product = co1.DeQue[Float]()
    ac.Fixpipe(c_global, product, ac.FixpipeParamsV220(nSize=N, mSize=M, srcStride=M, dstStride=N))
    co1.FreeTensor(product)


if __name__ == "__main__":
    result = np.zeros((M, N), np.float32)
    ac.launch(kernel, result, core="cube")
    print(result[0])
