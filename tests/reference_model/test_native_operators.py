"""Operators as people write them: tiling data, keys, types and templated entries."""

import json
import os
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import COMMAND, spawn

from reference_model.native import Tiling, run_kernel

ROOT = Path(__file__).parents[2]
HEAD = '#include "kernel_operator.h"\n#include "kernel_tiling/kernel_tiling.h"\nusing namespace AscendC;\n'
OWN_STRUCT = """
namespace mine {
constexpr int kSides = 2;
enum class Mode : uint8_t { kA, kB };
struct Base { int8_t small; };
struct Tile { uint16_t size[kSides]; half scale; };
class Data : public Base { public: uint64_t total; Tile tiles[2]; float grid[2][2]; bool on; Mode mode; };
}
extern "C" __global__ __aicore__ void div(GM_ADDR out, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(mine::Data);
    GET_TILING_DATA(t, tiling)
    double seen[] = {t.small, t.total >> 60, t.tiles[1].size[1], t.tiles[1].scale, t.grid[1][0], t.on, int(t.mode)};
    memcpy(out, seen, sizeof seen);
}
"""
VALUES = {"small": -3, "total": 2**64 - 1, "tiles": [{}, {"size": [4, 5], "scale": 0.5}], "grid": [[0, 0], [2.5, 0]]}
SEEN = [-3, 15, 5, 0.5, 2.5, 1, 1]


@pytest.fixture
def run(ascheck):
    def run(source, *options):
        Path("op_kernel").mkdir(exist_ok=True)
        Path("op_kernel/k.cpp").write_text(HEAD + source)
        return ascheck("run", "op_kernel/k.cpp", "out:y.bin:56", *options)

    return run


def test_values_by_name_reach_nested_fields_and_arrays(run):
    fields = [
        "small=-3",
        f"total={2**64 - 1:#x}",
        "tiles[1].size=4,5",
        "tiles[1].scale=.5",
        "grid[2]=2.5",
        "on=true",
        "mode=1",
    ]
    result = run(OWN_STRUCT, "tiling", *(f"--tiling={it}" for it in fields))
    assert (result.status, np.fromfile("y.bin").tolist()) == (0, SEEN)
    assert "given no value, and are 0: tiles[0].size[2], tiles[0].scale, 3 of grid[2][2]" in result.err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_json_file_as_people_save_it(run, encoding):
    text = json.dumps(VALUES | {"small": " -3 ", "on": True, "mode": 0}, indent=1).replace("\n", "\r\n")
    Path("t.json").write_bytes(text.replace("4,", "4.0,").encode(encoding))
    assert run(OWN_STRUCT, "tiling", "--tiling", "t.json", "--tiling", "mode=1").status == 0
    assert np.fromfile("y.bin").tolist() == SEEN


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("totl=1", "no tiling field 'totl'.*there are: small, total, tiles"),
        ("small=128", "int8_t holds whole numbers from -128 to 127"),
        ("total=-1", "from 0 to 18446744073709551615"),
        ("total=1.5", "whole numbers"),
        ("on=2", "from 0 to 1"),
        ("tiles[0].scale=65520", "too large for half"),
        ("tiles[0].size=1,2,3", r"does not fit: the struct has uint16_t tiles\[0\].size\[2\]"),
        ("small=1,2", "does not fit"),
        ("small=", "is no number"),
        ("small", "FIELD=VALUE, or a JSON file"),
        ("absent.json", "cannot read absent.json"),
        ("twice.json", "gives on twice"),
        ("comma.json", "not JSON.*line 1"),
    ],
)
def test_bad_values_are_refused_and_write_nothing(run, given, message):
    Path("twice.json").write_text('{"on": 1, "on": 0}')
    Path("comma.json").write_text('{"on": 1,}')
    result = run(OWN_STRUCT, "tiling", "--tiling", given)
    assert (result.status, Path("y.bin").exists()) == (2, False)
    assert re.search(message, result.err), result.err


def test_the_struct_comes_from_the_hosts_list_and_the_key_chooses(run):
    Path("op_host").mkdir()
    Path("op_host/k_tiling.h").write_text("""
#include "register/tilingdata_base.h"
namespace optiling {
constexpr uint32_t RANK = 2;
#define SIDES (RANK + 1)
BEGIN_TILING_DATA_DEF(Inner) TILING_DATA_FIELD_DEF(int16_t, depth); END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(InnerOp, Inner)
BEGIN_TILING_DATA_DEF(Whole)
  // TILING_DATA_FIELD_DEF(uint32_t, gone);
  TILING_DATA_FIELD_DEF_ARR(int64_t, SIDES, shape);
  TILING_DATA_FIELD_DEF_STRUCT(Inner, inner);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(K, Whole)
}""")
    source = """extern "C" __global__ __aicore__ void k(GM_ADDR out, GM_ADDR workspace, GM_ADDR tiling) {
        if (TILING_KEY_IS(1)) {
            GET_TILING_DATA(t, tiling);
            *(DTYPE_Y*)out = t.shape[2] + t.inner.depth + (ORIG_DTYPE_Y == DT_INT32);
            *(DTYPE_Y*)out += (GetUserWorkspace(workspace) - workspace);
        } else if (TILING_KEY_IS(2)) {
            GET_TILING_DATA_WITH_STRUCT(Inner, t, tiling);
            *(DTYPE_Y*)out = t.depth;
        }
}"""
    whole = [
        "tiling",
        "--tiling",
        "shape=[0, 0, 100]",
        "--tiling",
        "inner.depth=20",
        "-DDTYPE_Y=int32",
        "--tiling-key",
        1,
    ]
    for workspace, offset in ((64, 0), (17 << 20, 16 << 20)):
        assert run(source, f"scratch:{workspace}", *whole).status == 0
        assert np.fromfile("y.bin", np.int32)[0] == 121 + offset
    assert "no tiling field 'shape[0]'; there are: depth" in run(source, "scratch:0", *whole, "--tiling-key", 2).err
    assert run(source, "scratch:0", "tiling", "-DDTYPE_Y=int32", "--tiling", "depth=7", "--tiling-key", 2).status == 0
    assert np.fromfile("y.bin", np.int32)[0] == 7
    assert "the kernel has the keys 1, 2" in run(source, "scratch:0", *whole, "--tiling-key", 3).err
    missing = run(source, "scratch:0", "tiling").err
    assert ("--tiling-key" in missing, "-D DTYPE_Y=half" in missing) == (True, True)
    shutil.rmtree("op_host")
    assert "--tiling-header" in run(source, "scratch:0", *whole).err


def test_a_key_gives_a_templated_entry_its_arguments(run):
    source = """#include "ascendc/host_api/tiling/template_argument.h"
namespace keys {
ASCENDC_TPL_ARGS_DECL(K, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_INT16),
    ASCENDC_TPL_UINT_DECL(size, ASCENDC_TPL_4_BW, ASCENDC_TPL_UI_MIX, 1, 10, 12, 40, 50, ),
    ASCENDC_TPL_BOOL_DECL(on, 0, 1), );
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_BOOL_SEL(on, 0, 1)));
}
template <typename T, uint32_t size, bool on>
__global__ __aicore__ void k(GM_ADDR out) { *(int*)out = 1000 * sizeof(T) + 10 * size + on; }"""
    assert run(source, "--tiling-key", 6 | 3 << 8 | 1 << 12).status == 0
    assert np.fromfile("y.bin", np.int32)[0] == 2401
    assert "ASCENDC_TPL_ARGS_DECL allows" in run(source, "--tiling-key", 5 << 8).err
    assert "give --tiling-key, or --entry 'k<...>'" in run(source).err


@pytest.mark.parametrize(
    ("parameter", "field"),
    [("MyTiling t", "t.n"), ("__gm__ MyTiling* t", "t->n"), ("GM_ADDR t", "((__gm__ MyTiling*)t)->n")],
)
def test_a_kernel_that_uses_no_macro(tmp_path, parameter, field):
    source = f"struct MyTiling {{ int32_t n; }};\n__global__ void k(int32_t* out, {parameter}) {{ *out = {field}; }}"
    (tmp_path / "k.cpp").write_text(HEAD + source)
    out = np.zeros(1, np.int32)
    run_kernel(tmp_path / "k.cpp", out, Tiling({"n": np.int32(-9)}))
    assert out[0] == -9


def test_an_output_that_nothing_writes_gets_a_warning(run):
    result = run("__global__ void k(GM_ADDR out) { if ASCEND_IS_AIC { *out = 1; } }")
    assert (result.status, "[output-untouched]" in result.err) == (0, True)


def test_the_walk_through(tmp_path):
    shutil.copytree(ROOT / "examples" / "row_shares", tmp_path / "examples" / "row_shares")
    page = (ROOT / "docs" / "walk-through.md").read_text()
    script = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
    result = spawn("bash", "-ec", script, cwd=tmp_path, env={"PATH": f"{Path(COMMAND).parent}:{os.environ['PATH']}"})
    assert (result.status, result.out.count("caught\n"), "warning" in result.err) == (0, 2, False), result.err
    assert re.search(r"`(row_shares.cpp.*?) \.\.\.`", page)[1] in result.err
