"""`Operator` and `ascheck check`, on an operator whose attribute `mistake` picks a bug with no new compile."""

import json
import re
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings

from conformance import Operator
from golden import GoldenFile
from reference_model import RuleError
from reference_model.native import KernelFailure

AXPY = Path(__file__).parents[1] / "data" / "axpy"
REFERENCE = """
def axpy(x, bias, alpha):
    print("this must not reach the JSON")
    return alpha * x + (0 if bias is None else bias)
def raises(x, bias): return 1 / 0
def longer(x, bias): return [*x, 0]
def nothing(x, bias): pass
"""
SHAPES = "(n),(n)->(n)"


def axpy(x, bias, alpha):
    return alpha * x + (0 if bias is None else bias)


def line_of(file, text):
    return next(at for at, it in enumerate((AXPY / file).read_text().splitlines(), 1) if text in it)


@pytest.fixture(scope="module")
def operator():
    return Operator(AXPY, timeout=0.3)


@pytest.fixture
def check(ascheck):
    Path("mine.py").write_text(REFERENCE)

    def run(*more, folder=AXPY, reference="mine:axpy", shapes=SHAPES):
        return ascheck("check", folder, "--reference", reference, "--shapes", shapes, "--dtype", "float", *more)

    return run


def failure_of(operator, mistake, shapes=SHAPES, cases=12, **options):
    with pytest.raises(AssertionError) as raised:
        operator.check(
            axpy, shapes, dims={"n": (1, 500)}, dtypes="float", attrs={"mistake": mistake}, cases=cases, **options
        )
    return str(raised.value)


def test_a_call_takes_each_kind_of_attribute_and_an_absent_input(operator):
    x = np.float32([[1, 2, 3], [4, 5, 6]])
    assert (operator(x, x, alpha=2) == 3 * x).all()
    assert (operator(x, alpha=0.5, terms=[1, 2], mode="negated") == -3.5 * x).all()


@pytest.mark.parametrize(
    ("inputs", "attributes", "error", "message"),
    [
        ([np.ones(1001, np.float32)], {}, ValueError, r"axpy_tiling.cpp:\d+: 1001 elements are too many"),
        ([np.ones(3)], {}, ValueError, "the inputs are float64; the operator takes float, float; half, half"),
        ([], {}, ValueError, r"takes the inputs x, \[bias\]"),
        ([np.ones(3, np.float32)], {"alfa": 1}, ValueError, "nearest: alpha"),
        ([np.ones(3, np.float32)], {"mistake": 0.5}, ValueError, "of type Int, and cannot be 0.5"),
        ([np.ones(17, np.float32)], {"mistake": 6}, RuleError, "reaches 68 bytes into dst, of 64"),
        ([np.ones(9, np.float32)], {"mistake": 10}, KernelFailure, r"nothing wrote 1 elements of y, from \[8\]"),
    ],
)
@pytest.mark.filterwarnings("ignore::reference_model.ascendc.KernelWarning")
def test_a_call_says_what_is_wrong(operator, inputs, attributes, error, message):
    with pytest.raises(error, match=message):
        operator(*inputs, **attributes)


def test_inputs_are_of_shapes_that_the_host_takes(operator):
    sizes = set()

    @settings(max_examples=15)
    @given(operator.inputs(SHAPES, dims={"n": (1, 1200)}, dtypes=[np.float32], ranges={"x": (3, 4)}))
    def holds(inputs):
        x, bias = inputs
        sizes.add(x.size)
        assert 3 <= x.min() <= x.max() <= 4
        assert (operator(*inputs, alpha=1) == x + bias).all()

    holds()
    assert len(sizes) > 4


@pytest.mark.parametrize(
    ("mistake", "size", "message"),
    [
        (1, 37, f"axpy_tiling.cpp:{line_of('op_host/axpy_tiling.cpp', 'nullptr) = 0')}: the tiling function crashed"),
        (2, 1, f"axpy_tiling.cpp:{line_of('op_host/axpy_tiling.cpp', 'mistake == 2')}: the tiling function hangs"),
        (3, 1, "asks for 0 blocks"),
        (4, 1, "the tiling key is 7, and the kernel has the keys 1, 2"),
        (6, 17, "[tensor-extent]"),
        (7, 1, "changes its input x"),
        (8, 1, "the kernel hangs"),
        (9, 1, "InferShape gives (1, 2) for y, which is (1,)"),
        (10, 1, "never written"),
        (11, 1, "[tensor-extent]"),
    ],
)
def test_each_mistake_is_found_at_its_least_size(operator, mistake, size, message):
    report = failure_of(operator, mistake)
    assert report.startswith(f"FAILED x: float[{size}]")
    assert message in report


def test_a_wrong_element_is_traced_to_its_lines(operator):
    report = failure_of(operator, 5)
    store, load = (line_of("op_kernel/axpy.cpp", it) for it in ("DataCopyPad(yGm", "DataCopyPad(values"))
    assert re.search(rf"y\[70\] +2 \(0x40000000\) +1.1 +DataCopyPad at \S+axpy.cpp:{store}, core 0", report)
    assert re.search(
        rf"src0: UB\+280 = 1 .* from DataCopyPad at \S+axpy.cpp:{load}, core 0\n +src: x\[70\] = 1 ", report
    )
    assert "count=71, alpha=0.1, mistake=5, hasBias=1" in report
    with pytest.raises(AssertionError, match=r"y\[70\]"):
        eval(re.search("to run it again: (.*)", report)[1], {"operator": operator, "reference": axpy})


def test_attributes_shrink(operator):
    with pytest.raises(AssertionError, match=r"float\[1\], alpha=3.0, .* constant data"):
        operator.check(
            lambda x, bias, alpha: min(alpha, 2.5) * x, "(n)", dims={"n": (1, 99)}, dtypes="float",
            attrs={"alpha": [1, 3, 100]}, cases=8,
        )  # fmt: skip


def test_a_run_that_judges_nothing_is_no_pass(operator):
    with pytest.raises(AssertionError, match="refuses every shape"):
        operator.check(axpy, "(1001),(1001)", dtypes="float")
    with pytest.raises(AssertionError, match="no finite element"):
        operator.check(axpy, "(4),(4)", dtypes="float", attrs={"alpha": float("nan")}, cases=2)


def test_the_default_tolerance_refuses_a_small_error_in_small_outputs(operator):
    options = {"dtypes": "float", "attrs": {"alpha": 1e-9}, "cases": 1}
    with pytest.raises(AssertionError, match="elements of y are wrong"):
        operator.check(lambda x, bias, alpha: 1.001 * alpha * x, "(99)", **options)
    operator.check(lambda x, bias, alpha: 1.001 * alpha * x, "(99)", rtol=2e-3, **options)


def test_prepared_inputs_reach_both_sides_and_masked_elements_are_not_judged(operator):
    def reference(x, bias, alpha):
        assert (np.sort(x) == np.arange(9)).all()
        return np.ma.array(alpha * x, mask=np.arange(9) >= judged)

    options = {"dtypes": "float", "attrs": {"mistake": 10}, "cases": 2, "prepare": lambda x, bias: np.argsort(x)}
    judged = 8
    with pytest.warns(UserWarning, match="copy-rounds-down"):
        operator.check(reference, "(9)", **options)
    judged = 9
    with pytest.raises(AssertionError, match="nothing wrote 1 of them"):
        operator.check(reference, "(9)", **options)


@pytest.mark.slow
def test_an_allowed_overstep_gets_the_slack_of_an_allocation():
    Operator(AXPY, allow="tensor-extent").check(axpy, "(5),(5)", dtypes="float", attrs={"mistake": 11}, cases=1)


@pytest.mark.slow
def test_the_command_reports_refusals_and_lines_and_finds_the_hosts_limit(check):
    result = check("--json", "--cases", 24, "--dim", "n=1:2000")
    report = json.loads(result.out)
    assert (result.status, report["ok"], report["cases"], report["failures"]) == (0, True, 24, [])
    assert report["refusals"][0]["smallest"].startswith("x: float[1001]")
    missed = report["lines_not_run"][str(AXPY / "op_kernel/axpy.cpp")]
    assert {line_of("op_kernel/axpy.cpp", it) for it in ("the rare key", "DataCopy(yGm")} <= set(missed)
    assert line_of("op_kernel/axpy.cpp", "Muls") not in missed


def test_the_command_writes_reports_and_a_line_that_repeats_the_case(check, ascheck):
    result = check(
        "--attr", "mistake=5", "--attr", "mode=<b>", "--cases", 12, "--json", "--junit", "j.xml", "--html", "p.html"
    )
    (failure,) = json.loads(result.out)["failures"]
    assert (result.status, failure["shapes"]) == (1, {"x": [71], "bias": [71]})
    assert "y[70]" in ElementTree.parse("j.xml").find("testcase/failure").text
    assert "mode=&lt;b&gt;" in Path("p.html").read_text()
    again = ascheck(*shlex.split(failure["repeat"])[1:], "--json")
    assert json.loads(again.out)["failures"][0] | {"count": failure["count"]} == failure


@pytest.mark.slow
def test_workers_run_the_same_cases_and_save_the_same_goldens(check, ascheck):
    results = [check("--cases", 10, "--seed", 5, "--json", "-j", jobs, "--save", f"{jobs}.h5") for jobs in (1, 2)]
    assert results[0].out == results[1].out
    with GoldenFile("1.h5") as one, GoldenFile("2.h5") as two:
        assert (len(one), one.digest) == (10, two.digest)
    assert ascheck("verify", "1.h5").status == 0
    assert ascheck("export", "1.h5", "-o", "bundle").out == "bundle: 10 cases\n"


@pytest.mark.slow
def test_a_cluster_runs_the_same_cases(check):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard": False}}
    with distributed.LocalCluster(n_workers=1, processes=False, protocol="tcp://", **options) as cluster:
        spread = check("--cases", 6, "--json", "--scheduler", cluster.scheduler_address)
    assert (spread.status, spread.out) == (0, check("--cases", 6, "--json").out)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::reference_model.ascendc.KernelWarning")
@pytest.mark.parametrize(("output", "tail"), [('Output("y").InitValue(0)', 0), ('Output("x")', 1)])
def test_an_output_may_start_filled_or_be_an_input(tmp_path, output, tail):
    path = Path(shutil.copytree(AXPY, tmp_path / "axpy"), "op_host/axpy_def.cpp")
    path.write_text(path.read_text().replace('Output("y")', output))
    x = np.ones(9, np.float32)
    assert Operator(tmp_path / "axpy")(x, alpha=3, mistake=10).tolist() == [3] * 8 + [tail]
    assert (x == 1).all()


@pytest.mark.parametrize(
    ("more", "options", "message"),
    [
        ([], {"folder": "absent"}, "there is no folder"),
        ([], {"folder": "."}, "has no op_host/"),
        ([], {"reference": "mine"}, "allowed: MODULE:FUNCTION"),
        ([], {"reference": "absent:f"}, "No module named 'absent'"),
        ([], {"reference": "mine:absent"}, "has no function absent"),
        ([], {"reference": "mine:raises"}, r"ZeroDivisionError: division by zero \(\S+mine.py:5\)"),
        ([], {"reference": "mine:longer"}, r"returns the shape \(2,\) for y, and the signature gives \(1,\)"),
        ([], {"reference": "mine:nothing"}, "returns None for y"),
        (["--dim", "m=1:4"], {}, "unknown dimension 'm'"),
        (["--dtype", "int8"], {}, "Axpy has no int8_t; it has float, half"),
        (["--html", "mine.py"], {}, "would be written over"),
    ],
)
def test_unusable_input(check, more, options, message):
    result = check(*more, **options)
    assert result.status == 2
    assert re.search(message, result.err)


@pytest.mark.slow
@pytest.mark.parametrize(("file", "what"), [("op_host/axpy_def.cpp", "host code"), ("op_kernel/axpy.cpp", "kernel")])
def test_code_that_does_not_compile(check, file, what):
    path = Path(shutil.copytree(AXPY, "broken"), file)
    path.write_text(f"int broken = ;\n{path.read_text()}")
    result = check(folder="broken")
    assert result.status == 2
    assert re.search(rf"the {what} does not compile:\n\S+{file}:1: error", result.err)
