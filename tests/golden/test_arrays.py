"""Arrays in files and typed lists are read as what they are, or refused."""

from pathlib import Path

import numpy as np
import pytest

from golden.arrays import decode_array, encode_array
from golden.value_lists import parse_values
from reference_model.numerics import formats
from specs import UsageError, get_dtype

FLOAT = get_dtype("float")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((it, "within one number") for it in (
            "1,5\n2\n3,25", "1,5 2,5", "1,5\n2,5", "1,5\t2", "1,5, 2,5", "1.234,5 2", "1,234.5\n12.5", "1 000", "0,05",
            "1\u00a0234", '"1,5","2"',
        )),
        *((it, "not a number") for it in ("10³", "1½", "①", "1e⁻3", "5%", "1.5-", "[1 2 ... 9]")),
        *((it, "negative number") for it in ("(1e-3)", "( 2 )", "1,(.5)", "(1,250.5)", "\uff082\uff09")),
        *((it, "empty value") for it in (
            "1,2,3\n4,5,\n7,8,9", "1,2,3\n4,5,", "1;2\n;4", "1\t\t3", "1\t2\n\t4", "[16,,32]", '"1","","3"',
        )),
        ("1 2 3\n4 5\n6 7 8", "line 2 has 2 values"),
        ("2024\n1.5 2\n3 4", "line 2 has 2 values"),
        ("Run 3\nx\n1\n2", "line 1: 'Run' is not a number; remove a title"),
        ("1\0 \0002\0", "byte order mark"),
        ("0 [1 2]", "brackets"),
        ("1" * 2000, "the limit"),
    ],
)  # fmt: skip
def test_text_with_two_readings_is_refused(text, cause):
    with pytest.raises(UsageError, match=cause):
        parse_values(text, FLOAT)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize(
    "text",
    ["1,2,3,4", "1;2\r\n;\r\n3;4\r\n", "1\t2\n3\t4", "1\r2\r3\r4", "# 输入\n1\uff0c2\uff0c3\uff0c4", "1, 2, 3,\n4",
     "[[1 2]\n [3 4]]", "[1,\n 2, 3, 4]", '"1","2"\n"3","4"', "1.0,2.0,,\n3.0,4.0,,"],
)  # fmt: skip
def test_a_table_is_read_however_it_was_saved(text, encoding):
    assert decode_array(text.encode(encoding), "x.TXT", FLOAT).tolist() == [1, 2, 3, 4]


def test_a_comma_parts_values_where_nothing_else_could(caplog):
    assert parse_values("1,5", FLOAT).tolist() == [1, 5]
    assert parse_values("1,5\n2,5", get_dtype("int8")).tolist() == [1, 5, 2, 5]
    assert not caplog.text
    assert decode_array(b"1,5\n2,5", "x.csv", FLOAT).tolist() == [1, 5, 2, 5]
    assert "1,5 is read as 2 values" in caplog.text


@pytest.mark.parametrize("name", ["y.bin", "y.NPY", "y.txt", "y.Csv", "y.tsv", "y"])
@pytest.mark.parametrize("dtype", ["half", "bf16", "float", "int4", "int64"])
def test_what_is_written_is_read_back(name, dtype):
    kind = get_dtype(dtype)
    values = formats.unpack(np.random.default_rng(0).integers(256, size=256, dtype=np.uint8), kind)
    values = values[~formats.is_nan(values, kind)]
    assert decode_array(encode_array(values, name, kind), name, kind).tobytes() == values.tobytes()


def test_eval_writes_the_format_of_the_suffix(ascheck):
    for name in ("y.txt", "y.NPY"):
        assert ascheck("eval", "Abs", "--dtype", "half", "src0=-1.5,2", "-o", name).status == 0
    assert (Path("y.txt").read_text(), np.load("y.NPY").tolist()) == ("1.5\n2\n", [1.5, 2])
    assert ascheck("compare", "y.NPY", "y.txt", "--dtype", "half").out == "all 2 elements match\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("eval Abs --dtype half src0=1 -o y.npz", "not a format for arrays"),
        ("eval Abs --dtype half src0=", "the list of values is empty"),
        ("eval Abs --dtype half src0=x.pt", "not a format for arrays"),
        ("generate --api Add --cases 1 -o y.NPY", "names another format"),
        ("compare broken.npy x.bin --dtype half", "broken.npy is not a usable .npy"),
        ("compare empty.npy empty.npy --dtype half", "is empty"),
        ("compare empty.bin empty.bin --dtype half", "is empty"),
        ("compare blank.txt blank.txt --dtype half", "is empty"),
        ("compare x.bin x.bin --dtype int8 --ulp 255", "nothing would be judged"),
        ("tmp-size Sin --dtype half --shape 1,024x8", "not of the form"),
        ("tmp-size Sin --dtype half --shape 10³", "not of the form"),
    ],
)
def test_no_command_takes_a_file_or_a_number_for_what_it_is_not(ascheck, arguments, cause):
    np.save("empty.npy", np.float16([]))
    broken = Path("empty.npy").read_bytes().replace(b"}", b" ")
    files = {"x.pt": bytes(8), "x.bin": bytes(8), "empty.bin": b"", "blank.txt": b",\n", "broken.npy": broken}
    for name, data in files.items():
        Path(name).write_bytes(data)
    result = ascheck(*arguments.split())
    assert (result.status, cause in result.err) == (2, True)
    assert {it.name for it in Path().iterdir()} == {*files, "empty.npy"}
