"""A backend written as golden scripts usually are: one NumPy expression for each API.

    cd examples && pytest --pyargs conformance.suite --ascend-backend numpy_backend:NumpyBackend

It knows the count form and plain copies. docs/suite.md lists what the suite finds wrong with it.
"""

import numpy as np

from specs import get_dtype

FORMULAS = {
    "Abs": np.abs,
    "Exp": np.exp,
    "Ln": np.log,
    "Sqrt": np.sqrt,
    "Not": np.invert,
    "Relu": lambda x: np.maximum(x, 0),
    "Reciprocal": lambda x: 1 / x,
    "Rsqrt": lambda x: 1 / np.sqrt(x),
    "Add": np.add,
    "Sub": np.subtract,
    "Mul": np.multiply,
    "Div": np.divide,
    "Max": np.maximum,
    "Min": np.minimum,
    "Adds": np.add,
    "Muls": np.multiply,
    "ShiftLeft": np.left_shift,
    "ShiftRight": np.right_shift,
    "LeakyRelu": lambda x, slope: np.where(x >= 0, x, x * slope),
    "Cast": lambda x: x,
    "DataCopy": lambda x: x,
}
IGNORED = ("SetFlag", "WaitFlag", "PipeBarrier", "SetVectorMask")


def numpy_type(name):
    if not hasattr(np, get_dtype(name).numpy):
        raise NotImplementedError(name)
    return np.dtype(get_dtype(name).numpy)


class NumpyBackend:
    def run(self, case):
        gm = {it.name: np.frombuffer(bytearray(it.data or it.size), np.uint8) for it in case.buffers}
        ub = np.zeros(256 << 10, np.uint8)

        def view(tensor, count):
            dtype = numpy_type(tensor.dtype)
            return gm.get(tensor.base, ub)[tensor.offset :][: count * dtype.itemsize].view(dtype)

        for call in (it for core in case.cores for it in core.calls if it.api not in IGNORED):
            args = call.args
            if call.api not in FORMULAS or call.overload != "count" or not args.get("isSetMask", True):
                raise NotImplementedError(f"the {call.overload} form of {call.api}")
            operands = [view(args[it], args["count"]) for it in ("src", "src0", "src1") if it in args]
            if scalar := args.get("scalarValue"):
                operands.append(np.array([scalar.bits], np.uint64).view(numpy_type(scalar.dtype))[0])
            with np.errstate(all="ignore"):
                view(args["dst"], args["count"])[:] = FORMULAS[call.api](*operands)
        return {it.name: gm[it.name] for it in case.buffers if it.role != "in"}
