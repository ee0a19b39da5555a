"""Kernels reduced from public reports of faults on devices, each beside its correct twin."""

import warnings

import numpy as np
import pytest
from cube_kernels import at, in_gm, multiply, result_of, sync, to_l0

from reference_model import RuleError, assuming, cube
from reference_model import ascendc as ac


def findings(kernel, *args, **options):
    """The error that ends the run, or else its warnings."""
    with warnings.catch_warnings(action="ignore", category=ac.KernelWarning):
        try:
            return ac.launch(kernel, *args, **options).warnings
        except RuleError as error:
            return [error.finding]


def rules(kernel, *args, **options):
    return [it.rule.name for it in findings(kernel, *args, **options)]


def flag(event, number=0):
    ac.SetFlag[event](number)
    ac.WaitFlag[event](number)


def flush(tensor):
    ac.DataCacheCleanAndInvalid["int32_t", ac.CacheLine.SINGLE_CACHE_LINE](tensor)


def filled(count):
    ac.Duplicate(tile := at("VECCALC", "int32_t", count), -1, count)
    sync()
    return tile


def ints():
    return np.zeros(64, np.int32)


@pytest.mark.parametrize("target", ["310p", "a2"])
@pytest.mark.parametrize(
    ("steps", "wanted"),
    [
        ("read copy wait store", ["cache-stale-store"]),  # github.com/hw-native-sys/pypto/issues/2005
        ("read copy wait store flush", ["cache-stale-store"]),
        ("copy read wait store", ["cache-stale-store"]),
        ("read copy wait flush store", []),
        ("copy wait read store", []),
        ("copy store", ["cache-line-shared"]),
        ("copy flag store", []),
        ("copy store-next-line", []),
        ("store copy", ["cache-not-flushed"]),
        ("store flush copy", []),
    ],
)
def test_a_store_and_a_copy_in_different_halves_of_a_line(steps, wanted, target):
    def kernel(address):
        ac.TPipe()
        gm, tile = in_gm(address, "int32_t"), filled(8)
        actions = {
            "read": lambda: gm.GetValue(15),
            "copy": lambda: ac.DataCopy(gm, tile, 8),
            "wait": sync,
            "flag": lambda: flag("MTE3_S"),
            "flush": lambda: flush(gm),
            "store": lambda: gm.SetValue(8, 1),
            "store-next-line": lambda: gm.SetValue(16, 1),
        }
        for step in steps.split():
            actions[step]()

    assert rules(kernel, ints(), target=target) == wanted


@pytest.mark.parametrize("writer", ["copy", "store", "uncached"])
def test_a_store_into_a_line_that_another_core_has_rewritten(writer):
    def kernel(address, drops_line):
        ac.TPipe()
        gm, first = in_gm(address, "int32_t"), ac.GetBlockIdx() == 0
        if first:
            gm.GetValue(15)
        ac.SyncAll()
        if not first and writer == "copy":
            ac.DataCopy(gm, filled(8), 8)
        elif not first and writer == "store":
            gm.SetValue(0, 1)
            flush(gm)
        elif not first:
            ac.WriteGmByPassDCache(gm, 1)
        ac.SyncAll()
        if first and drops_line:
            flush(gm)
        if first:
            gm.SetValue(8, 1)

    assert rules(kernel, ints(), False, block_dim=2) == ["cache-stale-store"]
    assert rules(kernel, ints(), True, block_dim=2) == []


@pytest.mark.parametrize(("mode", "rows", "left"), [(3, 32, 0), (0, 32, 4), (2, 32, 4), (3, 16, 2)])
def test_unit_flags_must_be_clear_at_the_end(mode, rows, left):
    """From github.com/hw-native-sys/pypto/pull/2396."""

    def kernel(address):
        ac.InitSocState()
        a, b = at("A2", "half", 512), at("B2", "half", 256)
        ac.Fill(a, (1, 2, 0, 1))
        ac.Fill(b, (1, 1, 0, 1))
        sync()
        product = multiply(a, b, "float", 32, 16, 16, unitFlag=3)
        flag("M_FIX")
        ac.Fixpipe(in_gm(address, float), product, ac.FixpipeParamsV220(16, rows, 32, 16, unitFlag=mode))

    found = findings(kernel, np.zeros(512, np.float32), core="cube")
    assert [(it.rule.name, f" {left} unit flags" in it.detail) for it in found] == [("unit-flag-left-set", True)][:left]


@pytest.mark.parametrize(
    ("target", "start", "unset"),
    [
        ("a2", [], ["mask", "atomic mode"]),
        ("a2", ["ResetMask", "SetAtomicNone"], ["mask mode"]),
        ("a2", ["ResetMask", "SetMaskNorm"], ["atomic mode"]),
        ("a2", ["InitSocState"], []),
        ("a2", ["TPipe"], []),
        ("310p", ["TPipe"], ["mask"]),
        ("310p", ["InitSocState", "ResetMask"], []),
    ],
)
def test_registers_are_as_the_kernel_before_left_them(target, start, unset):
    def kernel(address):
        for name in start:
            getattr(ac, name)()
        ac.Duplicate["int32_t", False](tile := at("VECCALC", "int32_t", 64), 2, 0, 1, 1, 8)
        sync()
        ac.DataCopy(in_gm(address, "int32_t"), tile, 64)

    details = [it.detail for it in findings(kernel, ints(), target=target)]
    assert details == [f"this call uses the {it} as the kernel before left it" for it in unset]


@pytest.mark.parametrize(("target", "lanes"), [("310p", [8, 16]), ("a2", [64, 64])])
def test_passing_the_turn_on_changes_the_mask(target, lanes):
    def kernel(address, workspace):
        ac.TPipe()
        spaces, tile = (in_gm(workspace, "int32_t"), at("VECCALC", "int32_t", 24, 256)), filled(64)
        ac.InitDetermineComputeWorkspace(*spaces)
        ac.WaitPreBlock(*spaces)
        ac.SetVectorMask["int32_t"](1)
        ac.NotifyNextBlock(*spaces)
        ac.Duplicate["int32_t", False](tile, 1, 0, 1, 1, 8)
        sync()
        ac.DataCopy(in_gm(address, "int32_t")[64 * ac.GetBlockIdx()], tile, 64)

    assert rules(kernel, out := np.zeros((2, 64), np.int32), ints(), target=target, block_dim=2) == []
    assert (out == 1).sum(axis=1).tolist() == lanes


@pytest.mark.parametrize(
    ("target", "core", "lacking", "present"),
    [
        ("310p", "cube", ["M_S", "M_FIX"], ["M_V", "V_S"]),
        ("a2", "cube", ["M_S", "FIX_S", "MTE2_S", "M_V"], ["M_FIX", "MTE3_MTE1"]),
        ("a2", "vector", ["M_V", "MTE1_MTE2"], ["MTE2_S", "MTE3_MTE2"]),
    ],
)
def test_a_flag_needs_a_path(target, core, lacking, present):
    for event in lacking + present:
        assert rules(flag, event, target=target, core=core) == ["flag-path"] * (event in lacking), event


def test_a_tpipe_primes_three_flags_on_a_cube_core():
    def kernel(then):
        then(ac.TPipe())

    def allocates(pipe):
        assert pipe.AllocEventID["M_MTE1"]() == 3

    assert rules(kernel, lambda _: flag("M_MTE1", 2), core="cube") == ["flag-set-twice"]
    assert rules(kernel, lambda _: ac.WaitFlag["M_MTE1"](0), core="cube") == ["deadlock"]
    assert rules(kernel, lambda _: flag("M_MTE1", 3), core="cube") == []
    assert rules(kernel, lambda pipe: (pipe.Destroy(), flag("M_MTE1")), core="cube") == []
    assert rules(kernel, lambda _: flag("M_MTE1"), core="cube", target="310p") == []
    assert rules(kernel, allocates, core="cube") == []


def test_an_exported_kernel_keeps_its_own_use_of_those_flags(ascheck, tmp_path):
    (tmp_path / "k.cpp").write_text("""#include "kernel_operator.h"
        using namespace AscendC;
        __global__ void k(GM_ADDR y) {
            InitSocState(); SetFlag<HardEvent::M_MTE1>(0); WaitFlag<HardEvent::M_MTE1>(0);
        }""")
    ints().tofile("y.bin")
    assert ascheck("run", "k.cpp", "--core", "cube", "inout:y.bin", "--save", "g.h5").status == 0
    assert ascheck("export", "g.h5", "-o", "out").status == 0
    (text,) = (text for it in (tmp_path / "out").rglob("*.cpp") if "M_MTE1" in (text := it.read_text()))
    assert text.index("pipe.Destroy()") < text.index("M_MTE1")


def test_both_readings_of_the_padding_of_k():
    def total():
        def body(x, y):
            return multiply(to_l0("A2", x, "int8_t", 512), to_l0("B2", y, "int8_t", 512), "int32_t", 16, 16, 20)

        ones = cube.pack(np.ones((16, 32), np.int8), "Zz")
        return np.unique(result_of(body, "a2", "int32_t", 16, 16, ones, ones.copy())).tolist()

    assert total() == [20]
    with assuming({"k-padding-ignored": "summed"}):
        assert total() == [32]


@pytest.mark.parametrize(
    ("overwrite", "wanted"),
    [
        (lambda tile, read: ac.Muls(tile, tile, read, 8), []),
        (lambda tile, read: ac.Muls(tile, tile, read + 1, 8), ["scalar-read-unordered"]),
        (lambda tile, read: (flag("S_V"), ac.Muls(tile, tile, read + 1, 8)), []),
        (lambda tile, read: ac.Add(tile, tile, tile, 8), ["pipe-race"]),
    ],
)
def test_a_call_that_takes_a_value_comes_after_its_read(overwrite, wanted):
    def kernel():
        ac.TPipe()
        tile = filled(8)
        overwrite(tile, tile.GetValue(0))

    assert rules(kernel, auto_sync=False) == wanted


def test_an_unwritten_scalar_is_named_at_its_line():
    def kernel(address, through_gm, index):
        ac.TPipe()
        filled(4)
        tensor = at("VECCALC", "int32_t", 8)
        if through_gm:
            ac.DataCopy(gm := in_gm(address, "int32_t"), tensor, 8)
            sync()
            tensor = gm
        tensor.GetValue(index)

    def named(*args):
        return [it.origin.where for it in findings(kernel, ints(), *args) if it.rule.name == "uninitialised-scalar"]

    for through_gm in (False, True):
        assert named(through_gm, 3) == []
        assert named(through_gm, 4) == [f"{__file__}:{kernel.__code__.co_firstlineno + 8}"]
