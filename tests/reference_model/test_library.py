"""What the functions of the high-level library share: their contract, their host functions, and goldens that judge."""

import json
import os
import re
import subprocess
import sys
import warnings
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from conformance.judges import disagreements
from conformance.strategies.draft import Aims
from conformance.strategies.seeded import seeded_cases, seeded_template
from conformance.strategies.variants import variants
from golden.describe import mismatches
from reference_model import RuleError, run_case, tmp_space
from reference_model import ascendc as ac
from reference_model.alternatives import assuming
from reference_model.expectations.claims import claimed
from reference_model.native.library import declarations_for
from reference_model.numerics import formats
from specs import UsageError, list_apis
from specs.host import host_functions

_ARGUMENTS = {
    "bool": {"false": False, "true": True},
    "uint32_t": {"2": 2, "4": 4},
    "const ge::Shape&": {"ge::Shape({1, 16})": (1, 16), "ge::Shape({40, 96})": (40, 96)},
    "ge::DataType": {"ge::DT_FLOAT16": "half", "ge::DT_BF16": "bfloat16_t"},
    "ReducePattern": {"ReducePattern::AR": "AR", "ReducePattern::RA": "RA"},
    "const platform_ascendc::PlatformAscendC&": {"platform_ascendc::PlatformAscendC(nullptr)": None},
}


def _calls():
    """Each is a C++ statement that prints a host function's results, and what Python gives."""
    functions = {it.name: it for api in list_apis("a2") for it in reversed(host_functions(api))}
    for function in (it for it in functions.values() if it.name in tmp_space.__all__):
        inputs = [it for it in function.parameters if not it.is_result]
        for texts in product(*(_ARGUMENTS.get(it.type, ()) for it in inputs)):
            given = {it.name: _ARGUMENTS[it.type][text] for it, text in zip(inputs, texts, strict=True)}
            try:
                wanted = getattr(tmp_space, function.name)(**{name: it for name, it in given.items() if it is not None})
            except UsageError:  # a type or a shape that this API lacks
                continue
            if not isinstance(wanted, int | tuple):  # a tiling
                continue
            results, rest = iter("ab"), iter(texts)
            arguments = (next(results if it.is_result else rest) for it in function.parameters)
            call = f"{function.name}({', '.join(arguments)})"
            if isinstance(wanted, int):
                call, wanted = f"a = b = {call}", (wanted, wanted)
            yield f'{call}; fprintf(file, "%u %u\\n", a, b);', wanted


@pytest.mark.slow
def test_the_host_functions_give_in_cpp_what_they_give_in_python(ascheck, tmp_path):
    statements, wanted = zip(*_calls(), strict=True)
    headers = ["kernel_operator.h", "lib/math/sin.h", "adv_api/math/sin_tiling.h", "tiling/tiling_api.h"]
    lines = [*(f'#include "{it}"' for it in headers), "using namespace AscendC;", "int main() { uint32_t a, b;"]
    lines.append('FILE* file = fopen("sizes.txt", "w");')
    (tmp_path / "sizes.cpp").write_text("\n".join([*lines, *statements, "fclose(file); }"]))
    result = ascheck("run", "sizes.cpp")
    assert result.status == 0, result.err
    printed = (tmp_path / "sizes.txt").read_text()
    for statement, line, numbers in zip(statements, printed.splitlines(), wanted, strict=True):
        assert tuple(map(int, line.split())) == numbers, statement


@pytest.mark.parametrize(("code", "declared"), [("Add(z, x, y, 8); Sine", set()), ("AscendC::Sin<half>(", {"Sin"})])
def test_a_kernel_gets_only_the_functions_that_it_names(code, declared):
    assert set(re.findall(r"void (\w+)\(", declarations_for(code))) == declared


def local(dtype, address, count):
    return ac.LocalTensor[dtype](ac.TPosition.VECCALC, address, count)


def filled(dtype, address, count, value=1):
    ac.Duplicate(tensor := local(dtype, address, count), value, count)
    return tensor


def is_lost(use):
    """Whether 32 bytes of the tensor that `use` returns hold nothing that may go to GM."""

    def kernel(out):
        tensor, to = use().ReinterpretCast[ac.uint8_t](), ac.GlobalTensor[ac.uint8_t]()
        to.SetGlobalBuffer(out, 32)
        ac.PipeBarrier[ac.PIPE_ALL]()
        ac.DataCopy(to, tensor, 32)

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        ac.launch(kernel, np.zeros(32, np.uint8))
    return any("uninitialised-to-gm" in str(it.message) for it in caught)


@pytest.mark.parametrize("api", ["Tanh", "Erfc", "Lgamma", "Sigmoid", "Gelu", "Log2"])
def test_the_minimum_of_tmp_size_is_just_enough(api):
    def kernel(space):
        getattr(ac, api)(local("half", 0, 64), filled("half", 256, 64), local(ac.uint8_t, 1024, space), 64)

    ac.launch(kernel, least := tmp_space.tmp_size(api, [64], "half").min)
    with pytest.raises(RuleError, match="tmp-minimum"):
        ac.launch(kernel, least - 1)


@pytest.mark.parametrize(("dtype", "lost"), [("half", True), ("float", False)])
def test_the_space_is_lost_where_the_call_needs_any(dtype, lost):
    def use():
        ac.Frac(
            local(dtype, 0, 64),
            filled(dtype, 256, 64),
            (space := filled("half", 1024, 512)).ReinterpretCast["uint8_t"](),
        )
        return space

    assert is_lost(use) == lost


@pytest.mark.parametrize("reuses", [False, True])
def test_a_reused_source_is_lost(reuses):
    def use():
        ac.Exp["float", 10, reuses](
            local("float", 0, 64), src := filled("float", 256, 64), local("uint8_t", 1024, 768), 64
        )
        return src

    assert is_lost(use) == reuses


@pytest.mark.parametrize(("dtype", "lost"), [("half", False), ("float", True)])
def test_quantising_spoils_float_scales(dtype, lost):
    def use():
        scale, space = filled(dtype, 512, 32), local("uint8_t", 1024, 512)
        ac.AscendQuant(local("int8_t", 0, 64), filled(dtype, 256, 64), space, scale, 0.5)
        return scale

    assert is_lost(use) == lost


def test_in_place_is_an_error_only_where_the_source_would_go_wrong():
    def frac(dtype):
        ac.Frac(x := filled(dtype, 0, 64), x, local("uint8_t", 1024, 1024))

    with pytest.warns(ac.KernelWarning, match="in-place-undocumented"):
        ac.launch(frac, "half")
    with pytest.raises(RuleError, match="disjoint-operands"):
        ac.launch(frac, "float")


@pytest.mark.parametrize(("rows", "dst", "last"), [(2, 256, 0), (2, 256, 288), (1, 0, 0), (2, 256, 256)])
@pytest.mark.filterwarnings("ignore:.*in-place-undocumented")
def test_the_last_row_of_cumsum_may_lie_over_its_source_or_over_that_row_of_dst(rows, dst, last):
    def kernel():
        sums, row = local("float", dst, 8 * rows), local("float", last, 8)
        ac.Duplicate(src := local("float", 0, 8 * rows), 3.0, 8 * rows)
        ac.CumSum["float"](sums, row, src, local("uint8_t", 1024, 1024), (rows, 8))
        found.extend(it.GetValue(at) for it in (sums, row) for at in range(8))

    found = []
    if rows > 1 and last == dst:  # it would spoil the first row of sums
        with pytest.raises(RuleError, match="disjoint-operands"):
            ac.launch(kernel)
    else:
        ac.launch(kernel)
        assert found == [*range(3, 27, 3)] * 2


def test_the_default_config_of_cumsum_gives_the_last_row_and_a_plain_one_does_not():
    def last_row(*config):
        def use():
            row, space = local("float", 256, 8), local("uint8_t", 1024, 1024)
            ac.CumSum["float", *config](local("float", 0, 16), row, filled("float", 512, 16), space, (2, 8))
            return row

        return use

    assert not is_lost(last_row())
    assert is_lost(last_row(ac.CumSumConfig()))


@pytest.mark.parametrize(
    ("arguments", "least"),
    [
        ("Exp --shape 64 --dtype float --set isReuseSource=true", 512),
        ("CumSum --shape 4x16 --dtype half --set isLastAxis=false", 256),
        ("Power --shape 64 --dtype float --set srcShape2=1", 1536),
        ("AscendAntiQuant --shape 8x64 --dtype int8 --acc-dtype bf16 --set isTranspose=false", 2560),
    ],
)
def test_settings_of_tmp_size(ascheck, arguments, least):
    assert json.loads(ascheck("tmp-size", *arguments.split(), "--json").out)["min"] == least


_SEQUENCES = [it.name for it in list_apis("a2") if it.accuracy == "library-sequence"]


@pytest.mark.slow
@pytest.mark.parametrize("api", _SEQUENCES)
def test_the_goldens_judge(api):
    """The oracle agrees, a device whose Exp, Ln, Sqrt and Div err by 1 ulp passes, and one that is 2% off does not."""
    rejected = written = 0
    for case in seeded_cases(api, "a2", 0, range(0, 48, 2)):
        expected = run_case(case, expectations=True).expected
        assert not disagreements(case, expected)
        with assuming({"two-ulp": "one-ulp"}):
            assert not mismatches(expected, run_case(case).outputs)
        for name, dst in expected.items():  # a call in place has no "dst"
            wide = formats.widen(dst.values, dst.dtype)
            lanes = claimed(dst, lambda claim: "library-sequence" in claim.bases) & (np.abs(wide) > 1e-3)
            lanes = (lanes | (dst.where("undefined") & (name == "dst" or lanes.any()))) & np.isfinite(wide)
            with np.errstate(all="ignore"):
                wrong = (wide * 1.02).astype(dst.values.dtype) if dst.dtype.is_float else dst.values ^ 1
            rejected, written = rejected + (~dst.accepts(wrong) & lanes).sum(), written + lanes.sum()
    assert rejected > 0.5 * written > 20


@pytest.mark.parametrize("api", ["Tanh", "Fmod"])
def test_a_long_call_of_a_function_gives_each_lane_what_the_oracle_does(api):
    """Its data repeats, so the model works out only some of the lanes."""
    case = seeded_template(variants(api, "a2")[0], Aims({"count": 2200})).with_data("boundary", 0)
    expected = run_case(case, expectations=True).expected
    assert max(it.values.size for it in expected.values()) >= 2200
    assert not disagreements(case, expected)


@pytest.mark.slow
def test_the_forms_run_from_their_exported_cpp(ascheck):
    """These have a config, a type that only a scalar gives, an optional struct, a shared name or a pattern."""
    apis = "CumSum,AscendDequant,AscendAntiQuant,ExpBySeries,ReduceMaxByPattern"
    assert ascheck("generate", "--api", apis, "-o", "g.h5").status == 0
    assert ascheck("export", "g.h5", "-o", "out").status == 0
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(["out/run.sh", "-r", "model"], env=os.environ | {"PATH": path}, check=True)
    result = ascheck("compare", "g.h5", "out")
    assert result.status == 0
    assert re.search(r"\n\d+ pass \(run on: model\)", result.out)
