import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from reference_model import Case, run_case
from reference_model import ascendc as A
from reference_model.numerics import formats
from reference_model.record import Buffer, Call, CoreProgram, Tensor
from specs import get_dtype

COMMAND = str(Path(sys.executable).with_name("ascheck"))
BARRIER = Call("PipeBarrier", "plain", {"pipe": "PIPE_ALL"})


@dataclass
class Result:
    status: int
    out: str
    err: str


def spawn(*args, env=None, **options):
    done = subprocess.run(
        [str(arg) for arg in args],
        env=os.environ | (env or {}),
        capture_output=True,
        text=True,
        timeout=300,
        **options,
    )
    return Result(done.returncode, done.stdout, done.stderr)


def array(values, dtype):
    return np.array(values).astype(formats.numpy_type(get_dtype(dtype)))


def bits(values):
    return formats.to_bits(values, formats.dtype_of(values)).tolist()


def ub(offset, dtype="int16_t", size=None):
    return Tensor("VECCALC", dtype, offset, size)


def call(api, overload="plain", **args):
    return Call(api, overload, args)


def ub_case(contents, *calls, target="a2", judged_as=None):
    """A kernel that loads `contents` at UB[0], makes the calls, and copies the same bytes out."""
    dtype, size = formats.dtype_of(contents).name, contents.nbytes
    buffers = (
        Buffer("x", "in", dtype, size, contents.tobytes()),
        Buffer("y", "out", judged_as or dtype, size),
    )
    load, store = (
        Call("DataCopy", "count", {"dst": to, "src": origin, "count": size}, staging=True)
        for to, origin in ((ub(0, "int8_t"), Tensor("x", "int8_t")), (Tensor("y", "int8_t"), ub(0, "int8_t")))
    )
    return Case(target, "", "", buffers, (CoreProgram("vector", (load, BARRIER, *calls, BARRIER, store)),))


def logarithms_in_two_bursts(value, gap):
    """Ln of 32 halves, copied out in two bursts of three elements that lie `gap` bytes apart."""
    x, sizes = np.full(32, value, np.float16), {"blockCount": 2, "blockLen": 6, "srcStride": 0, "dstStride": gap}
    calls = (
        call("DataCopy", "count", dst=ub(0, "half"), src=Tensor("y", "half"), count=32),
        BARRIER,
        call("Ln", "count", dst=ub(0, "half"), src=ub(0, "half"), count=32),
        BARRIER,
        call("DataCopyPad", "pad-out", dst=Tensor("y", "half"), src=ub(0, "half"), **sizes),
    )
    return Case("a2", "", "", (Buffer("y", "inout", "half", 64, x.tobytes()),), (CoreProgram("vector", calls),))


def ub_after(contents, *calls, **options):
    return run_case(ub_case(contents, *calls, **options), expectations=True).expected["y"]


def on_model(body, x, size=None, **options):
    """`body(ub, gm)` runs with x in GM and at the start of UB. Gives UB afterwards."""
    dtype = {"float32": "float", "float16": "half"}.get(x.dtype.name, f"{x.dtype.name}_t")

    def kernel(address, result):
        gm, out, local = A.GlobalTensor[dtype](), A.GlobalTensor[dtype](), A.LocalTensor[dtype]("VECIN", 0, 2048)
        A.InitSocState()
        gm.SetGlobalBuffer(address)
        out.SetGlobalBuffer(result)
        A.DataCopy(local, gm, x.size)
        A.PipeBarrier[A.PIPE_ALL]()
        body(local, gm)
        A.PipeBarrier[A.PIPE_ALL]()
        A.DataCopy(out, local, y.size)

    A.launch(kernel, x, y := np.zeros(size or x.size, x.dtype), **options)
    return y
