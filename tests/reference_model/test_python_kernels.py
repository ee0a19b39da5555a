"""Python kernels on the model: the examples, reported mistakes, and the rules of the framework."""

import gc
import runpy
from pathlib import Path

import numpy as np
import pytest

from reference_model import RuleError
from reference_model import ascendc as ac
from reference_model.ascendc.context import current_core
from specs import UsageError

pytestmark = pytest.mark.filterwarnings("error::reference_model.ascendc.KernelWarning")

TARGETS = ["910a", "310p", "a2"]
VECIN, VECOUT, VECCALC = ac.TPosition.VECIN, ac.TPosition.VECOUT, ac.TPosition.VECCALC


def example(name):
    return runpy.run_path(str(Path(__file__).parents[2] / "examples" / f"{name}.py"))["kernel"]


def on_gm(address, dtype, size=None):
    tensor = ac.GlobalTensor[dtype]()
    tensor.SetGlobalBuffer(address, size)
    return tensor


def local(dtype, address, count):
    return ac.LocalTensor[dtype](VECCALC, address, count)


def sync(event):
    ac.SetFlag[event](0)
    ac.WaitFlag[event](0)


def refusal(kernel, *args, **options):
    with pytest.raises(RuleError) as caught:
        ac.launch(kernel, *args, **options)
    return caught.value


def halves(count, seed):
    return np.random.default_rng(seed).uniform(-9, 9, count).astype(np.float16)


def test_trait_adds():
    src, dst = np.arange(512, dtype=np.int16), np.zeros(512, np.int16)
    for target in ("310p", "a2"):
        ac.launch(example("trait_adds"), src, dst, target=target)
        assert (dst == src + 2).all()
    assert refusal(example("trait_adds"), src, dst, target="910a").rule == "type-supported"
    with pytest.warns(ac.KernelWarning, match="cores-rewrite"):
        ac.launch(example("trait_adds"), src, dst, block_dim=2)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(("name", "count"), [("inplace_add", 2048), ("bufpool_add", 32768)])
def test_adding_examples(name, count, target):
    x, y, z = halves(count, 0), halves(count, 1), np.zeros(count, np.float16)
    ac.launch(example(name), x, y, z, target=target, auto_sync=False)
    assert (z == x + y).all()


@pytest.mark.parametrize("target", TARGETS)
def test_atomic_add_does_not_clear_gm(target):
    src, dst = np.arange(256, dtype=np.float32), np.full(256, 10, np.float32)
    ac.launch(example("atomic_add"), src, dst, block_dim=3, target=target)
    assert (dst == 10 + 3 * src).all()


def test_the_race_behind_swapped_init_buffer_calls():
    x, z = halves(32768, 0), np.zeros(32768, np.float16)
    error = refusal(example("bufpool_add"), x, x, z, True)
    assert error.rule == "pipe-race"
    assert "MTE2 writes UB[98304:131072], which MTE3 reads in DataCopy at" in str(error)
    assert str(error).count("bufpool_add.py:") == 2
    assert not z.any()


def test_the_race_in_the_atomic_kernel_in_a_loop():
    error = refusal(example("atomic_add"), np.ones(256, np.float32), np.zeros(256, np.float32), 2)
    assert error.rule == "pipe-race"
    assert "it needs a MTE3_MTE2 flag" in str(error)


def test_a_count_that_is_not_whole_blocks_loses_its_tail():
    def relu(x, y, count):
        ac.InitSocState()
        tensor = local(ac.half, 0, 128)
        ac.DataCopy(tensor, on_gm(x, ac.half), count)
        sync(ac.HardEvent.MTE2_V)
        ac.Relu(tensor, tensor, count)
        sync(ac.HardEvent.V_MTE3)
        ac.DataCopy(on_gm(y, ac.half), tensor, count)

    x, y = np.ones(112, np.float16), np.zeros(112, np.float16)
    with pytest.warns(ac.KernelWarning, match="copy-rounds-down.* count is 100; allowed: multiples of 16"):
        ac.launch(relu, x, y, 100)
    assert np.flatnonzero(y == 0)[0] == 96
    ac.launch(relu, x, y, 112)
    assert y.all()


def test_256_repeats():
    def subtract(y, runs):
        ac.InitSocState()
        a, b = local(float, 0, 16384), local(float, 65536, 16384)
        ac.Duplicate(a, 5, 16384)
        ac.Duplicate(b, 3, 16384)
        for first, repeats in runs:
            ac.Sub(a[first * 64], a[first * 64], b[first * 64], 64, repeats, ac.BinaryRepeatParams())
        sync(ac.HardEvent.V_MTE3)
        ac.DataCopy(on_gm(y, float), a, 16384)

    y = np.zeros(16384, np.float32)
    assert refusal(subtract, y, [(0, 256)]).rule == "repeat-range"
    ac.launch(subtract, y, [(0, 255), (255, 1)])
    assert (y == 2).all()


def test_scratch_past_the_end_of_ub():
    def place(size):
        pipe = ac.TPipe()
        pipe.InitBuffer(ac.TBuf[VECCALC](), 190 * 1024)
        pipe.InitBuffer(ac.TBuf[VECCALC](), size)

    assert "2080 bytes are asked of UB, which has 2048 left" in str(refusal(place, 2049))
    assert not ac.launch(place, 2048).warnings
    assert not ac.launch(place, 2049, target="310p").warnings


def test_dependent_vector_calls_without_the_compilers_help():
    def accumulate(y, barrier):
        ac.InitSocState()
        total, weight, t, h = local(float, 0, 8), local(float, 32, 8), local(float, 64, 8), local(ac.half, 96, 8)
        for tensor, value in ((total, 0), (weight, 2), (h, 3)):
            ac.Duplicate(tensor, value, 8)
        ac.PipeBarrier[ac.PIPE_V]()
        ac.Cast(t, h, ac.RoundMode.CAST_NONE, 8)
        if barrier:
            ac.PipeBarrier[ac.PIPE_V]()
        ac.MulAddDst(total, t, weight, 8)
        sync(ac.HardEvent.V_MTE3)
        ac.DataCopy(on_gm(y, float), total, 8)

    assert "PipeBarrier<PIPE_V>" in str(
        refusal(accumulate, np.zeros(8, np.float32), False, target="310p", auto_sync=False)
    )
    for barrier, auto_sync in ((True, False), (False, True)):
        ac.launch(accumulate, y := np.zeros(8, np.float32), barrier, target="310p", auto_sync=auto_sync)
        assert (y == 6).all()


def test_a_buffer_that_is_never_given_back():
    rounds = []

    def loop(frees):
        pipe, queue = ac.TPipe(), ac.TQue[VECIN, 1]()
        pipe.InitBuffer(queue, 2, 32)
        for _ in range(3):
            queue.EnQue(queue.AllocTensor[ac.half]())
            tensor = queue.DeQue[ac.half]()
            rounds.append(frees)
            if frees:
                queue.FreeTensor(tensor)

    assert refusal(loop, False).rule == "no-free-block"
    ac.launch(loop, True)
    assert rounds == [False, False, True, True, True]


def test_the_size_of_a_global_tensor_that_was_given_none():
    sizes = []

    def measure(x, length):
        sizes.append(on_gm(x, ac.int32_t, length).GetSize())

    with pytest.warns(ac.KernelWarning, match="size-not-set"):
        ac.launch(measure, np.zeros(8, np.int32), None)
    ac.launch(measure, np.zeros(8, np.int32), 8)
    assert sizes == [0, 8]


def test_a_scalar_read_needs_a_flag_unless_the_compiler_adds_it():
    def read(event):
        tensor = local(float, 0, 8)
        ac.Duplicate(tensor, 64, 8)
        sync(event)
        assert tensor.GetValue(0) == 64

    assert "it needs a V_S flag" in str(refusal(read, ac.HardEvent.V_V, auto_sync=False))
    ac.launch(read, ac.HardEvent.V_V)
    ac.launch(read, ac.HardEvent.V_S, auto_sync=False)


def test_a_wait_may_come_before_its_set():
    def early(x, y):
        ac.InitSocState()
        tensor = local(ac.half, 0, 16)
        ac.WaitFlag[ac.HardEvent.MTE2_MTE3](1)
        ac.DataCopy(on_gm(y, ac.half), tensor, 16)
        ac.DataCopy(tensor, on_gm(x, ac.half), 16)
        ac.SetFlag[ac.HardEvent.MTE2_MTE3](1)

    ac.launch(early, x := halves(16, 0), y := np.zeros(16, np.float16))
    assert (x == y).all()


def test_a_deadlock_says_who_waits_for_what():
    def circle():
        ac.WaitFlag[ac.HardEvent.MTE2_V](0)
        ac.SetFlag[ac.HardEvent.V_MTE2](1)
        ac.WaitFlag[ac.HardEvent.V_MTE2](1)
        ac.SetFlag[ac.HardEvent.MTE2_V](0)

    message = str(refusal(circle))
    assert "V waits for MTE2_V flag 0 in WaitFlag at" in message
    assert "MTE2 waits for V_MTE2 flag 1 in WaitFlag at" in message
    assert "ErrorSync3" in message


@pytest.mark.parametrize(("second_start", "races"), [(16, False), (15, True)])
def test_races_are_found_to_the_byte(second_start, races):
    def interleave():
        ac.InitSocState()
        tensor = local(ac.half, 0, 128)
        ac.Duplicate(tensor, 1, [0xFFFF, 0], 1, 1, 8)
        ac.Duplicate(tensor, 2, [1 << second_start, 0], 1, 1, 8)

    if races:
        assert "UB[30:32]" in str(refusal(interleave, auto_sync=False))
    else:
        ac.launch(interleave, auto_sync=False)


def test_reading_back_from_gm_needs_its_own_flag():
    def round_trip(x, event):
        ac.InitSocState()
        tensor = local(ac.half, 0, 32)
        ac.Duplicate(tensor, 1, 16)
        sync(ac.HardEvent.V_MTE3)
        ac.DataCopy(on_gm(x, ac.half), tensor, 16)
        sync(event)
        ac.DataCopy(tensor[16], on_gm(x, ac.half), 16)

    assert refusal(round_trip, np.zeros(16, np.float16), ac.HardEvent.MTE3_V).rule == "pipe-race"
    ac.launch(round_trip, np.zeros(16, np.float16), ac.HardEvent.MTE3_MTE2)


def test_a_new_tensor_is_uninitialised_even_if_its_block_was_used():
    def stale(y):
        pipe, queue = ac.TPipe(), ac.TQue[VECOUT, 1]()
        pipe.InitBuffer(queue, 1, 32)
        for fills in (True, False):
            tensor = queue.AllocTensor[ac.half]()
            if fills:
                ac.Duplicate(tensor, 1, 16)
            queue.EnQue(tensor)
            ac.DataCopy(on_gm(y, ac.half), queue.DeQue[ac.half](), 16)
            queue.FreeTensor(tensor)

    with pytest.warns(ac.KernelWarning, match="uninitialised-to-gm"):
        ac.launch(stale, np.zeros(16, np.float16))


def test_an_atomic_mode_left_on():
    with pytest.warns(ac.KernelWarning, match="atomic-left-on"):
        ac.launch(lambda: ac.SetAtomicAdd[float]())
    ac.launch(lambda: (ac.SetAtomicAdd[float](), ac.DisableDmaAtomic()))
    assert refusal(lambda: ac.SetAtomicMax[float](), target="310p").rule == "api-on-target"


def test_layout_and_queries():
    def inspect():
        pipe, first, second = ac.TPipe(), ac.TQue[VECIN, 2](), ac.TQue[VECOUT, 1]()
        pool, twin = ac.TBufPool[VECCALC](), ac.TBufPool[VECCALC]()
        pipe.InitBuffer(first, 2, 33)
        pipe.InitBufPool(pool, 1000)
        pipe.InitBufPool(twin, 32, pool)
        twin.InitBuffer(second, 1, 1024)
        a, b, c = first.AllocTensor[ac.half](), first.AllocTensor[ac.half](), second.AllocTensor[float]()
        assert [current_core().tensors[it.record().base].address for it in (a, b, c)] == [0, 64, 128]
        assert (a.GetSize(), a[8].GetSize(), c.ReinterpretCast[ac.half]().GetSize()) == (32, 24, 512)
        first.EnQue(b)
        assert (first.HasTensorInQue(), first.GetTensorCountInQue(), first.VacantInQue()) == (True, 1, True)
        assert not first.HasIdleBuffer()
        assert pipe.FetchEventID(ac.HardEvent.MTE2_V) == pipe.AllocEventID[ac.HardEvent.MTE2_V]() == 1
        for queue, tensor in ((first, first.DeQue[ac.half]()), (first, a), (second, c)):
            queue.FreeTensor(tensor)

    ac.launch(inspect)


@pytest.mark.parametrize("frees_events", [False, True])
def test_switching_pools_in_a_loop_uses_up_the_event_ids(frees_events):
    def loop():
        pipe, outer, pool = ac.TPipe(), ac.TBufPool[VECCALC](), ac.TBufPool[VECCALC]()
        pipe.InitBufPool(outer, 32)
        for _ in range(9):
            pipe.InitBufPool(pool, 32, outer)
            pool.InitBuffer(queue := ac.TQue[VECIN, 1](), 1, 32)
            queue.FreeTensor(queue.AllocTensor[ac.half]())
            if frees_events:
                queue.FreeAllEvent()
            pool.Reset()

    if frees_events:
        ac.launch(loop)
    else:
        assert refusal(loop).rule == "event-ids-exhausted"


def test_traits():
    def tensors():
        return local(ac.TensorTrait[ac.int16_t], 0, 16), local(ac.int16_t, 32, 16)

    assert refusal(lambda: tensors()[0].assign(tensors()[1])).rule == "trait-mixed"
    assert refusal(lambda: ac.Not(*tensors(), 16)).rule == "trait-mixed"
    assert refusal(lambda: tensors()[0].SetShapeInfo(ac.ShapeInfo(1, [16]))).rule == "trait-api"
    assert refusal(lambda: ac.LocalTensor[ac.TensorTrait["double"]]()).rule == "trait-type"
    with pytest.warns(ac.KernelWarning, match="only the older list has Not"):
        ac.launch(lambda: ac.Not(tensors()[0], tensors()[0], 16))


@pytest.mark.parametrize("by_shape", [False, True])
def test_the_manuals_slice(by_shape):
    def cut(x, y, dtype):
        ac.InitSocState()
        source, tensor = on_gm(x, dtype), local(dtype, 0, 96)
        if by_shape and dtype is float:
            source.SetShapeInfo(ac.ShapeInfo(2, [87, 3]))
            tensor.SetShapeInfo(ac.ShapeInfo(2, [48, 2]))
        wide = [ac.SliceInfo(16, 70, 7, 3, 87 * (not by_shape)), (0, 2, 1, 1, 3)]
        ac.DataCopy(tensor, source, [(0, 47, 0, 3, 48), (0, 1, 0, 1, 2)], wide, 2)
        sync(ac.HardEvent.MTE2_MTE3)
        ac.DataCopy(on_gm(y, dtype), tensor, 96)

    x, y = np.arange(3 * 87, dtype=np.float32).reshape(3, 87), np.zeros((2, 48), np.float32)
    ac.launch(cut, x, y, float)
    assert (y == x[::2, [*range(16, 40), *range(47, 71)]]).all()
    assert refusal(cut, x, y, ac.TensorTrait[float]).rule == "trait-api"
    assert refusal(cut, x, y, float, target="910a").rule == "api-on-target"


def test_an_error_gives_the_users_file_and_line():
    def misaligned():
        ac.Abs(local(ac.half, 0, 16), local(ac.half, 34, 16), 16)

    assert str(refusal(misaligned)).startswith(
        f"{__file__}:{misaligned.__code__.co_firstlineno + 1}: error: [operand-alignment]"
    )


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        (lambda: ac.Add(local(ac.half, 0, 16), 16), "no overload of Add"),
        (lambda: ac.Abs(ac.LocalTensor[ac.half](), local(ac.half, 0, 16), 16), "given no memory"),
        (lambda: ac.Duplicate(local(ac.half, 0, 16), 1e9, 16), "outside half"),
        (lambda: ac.Duplicate[float](local(ac.half, 0, 16), 1, 16), "T is float"),
        (lambda: ac.SetFlag(0), r"\[event\]\(eventID\)"),
        (lambda: ac.TQue[VECIN, 1]().AllocTensor(), r"AllocTensor\[half\]"),
        (lambda: ac.TPipe().InitBuffer(ac.TQue[VECIN, 1](), 32), "num and len"),
        (lambda: ac.LocalTensor[int](), "no element type"),
    ],
)
def test_what_would_not_compile_is_refused_at_its_line(kernel, message):
    with pytest.raises(UsageError, match=rf"test_python_kernels.py:\d+: .*{message}"):
        ac.launch(kernel)


def test_misuse_of_launch():
    with pytest.raises(UsageError, match="outside a kernel"):
        ac.TPipe()
    with pytest.raises(UsageError, match="allowed: 1 to 65535"):
        ac.launch(lambda: None, target="310p", block_dim=65536)
    with pytest.raises(AttributeError, match="unmodelled name 'RpSort16'"):
        ac.RpSort16  # noqa: B018


def test_the_checker_keeps_no_more_for_a_longer_loop():
    def remembered(tiles):
        def loop(x):
            pipe, queue = ac.TPipe(), ac.TQue[VECIN, 1]()
            pipe.InitBuffer(queue, 2, 64)
            for _ in range(tiles):
                tensor = queue.AllocTensor[ac.half]()
                ac.DataCopy(tensor, on_gm(x, ac.half), 32)
                queue.EnQue(tensor)
                ac.Abs(queue.DeQue[ac.half](), tensor, 32)
                queue.FreeTensor(tensor)
            gc.collect()
            sizes.append((current_core().device.history.size(), len(current_core().tensors)))

        sizes = []
        ac.launch(loop, np.ones(32, np.float16))
        return sizes

    assert remembered(300) == remembered(10)
