"""Pieces of cube kernels for the tests. Every step ends in a full barrier."""

import ml_dtypes
import numpy as np

from reference_model import ascendc as ac
from reference_model import cube
from specs import get_dtype


def numpy_type(name):
    return np.dtype(getattr(ml_dtypes, get_dtype(name).numpy, get_dtype(name).numpy))


def up(size, step):
    return -(-size // step) * step


def c0(dtype):
    return get_dtype(dtype).elements_in(32)


def small(rng, shape, dtype):
    """Whole numbers whose products and sums never round."""
    bits, kind = get_dtype(dtype).bits, get_dtype(dtype).kind
    lowest, stop = (-3, 4) if kind == "float" else (0, 256) if kind == "unsigned" else (-(1 << bits - 1), 1 << bits - 1)
    return rng.integers(lowest, stop, shape).astype(np.float32).astype(numpy_type(dtype))


def sync():
    ac.PipeBarrier[ac.PIPE_ALL]()


def in_gm(address, dtype):
    tensor = ac.GlobalTensor[dtype]()
    tensor.SetGlobalBuffer(address)
    return tensor


def at(position, dtype, count, address=0):
    return ac.LocalTensor[dtype](position, address, count)


def to_l1(address, dtype, count, where=0):
    size = get_dtype(dtype).size_of(count)
    ac.DataCopy(at("A1", "int8_t", size, where), in_gm(address, "int8_t"), size)
    sync()
    return at("A1", dtype, count, where)


def to_l0(position, address, dtype, count):
    origin, to = to_l1(address, dtype, count), at(position, dtype, count)
    ac.LoadData(to, origin, ac.LoadData2DParams(0, count // (16 * c0(dtype)), 1))
    sync()
    return to


def deliver(target, address, product, dtype, m, n):
    """Row-major on a2, and Nz on the others."""
    sync()
    if target == "a2":
        ac.Fixpipe(in_gm(address, dtype), product, ac.FixpipeParamsV220(n, m, up(m, 16), n))
        return
    count = up(m, 16) * up(n, 16)
    ub = at("CO2", dtype, count)
    ac.DataCopy(ub, product, (1, count // 256, 0, 0), ac.DataCopyEnhancedParams(ac.BlockMode.BLOCK_MODE_MATRIX))
    sync()
    ac.DataCopy(in_gm(address, dtype), ub, count)


def result_of(body, target, dtype, m, n, *arrays):
    """Runs `body(*addresses)`, which gives a tensor in L0C, and returns that as a matrix."""
    out = np.zeros(m * n if target == "a2" else up(m, 16) * up(n, 16), numpy_type(dtype))

    def kernel(result, *addresses):
        ac.TPipe()
        deliver(target, result, body(*addresses), dtype, m, n)

    ac.launch(kernel, out, *arrays, target=target, core="cube")
    return out.reshape(m, n) if target == "a2" else cube.unpack(out, "Nz", (m, n), width=16)


def multiply(a, b, dtype, m, n, k, **fields):
    product = at("CO1", dtype, up(m, 16) * up(n, 16))
    ac.Mmad(product, a, b, ac.MmadParams(m, n, k, **fields))
    return product
