"""The oracle on cases that no strategy need ever draw."""

from functools import partial

import gmpy2
import numpy as np
import pytest

from conformance.judges import against_oracle, against_relations
from conformance.oracles import library, machine
from conformance.oracles.elements import NAN, UNDEFINED, UNKNOWN
from reference_model.cube import compress
from reference_model.record import Buffer, Call, Case, CoreProgram, Scalar, Tensor
from specs.catalog import shipped

BARRIER = Call("PipeBarrier", "plain", {"pipe": "PIPE_ALL"})
X, Y = Tensor("x", "half"), Tensor("y", "half")


def ub(offset, dtype="half", size=None):
    return Tensor("VECCALC", dtype, offset, size)


def call(api, overload="count", **args):
    return Call(api, overload, args)


def kernel(api, x, *calls, result):
    """Brings x to the start of UB, makes the calls, and brings back as many halves from `result`."""
    x = np.asarray(x, np.float16)
    body = [call("DataCopy", dst=ub(0), src=X, count=x.size), *calls, call("DataCopy", dst=Y, src=result, count=x.size)]
    buffers = Buffer("x", "in", "half", x.nbytes, x.tobytes()), Buffer("y", "out", "half", x.nbytes)
    return Case(
        "a2", api, "count", buffers, (CoreProgram("vector", tuple(it for one in body for it in (one, BARRIER))),)
    )


def test_every_call_has_a_step():
    calls = {name for name, api in shipped().apis.items() if set(api.overloads) != {"type"}}
    of_mixed_kernels = {"REGIST_MATMUL_OBJ", "SetTensorA", "WaitIterateAll"}  # no generated case is one
    assert calls - of_mixed_kernels == set(machine.STEPS)


def test_a_setting_that_changes_between_calls():
    double = partial(call, "Adds", src=ub(0), scalarValue=Scalar("half", 0x7BFF), count=16)
    switch = partial(call, "SetSaturationFlag", "plain", mode="FLOAT")
    calls = double(dst=ub(64)), switch(enableSat=True), double(dst=ub(96)), switch(enableSat=False)
    case = kernel("Adds", [60000] * 32, *calls, result=ub(64))
    assert machine.run(case)["y"].tolist() == [0x7C00] * 16 + [0x7BFF] * 16
    assert not against_oracle(case)
    assert against_relations(case)["count_equals_mask"] == []


def test_all_of_ub_is_judged():
    x = np.resize(np.arange(2000), 94208)
    case = kernel("Abs", -x, call("Abs", dst=ub(0), src=ub(0), count=x.size), result=ub(0))
    assert machine.run(case)["y"].tolist() == x.astype(np.float16).view(np.uint16).tolist()
    assert not against_oracle(case)


def test_a_source_may_be_the_work_space():
    total = call("ReduceSum", dst=ub(0), src=ub(0), sharedTmpBuffer=ub(0, size=512), count=256)
    case = kernel("ReduceSum", [1] * 256, total, result=ub(0))
    assert machine.run(case)["y"].tolist() == [0x5C00] + [UNKNOWN] * 255
    assert not against_oracle(case)


def test_a_case_of_nothing_but_work_space_is_no_pass():
    total = call("ReduceSum", dst=ub(1024), src=ub(0), sharedTmpBuffer=ub(512, size=512), count=256)
    assert against_oracle(kernel("ReduceSum", [1] * 256, total, result=ub(512)))


def test_a_nan_is_open_and_undefined_as_another_type():
    root, flip = call("Sqrt", dst=ub(0), src=ub(0), count=32), ub(32, "int16_t")
    case = kernel("Not", [-1] * 32, root, call("Not", dst=flip, src=flip, count=16), result=ub(0))
    assert machine.run(case)["y"].tolist() == [NAN] * 16 + [UNDEFINED] * 16
    assert not against_oracle(case)


@pytest.mark.parametrize(("formula", "agrees"), [(gmpy2.sin, True), (gmpy2.tanh, False)])
def test_a_formula_with_a_tolerance_can_stand_for_an_api(monkeypatch, formula, agrees):
    monkeypatch.setitem(machine.STEPS, "Sin", partial(library.by_element, library.near(formula, rtol=1e-3)))
    sine = call("Sin", "own-space", dst=ub(256), src=ub(0), sharedTmpBuffer=ub(1024, "uint8_t", 8192), count=64)
    assert (not against_oracle(kernel("Sin", np.linspace(-1, 1, 64), sine, result=ub(256)))) == agrees


@pytest.mark.parametrize("high_sparsity", [False, True])
@pytest.mark.parametrize("zeros", [0, 0.5, 0.95])
def test_it_expands_what_the_encoder_writes(high_sparsity, zeros):
    random = np.random.default_rng(0)
    data = (random.geometric(0.05 if zeros else 0.001, 4096) * (random.random(4096) >= zeros)).astype(np.uint8)
    entry, stream = compress(data.tobytes(), high_sparsity=high_sparsity)
    assert (len(stream) < data.size) == (zeros > 0)
    index, packed, out, l1 = (Tensor(it, "int8_t") for it in ("index", "stream", "out", "A1"))
    calls = (
        call("LoadUnzipIndex", "plain", src=index, numOfIndexTabEntry=1),
        call("LoadDataUnzip", "plain", dst=l1, src=packed),
        call("DataCopyL1", dst=out, src=l1, count=data.size),
    )
    given = (Buffer(name, "in", "int8_t", len(it), it) for name, it in (("index", entry), ("stream", stream)))
    case = Case(
        "310p",
        "LoadDataUnzip",
        "plain",
        (*given, Buffer("out", "out", "int8_t", data.size)),
        (CoreProgram("cube", calls),),
    )
    assert machine.run(case)["out"].tolist() == data.tolist()


@pytest.mark.parametrize("backwards", [False, True])
def test_cores_take_their_turns_whichever_starts(backwards):
    spaces = {"gmWorkspace": Tensor("turns", "int32_t"), "ubWorkspace": ub(0, "int32_t", 256)}

    def core(number):
        write = call("SetValue", "plain", dst=Y, index=0, value=Scalar("half", number))
        return CoreProgram(
            "vector", (call("WaitPreBlock", "plain", **spaces), write, call("NotifyNextBlock", "plain", **spaces))
        )

    buffers = Buffer("turns", "in", "int32_t", 96, bytes(96)), Buffer("y", "out", "half", 2)
    case = Case("a2", "WaitPreBlock", "plain", buffers, tuple(map(core, range(3))))
    assert machine.run(case, backwards=backwards)["y"].tolist() == [2]
