import json
from pathlib import Path

import numpy as np
import pytest
from helpers import array, bits

from golden.arrays import read_array
from golden.value_lists import parse_values
from specs import UsageError, get_dtype


def test_specs_lists_and_shows(ascheck):
    assert "Copy " in ascheck("specs").out
    assert "Copy" not in json.loads(ascheck("specs", "--target", "310p", "--json").out)
    assert "Types on 910a: half; float; int32_t" in ascheck("specs", "Add").out
    shown = json.loads(ascheck("specs", "Relu", "--target", "Ascend910A", "--json").out)
    assert shown["signatures"] == {"910a": [{"types": {"T": "half"}}]}


def test_generate_takes_apis_and_counts(ascheck):
    assert (
        ascheck(
            "generate",
            "--api",
            "MulAddRelu",
            "--api",
            "Exp",
            "--cases",
            5,
            "--target",
            "310P",
            "-o",
            "a b.h5",
        ).status
        == 0
    )
    assert json.loads(ascheck("show", "a b.h5", "--json").out)["apis"] == {"Exp": 5, "FusedMulAddRelu": 5}
    assert json.loads(ascheck("show", "a b.h5", "Exp-00003", "--json").out)["target"] == "310p"
    assert ascheck("show", "a b.h5", 3).out.startswith("Exp-00003: Exp on 310p")
    assert "nearest: Exp-0" in ascheck("show", "a b.h5", "Exp-3").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("specs Ad", "nearest: Add"),
        ("specs Maxs --target 910a", "910a has no Maxs"),
        ("specs --target Ascend910B", "first-generation"),
        ("generate --api Copy --target 310p -o g.h5", "310p has no Copy"),
        ("generate --cases 0 -o g.h5", "--cases"),
        ("generate --cases 9999999999 -o g.h5", "1000000"),
        ("generate -o nowhere/g.h5", "cannot write nowhere/g.h5: No such file"),
        ("generate -o .", "not a regular file"),
        ("eval Add --dtype haf src0=1 src1=1", "nearest: half"),
        ("eval Add --dtype bf16 src0=1 src1=1", "it has half, float, int16_t, int32_t"),
        ("eval Add --dtype half src0=1", "needs src1"),
        ("eval Add --dtype half src0=1 src0=2", "given twice"),
        ("eval Add --dtype half src0=1 scr1=2", "nearest: src1"),
        ("eval Add --dtype half src0=1,2 src1=1", "differ in shape"),
        ("eval Abs --dtype half src0=70000", "src0: 70000 is outside half"),
        ("eval Abs --dtype half src0=missing.bin", "cannot read missing.bin"),
        ("eval Abs --dtype half 1,2", "NAME=VALUES"),
        ("eval Abs --dtype half src0=1 --saturated", "--saturated"),
        ("eval Adds --dtype half src0=1,2 scalar=1,2", "one value"),
        ("eval Cast --dtype float:half --round-mode FLOR src0=1", "CAST_FLOOR"),
        ("compare a.bin b.bin --dtype half", "cannot read a.bin"),
    ],
)
def test_bad_usage_gets_status_2_and_its_cause(ascheck, arguments, message):
    result = ascheck(*arguments.split())
    assert (result.status, result.out) == (2, "")
    assert message in result.err
    assert not list(Path().iterdir())


def test_a_broken_rule_gets_status_1(ascheck):
    result = ascheck("eval", "ShiftLeft", "--dtype", "int16", "src0=1", "scalar=17")
    assert result.status == 1
    assert "[shift-range]" in result.err


def test_eval_prints_decimal_hex_and_evidence(ascheck):
    lines = ascheck("eval", "Add", "--dtype", "half", "--saturate", "src0=2048,", "-INF", "src1=1 1").out.splitlines()
    assert lines[1].split() == [
        "2048",
        "(0x6800)",
        "1",
        "(0x3c00)",
        "2048",
        "(0x6800)",
        "exact",
        "assumed:",
        "nearest-even",
    ]
    assert "-65504 (0xfbff)" in lines[2]


def test_eval_reads_and_writes_files(ascheck):
    np.save("x.npy", np.float16([[1, -2], [7, 100]]))
    assert ascheck("eval", "Cast", "--dtype", "half:int4", "src0=x.npy", "-o", "y.bin").status == 0
    assert Path("y.bin").read_bytes() == b"\xe1\x77"
    assert ascheck("eval", "Cast", "--dtype", "int4:half", "src0=y.bin", "-o", "z.npy").status == 0
    assert np.load("z.npy").tolist() == [1, -2, 7, 7]


@pytest.mark.parametrize(
    ("text", "dtype", "expected"),
    [
        (" 1, -2 ,3 ", "int16", [1, 0xFFFE, 3]),
        ("[1 2;3],", "int8", [1, 2, 3]),
        ("1\uff0c\u22122", "int8", [1, 0xFE]),
        ("0x10, -0x1, 0xAAAA, 1e3, 2.0", "int16", [16, 0xFFFF, 0xAAAA, 1000, 2]),
        ("9223372036854775807", "int64", [2**63 - 1]),
        (
            "NaN, -INF, +inf, Infinity, -0, 1e-3, 1.5f",
            "half",
            [0x7FFF, 0xFC00, 0x7C00, 0x7C00, 0x8000, 0x1419, 0x3E00],
        ),
        ("0x7e01, 0x10, 65519, 1e-99999", "half", [0x7E01, 0x4C00, 0x7BFF, 0]),
        ("1.00048828125000000000000001", "half", [0x3C01]),  # above a tie by less than a double can show
        ("1.0039062500001", "bf16", [0x3F81]),
        ("-8 7", "int4", [8, 7]),
    ],
)
def test_values_as_people_type_them(text, dtype, expected):
    assert bits(parse_values(text, get_dtype(dtype))) == expected


@pytest.mark.parametrize(
    ("text", "dtype"),
    [("32768", "int16"), ("0x10000", "int16"), ("-1", "uint8"), ("8", "int4"), ("1.5", "int32"), ("nan", "int32"),
     ("inf", "int32"), ("65520", "half"), ("1e999999", "float"), ("1e999999", "int32"), ("1,,2", "half"), ("", "half"),
     ("one", "half"), ("1,5;2,5", "half")],
)  # fmt: skip
def test_a_value_outside_its_type_is_refused(text, dtype):
    with pytest.raises(UsageError):
        parse_values(text, get_dtype(dtype))


@pytest.mark.parametrize(
    ("saved", "dtype"),
    [
        (np.array([1, 2, 3, 4], ">f2"), "half"),
        (np.asfortranarray(np.float32([[1, 2], [3, 4]])), "float"),
        (array([1, 2, 3, 4], "bf16"), "bf16"),
        (array([1, 2, 3, 4], "bf16").view(np.uint16), "bf16"),
        (array([1, 2, 3, 4], "int4"), "int4"),
        (np.int8([1, 2, 3, 4]), "int4"),
        (np.uint8([0x21, 0x43]), "int4"),
    ],
)
def test_npy_files_as_numpy_saves_them(tmp_path, saved, dtype):
    np.save(tmp_path / "x.npy", saved)
    assert read_array(tmp_path / "x.npy", get_dtype(dtype)).astype(float).tolist() == [1, 2, 3, 4]


def test_a_text_file_is_a_list_and_not_bytes(tmp_path):
    (tmp_path / "x.csv").write_bytes(b"\xef\xbb\xbf1,2\r\n3,4\r\n")
    assert read_array(tmp_path / "x.csv", get_dtype("half")).tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda: Path("b.bin").write_bytes(b""), "is empty"),
        (lambda: Path("b.bin").write_bytes(bytes(6)), "lengths differ"),
        (lambda: Path("b.bin").write_bytes(bytes(10)), "lengths differ"),
        (lambda: Path("b.bin").write_bytes(bytes(9)), "no whole number"),
        (lambda: np.save(Path("b.bin").open("wb"), np.zeros(4, np.int16)), "holds int16, not half"),  # noqa: SIM115
        (lambda: np.save(Path("b.bin").open("wb"), np.array([None])), "not a usable .npy"),  # noqa: SIM115
        (lambda: Path("b.bin").open("wb").truncate(1 << 31), "the limit is"),  # noqa: SIM115
    ],
)
def test_a_wrong_file_never_compares_equal(ascheck, write, message):
    Path("a.bin").write_bytes(bytes(8))
    write()
    result = ascheck("compare", "a.bin", "b.bin", "--dtype", "half")
    assert result.status == 2
    assert message in result.err


@pytest.mark.parametrize(
    ("expected", "actual", "ulp", "status"),
    [(1, 1 + 2**-10, 0, 1), (1, 1 + 2**-10, 1, 0), (1, 1 + 2**-9, 1, 1), (0.0, -0.0, 0, 1), (-(2**-24), 2**-24, 2, 0),
     (-(2**-24), 2**-24, 1, 1), (65504, np.inf, 9, 1), (np.inf, np.nan, 9999, 1)],
)  # fmt: skip
def test_compare_counts_steps(ascheck, expected, actual, ulp, status):
    np.float16([expected]).tofile("a.bin")
    np.float16([actual]).tofile("b.bin")
    assert ascheck("compare", "a.bin", "b.bin", "--dtype", "half", "--ulp", ulp).status == status


def test_an_integer_golden_is_not_wrapped_to_fit(ascheck):
    np.int32([256]).tofile("a.bin")
    np.int8([0]).tofile("b.bin")
    assert "cannot hold" in ascheck("compare", "a.bin", "b.bin", "--dtype", "int8", "--expected-dtype", "int32").err


@pytest.mark.parametrize(
    ("text", "message"),
    [("1,(2.25)", "negative number"), ('1.5,"1,250"', "within one number"), ("1,000", "within one")],
)
def test_a_spreadsheets_ambiguous_number_is_refused(ascheck, text, message):
    result = ascheck("eval", "Abs", "--dtype", "half", f"src0={text}")
    assert (result.status, message in result.err) == (2, True)


def test_rows_of_separators_alone_are_skipped(ascheck, tmp_path):
    (tmp_path / "x.csv").write_bytes(b"1,-2\r\n,\r\n3,4\r\n,\r\n")
    assert ascheck("eval", "Abs", "--dtype", "half", "src0=x.csv", "-o", "y.bin").status == 0
    assert np.fromfile("y.bin", np.float16).tolist() == [1, 2, 3, 4]
