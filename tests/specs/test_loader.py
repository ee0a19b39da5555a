import shutil
from pathlib import Path

import pytest

import specs
from conformance import reference_pages
from specs import UsageError, get_api, get_dtype, get_target
from specs.errors import SpecError
from specs.loader import load

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    ("file", "right", "wrong", "message"),
    [
        ("apis/elementwise/one_operand.yaml", "accuracy: two-ulp", "acuracy: two-ulp", "apis.Exp: .*`acuracy`"),
        (
            "apis/elementwise/one_operand.yaml",
            "[int16_t, uint16_t]",
            "[int16_t, unit16_t]",
            "apis.Not: unknown type 'unit16_t'",
        ),
        ("apis/elementwise/one_operand.yaml", "{910a: [half]", "{910b: [half]", "apis.Relu: unknown target '910b'"),
        ("apis/elementwise/one_operand.yaml", "  Ln:", "  Exp:", "(?s)'Exp' is repeated.*line"),
        ("apis/elementwise/one_operand.yaml", "  Ln:", "  Ln", "line"),
        ("apis/elementwise/one_operand.yaml", "apis:", "api:", "unknown section 'api'"),
        ("apis/elementwise/one_operand.yaml", "    summary: dst = ~src\n", "", "apis.Not: missing key `summary`"),
        ("apis/elementwise/with_scalar.yaml", "[shift-range]", "[shift-ranges]", "families.shift: unknown rule"),
        ("apis/elementwise/with_scalar.yaml", "family: shift", "family: shifts", "apis.ShiftLeft: unknown family"),
        ("apis/elementwise/casts.yaml", "modes: [CAST_RINT]", "modes: [CAST_RNIT]", "apis.Cast: unknown rounding mode"),
        ("apis/elementwise/casts.yaml", "roundMode, count]", "roundmode, count]", "apis.Cast: unknown argument"),
        ("apis/sorts.yaml", "first: [length1]", "first: [lenght1]", "apis.MrgSort: unknown name"),
        ("apis/shapes.yaml", "ignores it: [leftPad]", "ignores it: [leftpad]", "apis.UnPad: unknown parameter"),
        ("rules/elementwise.yaml", "max: 4095", "max: many", "rules.copy-repeat-stride-range: .*many"),
        ("rules/elementwise.yaml", "[repeatTime]", "[repeatTimes2]", "rules.repeat-range: unknown parameter"),
    ],
)
def test_a_typo_fails_at_load_with_its_file_and_key(tmp_path, file, right, wrong, message):
    folder = shutil.copytree(Path(specs.__file__).parent / "data", tmp_path / "data")
    text = (folder / file).read_text(encoding="utf-8")
    (folder / file).write_text(text.replace(right, wrong, 1), encoding="utf-8")
    with pytest.raises(SpecError, match=message) as failure:
        load(folder)
    assert str(failure.value).startswith(str(folder / file))


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("A2", "a2"),
        ("a3", "a2"),
        ("ascend910b3", "a2"),
        ("910B4", "a2"),
        ("ASCEND310P3", "310p"),
        ("Ascend910_9382", "a2"),
        ("Ascend910A", "910a"),
    ],
)
def test_soc_names(name, target):
    assert get_target(name).name == target


def test_a_bare_910b_is_explained():
    with pytest.raises(UsageError, match=r"first-generation.*Ascend910B1"):
        get_target("ascend910B")


def test_aliases():
    assert get_api("MulAddRelu").name == "FusedMulAddRelu"
    assert [get_dtype(it).name for it in ("float16", "BF16", "int4", "float32")] == [
        "half",
        "bfloat16_t",
        "int4b_t",
        "float",
    ]


def test_the_generated_pages_are_current():
    pages = reference_pages.pages()
    assert {f"reference/{it.name}" for it in (DOCS / "reference").iterdir()} <= pages.keys()
    for name, text in pages.items():
        assert (DOCS / name).read_text(encoding="utf-8") == text, "run: python -m conformance.reference_pages docs"
