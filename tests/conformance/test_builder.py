"""The builder meets its aims, and gives a new API its cases from the spec alone."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import spawn

import specs
from conformance.strategies.draft import Aims, UnreachableError
from conformance.strategies.seeded import seeded_cases, seeded_template
from conformance.strategies.variants import variants
from reference_model import run_case
from specs import get_target, list_apis
from specs.catalog import shipped

SPEC = """
rules:
  square-count:
    kind: multiple
    parameters: [count]
    multiple: 8
    statement: Square takes its elements eight at a time.
    evidence: documented
    source: Square.md
apis:
  Square: {family: unary, summary: dst = src * src, page: Square.md, types: {a2: [half, float]}, rules: [square-count]}
"""
# In a process of its own, as the specs are loaded once.
PROGRAM = """
import functools, json, pathlib, sys
from specs import catalog, loader
catalog.shipped = functools.cache(lambda: loader.load(pathlib.Path(sys.argv[1])))
from reference_model.numerics.elementwise import _means
_means("Square")(lambda alu, src: alu.mul(src, src))

import numpy as np
from conformance.reference_pages import pages
from conformance.strategies.breaker import breaches
from conformance.strategies.draft import Aims
from conformance.strategies.seeded import seeded_cases
from conformance.strategies.sweeps import long_call
from conformance.strategies.variants import variants
from reference_model import run_case
from reference_model.runner import broken_rules

def counts(case):
    return [it.args["count"] for it in case.cores[0].calls if it.api == "Square" and "count" in it.args]

legal = list(seeded_cases("Square", "a2", 0, range(0, 4096, 32)))
illegal = seeded_cases("Square", "a2", 0, range(len(breaches("Square", "a2"))), illegal=True)
case = long_call(next(it for it in variants("Square", "a2") if it.form_name == "count"), 64).with_data("everyday", 0)
src = np.frombuffer(next(it.data for it in case.buffers if it.name == "src"), np.float16)[16:80]
print(json.dumps({
    "counts": [it for case in legal for it in counts(case)],
    "broken by legal": [rule for case in legal for rule in broken_rules(case)],
    "illegal": {it.broken_rule: [sorted(broken_rules(it)), counts(it)] for it in illegal},
    "squares": bool((run_case(case).outputs["dst"].view(np.float16)[16:80] == src * src).all()),
    "pages": [text for text in pages().values() if "square-count" in text],
}))
"""


def test_a_spec_and_a_meaning_are_all_that_a_new_api_and_its_rule_need(tmp_path):
    shutil.copytree(Path(specs.__file__).with_name("data"), tmp_path / "data")
    (tmp_path / "data/apis/elementwise/square.yaml").write_text(SPEC)
    result = spawn(sys.executable, "-c", PROGRAM, tmp_path / "data")
    assert result.status == 0, result.err
    found = json.loads(result.out)
    assert len(set(found["counts"])) > 10
    assert ({it % 8 for it in found["counts"]}, found["broken by legal"], found["squares"]) == ({0}, [], True)
    assert all(broken == [rule] for rule, (broken, _) in found["illegal"].items())
    assert found["illegal"]["square-count"][1][0] % 8
    assert any("eight at a time" in it for it in found["pages"])
    assert any("dst = src * src" in it or "dst = src \\* src" in it for it in found["pages"])


def built(api, form, *aims, target="a2"):
    variant = next(it for it in variants(api, target) if it.form_name == form)
    template = seeded_template(variant, *aims, key=f"{api} {form}")
    case = template.with_data(template.recipes[0], 0)
    calls = [it.args for it in case.cores[0].calls if it.api == api and not it.staging]
    return case, calls, run_case(case, expectations=True, auto_sync=False)


@pytest.mark.parametrize(
    ("api", "form", "values"),
    [
        ("Add", "mask", {"repeatTime": 255, "src1RepStride": 2}),
        ("Abs", "bits", {"srcBlkStride": 257}),
        ("DataCopy", "in-params", {"blockCount": 4095, "dstStride": 0}),
        ("DataCopy", "out-params", {"blockCount": 2, "dstStride": 65535}),
        ("WholeReduceSum", "mask", {"repeatTime": 255}),
        ("Sin", "framework-space", {"count": 20_000}),
        ("Mmad", "plain", {"m": 64, "n": 64, "k": 128}),
    ],
)
def test_what_is_not_aimed_at_makes_room(api, form, values):
    _, (args,), _ = built(api, form, Aims(values))
    assert args.items() >= values.items()


@pytest.mark.parametrize(
    ("values", "reason"),
    [({"count": 1 << 20}, "UB"), ({"count": -1}, "count-range: count is -1")],
)
def test_an_aim_that_no_legal_call_meets_is_refused(values, reason):
    with pytest.raises(UnreachableError, match=reason):
        built("Add", "count", Aims(values | {"sharing": "apart"}))


@pytest.mark.parametrize(("api", "form", "memory"), [("Add", "count", "UB"), ("LoadData", "2d-a", "L0A")])
def test_an_operand_can_lie_at_the_end_of_its_memory(api, form, memory):
    _, (args,), _ = built(api, form, Aims({"count": 64, "sharing": "apart"}, last="dst"))
    assert args["dst"].offset + args["dst"].size == get_target("a2").memories[memory].size


def test_a_setting_can_change_between_the_calls_of_one_case():
    plain = {"count": 512, "sharing": "apart"}
    aims = [Aims(plain | {"saturation": ("FLOAT", on)}, recipe="overflow") for on in (True, False, True)]
    case, calls, outcome = built("Mul", "count", *aims)
    overflows = [np.isinf(outcome.outputs[name].view(np.float16)[16:-16]).any() for name in ("dst", "dst2", "dst3")]
    assert (case.recipe, len(calls), overflows) == ("overflow", 3, [False, True, False])


@pytest.mark.parametrize("target", shipped().targets)
def test_a_case_needs_no_flag_of_the_compilers_and_sets_all_that_it_relies_on(target):
    about_state = {"register-not-set", "counter-mode-left-on", "atomic-left-on", "needs-normal-mode", "flag-path"}
    for api in (it.name for it in list_apis(target) if it.forms):
        for case in seeded_cases(api, target, 3, range(5, 6)):
            assert not about_state & {it.rule.name for it in run_case(case, auto_sync=False).warnings}, repr(case)
