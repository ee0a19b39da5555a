"""What a build leaves out to be quick changes neither what compiles nor what a message says."""

from pathlib import Path

import numpy as np
import pytest

from reference_model.native import run_kernel
from specs import UsageError

KERNEL = """#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __aicore__ void k() {{
    TPipe pipe;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, 256);
    LocalTensor<float> x = buffer.Get<float>();
    {}
}}
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Gives each text that was compiled. The compiler first runs the shell code `before`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ASCHECK_CACHE_DIR", "cache")
    monkeypatch.setenv("CXX", str(compiler := tmp_path / "compiler"))

    def run(body, before=""):
        keeps = f'case "$*" in *kernel.ii*) cp kernel.ii "{tmp_path}/$$.ii";; esac'
        compiler.write_text(f'#!/bin/sh\n{before}\n{keeps}\nexec g++ "$@"\n')
        compiler.chmod(0o755)
        Path("k.cpp").write_text(KERNEL.format(body))
        run_kernel("k.cpp")
        return [it.read_text() for it in tmp_path.glob("*.ii")]

    return run


@pytest.mark.parametrize(
    ("value", "kept"),
    [
        ("sqrtf(beta) * std::is_same_v<int, int>", []),
        ("std::min(beta, 2.0f) * std::numeric_limits<bool>::max()", ["lexicographical_compare"]),
        ("std::beta(1, 0.5)", ["lexicographical_compare", "__riemann_zeta"]),
        ("[] { using namespace std; return 2 * cyl_bessel_j(0, 0); }()", ["lexicographical_compare", "__riemann_zeta"]),
    ],
)
def test_a_kernel_gets_what_it_names_at_the_first_try(run, capfd, value, kept):
    (text,) = run(f'float beta = 4; Duplicate(x, float({value}), 8); printf("%.3f", x.GetValue(0));')
    assert capfd.readouterr().out == "2.000"
    assert [it for it in ("lexicographical_compare", "__riemann_zeta", "Nd2NzParams", "Mmad(") if it in text] == kept


def test_a_name_that_the_pruning_overlooks(run, capfd):
    assert len(run('printf("%d", __gnu_cxx::__numeric_traits<char>::__digits);')) == 2
    assert capfd.readouterr().out == "7"


def test_the_advice_on_a_misspelt_name(run):
    with pytest.raises(UsageError, match=r"k.cpp:8: error: 'numericLimits' .* did you mean 'numeric_limits'"):
        run("std::numericLimits<int>::max();")


def test_a_host_without_the_static_library(run, capfd):
    assert len(run('printf("ran");', 'case "$*" in *-static-libstdc++*) exit 1;; esac')) == 1
    assert capfd.readouterr().out == "ran"


@pytest.mark.parametrize(
    ("length", "start", "printed", "runs"),
    [
        ("3", "", "16 1", 1),
        ("32 / DT_UINT32", "", "16 1", 2),
        ("3", "struct Own { char x; };\n#define OpTilingData Own", "1 1", 2),
        ("3", "#ifdef __DAV_CUBE__\n#define OpTilingData char\n#endif", "1 1", 3),
    ],
)
def test_a_source_is_preprocessed_again_only_for_a_macro(tmp_path, monkeypatch, capfd, length, start, printed, runs):
    monkeypatch.chdir(tmp_path)
    (compiler := tmp_path / "compiler").write_text(f'#!/bin/sh\necho "$*" >> "{tmp_path}/log"\nexec g++ "$@"\n')
    compiler.chmod(0o755)
    monkeypatch.setenv("CXX", str(compiler))
    Path("op_tiling.h").write_text(
        f"BEGIN_TILING_DATA_DEF(OpTilingData) TILING_DATA_FIELD_DEF_ARR(int, {length}, sizes); END_TILING_DATA_DEF;"
    )
    Path("op.cpp").write_text(
        f'#include "kernel_operator.h"\n{start}\n__global__ __cube__ void op(GM_ADDR data) {{\n'
        '    GET_TILING_DATA(given, data); printf("%d %d", int(sizeof given), int(ASCEND_IS_AIC));\n}'
    )
    run_kernel("op.cpp", np.zeros(64, np.uint8))
    assert capfd.readouterr().out == printed
    assert Path("log").read_text().count("-D__NPU_ARCH__=2201") - Path("log").read_text().count("runtime.cpp") == runs
